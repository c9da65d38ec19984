"""The tools' own sample files, against readings that are not ours."""

import shutil

import pympi
import pytest
import yaml

import motion
from tests.footage import SMALL
from tests.motion.datasets.annotations.tools import film, spans
from tests.motion.datasets.helpers import touch, write
from tests.stores import extract

FIRST = "video_test_25fps_180s"
SECOND = "video_test_25fps_360s"
AGGREGATED = "boris/test_export_aggregated_events_test_full_1.tsv"
# The observation #1, as its rows spell it.
TABULAR = {
    "subject1": [(3.3, 7.75), (9.9, 16.2), (18.35, 24.475)],
    "subject2": [(38.425, 46.1)],
}
# The second video of the observation #2 begins at this time, by the lengths in the project.
SECOND_START = 179.96


@pytest.fixture(scope="module")
def lab(real_data, tmp_path_factory):
    """The samples, beside stand-ins for their videos."""
    lab = tmp_path_factory.mktemp("samples") / "videos"
    shutil.copytree(real_data / "annotations", lab, copy_function=shutil.copyfile)
    for folder in lab.iterdir():
        folder.chmod(0o755)
    film(lab / f"boris/{FIRST}.mp4", 180, fps=4)
    film(lab / f"boris/{SECOND}.mp4", 360, fps=4, seed=1)
    film(lab / "boris/video1.mp4", 180, fps=4, seed=2)
    film(lab / "elan/test.mp4", 18)
    film(lab / "label_studio/opossum_snow_short.mp4", 1, fps=25)
    return lab


def aggregated(lab, subject):
    """Return a subject's intervals in the observation #2, from the columns of BORIS's export."""
    expected = []
    for line in (lab / AGGREGATED).read_text().splitlines()[1:]:
        cells = line.split("\t")
        video = cells[3].removesuffix(".mp4")
        margin = 0.5 if cells[13] == "POINT" else 0
        offset = SECOND_START if video == SECOND else 0
        start = round(float(cells[14]) - offset - margin, 3)
        end = round(float(cells[15]) - offset + margin, 3)
        if cells[9] == subject:
            expected.append((video, start, end, cells[10]))
    return sorted(expected)


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_boris_tabular_events(lab, suffix):
    expected = [(SECOND, *times, "s") for bouts in TABULAR.values() for times in bouts]
    assert spans(lab / f"boris/test_export_events_tabular.{suffix}") == expected


@pytest.mark.parametrize("subject", ["No focal subject", "subject1", "subject2"])
def test_boris_aggregated_events(lab, subject):
    assert spans(lab / AGGREGATED, subject=subject) == aggregated(lab, subject)


@pytest.mark.parametrize("source", ["boris/test.boris", "boris"])
@pytest.mark.parametrize("subject", ["No focal subject", "subject1", "subject2"])
def test_a_boris_project_has_what_its_exports_have_and_its_other_observations(lab, source, subject):
    points = [(21.925, 22.925), (199.46, 200.46), (0, 0.51), (1.7, 2.7), (3, 4), (7.68, 8.68)]
    others = {
        "No focal subject": [
            *((SECOND, *times, "p") for times in points),
            *((FIRST, *times, "q") for times in [(7.975, 8.975), (11.85, 12.85), (15.15, 16.15)]),
            *((FIRST, *times, "r") for times in [(19.175, 27.95), (30.425, 40.825)]),
        ],
        "subject1": [("video1", 10, 170, "s")],
        "subject2": [],
    }
    tabular = [(SECOND, *times, "s") for times in TABULAR.get(subject, [])]
    expected = sorted(aggregated(lab, subject) + tabular + others[subject])
    assert spans(lab / source, subject=subject) == expected


@pytest.mark.parametrize("source", ["elan/test.eaf", "elan/test.eaf.tsv", "elan"])
def test_every_elan_tier_reads_as_pympi_reads_it(lab, source):
    document = pympi.Eaf(lab / "elan/test.eaf")
    assert len(document.get_tier_names()) == 5
    for tier in document.get_tier_names():
        aligned, referring, *_ = document.tiers[tier]
        annotations = list(aligned.values())
        for parent, value, *_ in referring.values():
            first, last, *_ = document.tiers[document.annotations[parent]][0][parent]
            annotations.append((first, last, value))
        times = document.timeslots
        expected = [
            ("test", times[first] / 1000, times[last] / 1000, value.strip())
            for first, last, value, *_ in annotations
        ]
        assert spans(lab / source, tier=tier) == sorted(expected)


def test_label_studio(real_data, tmp_path):
    shutil.copy(real_data / "annotations/label_studio/test_timeline_labels_1.json", tmp_path)
    # Frames 1 to 10 and 5 to 15, at the 25 a second of the file's own config.
    assert spans(touch(tmp_path, "opossum_snow_short.mp4")) == [
        ("opossum_snow_short", 0, 0.4, "Car"),
        ("opossum_snow_short", 0.16, 0.6, "croquet_ball"),
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "options", "n_clips"),
    [
        ("boris/test.boris", ["--subject", "No focal subject"], 23),
        (AGGREGATED, ["--subject", "subject2"], 4),
        ("boris/test_export_events_tabular.csv", [], 4),
        ("boris/test_export_events_tabular.xlsx", [], 4),
        ("elan/test.eaf", ["--tier", "Person1 (Language)"], 8),
        ("elan/test.eaf.tsv", ["--tier", "marker"], 3),
        ("label_studio/test_timeline_labels_1.json", [], 2),
    ],
)
def test_each_sample_is_extracted(lab, tmp_path, source, options, n_clips):
    write(tmp_path, {"recipe.yaml": yaml.safe_dump(SMALL)})
    extract(tmp_path, *options, "--max-failed", 0, source=lab / source)
    assert len(motion.open_store(tmp_path / "store").ids) == n_clips
