"""What holds for the files of all tools: folders, videos, tracks, stores and studies."""

import shutil
from fractions import Fraction

import pytest
import yaml

import motion
from motion import InputError
from motion.core.clips import STORED, Clip
from motion.datasets.benchmarks.catalogue import Benchmarks
from motion.datasets.read import dataset_at, read_path
from motion.datasets.settings import DataConfig
from motion.datasets.table import ClipTable, check_found
from tests.footage import SMALL
from tests.motion.datasets.annotations.tools import (
    attributes,
    eaf,
    film,
    frames,
    medium,
    notes,
    observation,
    project,
    seconds,
    spans,
    task,
    walk,
)
from tests.motion.datasets.helpers import touch, write
from tests.stores import extract, run

WALK = {"posture": [(1000, 2000, "walk")]}
TWO_PEOPLE = project(ann=walk("a.mp4", 1, 3, "Ann Lee"), bob=walk("a.mp4", 2, 4, "Bob"))


def videos_of(source):
    return [video for video, *_ in spans(source)]


def stored_ids(folder):
    return motion.open_store(folder / "store").ids


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path, {"recipe.yaml": yaml.safe_dump(SMALL)})


def test_subjects_that_overlap_are_listed_and_one_is_picked(tmp_path):
    lab = touch(write(tmp_path, {"p.boris": TWO_PEOPLE}), "a.mp4")
    listing = r"are 'Ann Lee' \(1\), 'Bob' \(1\)"
    with pytest.raises(InputError, match=rf"at 2 s of a\.mp4.*`--subject 'Ann Lee'`.*{listing}"):
        spans(lab)
    with pytest.raises(InputError, match=rf"no subject 'Cat' has labels.*{listing}"):
        spans(lab, subject="Cat")
    with pytest.raises(InputError, match=r"is boris, which has no `tier`\. It takes `subject`"):
        spans(lab, tier="Bob")
    assert spans(lab, subject="bob") == [("a", 2, 4, "walk")]
    assert len(spans(lab, subject=["Bob", "Ann Lee"])) == 2


def test_subjects_that_take_turns_need_no_choice(tmp_path):
    events = [(1, "Ann", "walk"), (2, "Ann", "walk"), (2, "Bob", "sit"), (3, "Bob", "sit")]
    day = observation({"a.mp4": 9}, *events, (3.1, "Ann", "fall"))
    assert len(spans(touch(write(tmp_path, {"p.boris": project(day=day)}), "a.mp4"))) == 3


def test_every_clip_has_a_person_or_none_has(tmp_path):
    touch(tmp_path, "a.mp4", "b.mp4")
    unnamed = {"later": walk("a.mp4", 5, 6), "other": walk("b.mp4")}
    write(tmp_path, {"p.boris": project(**unnamed)})
    assert not any("subject" in found for found in attributes(tmp_path))
    write(tmp_path, {"p.boris": project(first=walk("a.mp4", subject="Ann"), **unnamed)})
    assert [found["subject"] for found in attributes(tmp_path)] == [
        "Ann",
        "Ann",
        "No focal subject",
    ]


@pytest.mark.parametrize(
    ("address", "files", "expected"),
    [
        ("C:\\Users\\ann\\CAM.MP4", ["deep/er/cam.mp4"], "deep/er/cam"),
        ("/home/ann/cam.avi", ["cam.mp4", "cam.wav", "cam.csv"], "cam"),
        ("/home/ann/day2/cam.mp4", ["cam.mp4", "day1/cam.mp4", "day2/cam.mp4"], "day2/cam"),
        ("/home/ann/cam.mp4", ["cam.mp4", "backup/cam.mp4"], "cam"),
        ("../videos/cam.mp4", ["../videos/cam.mp4", "cam.mp4"], "videos/cam"),
    ],
)
def test_a_video_is_found_by_its_name(tmp_path, address, files, expected):
    lab = touch(write(tmp_path / "lab", {"p.boris": project(day=walk(address))}), *files)
    assert videos_of(lab / "p.boris") == [expected]


def test_a_copied_folder_reads_its_own_videos_but_no_namesake(tmp_path):
    original = touch(tmp_path / "lab", "a.mp4")
    write(original, {"p.boris": project(day=walk(str(original / "a.mp4")))})
    copy = shutil.copytree(original, tmp_path / "copy")
    assert videos_of(copy) == ["a"]
    assert videos_of(write(copy, {"a.mp4": "another video"})) == ["lab/a"]


def test_a_name_that_two_videos_have_is_refused(tmp_path):
    write(tmp_path, {"p.boris": project(day=walk("D:/cam.mp4"))})
    with pytest.raises(InputError, match=r"could be .*day1/cam\.mp4, .*day2/cam\.mp4"):
        spans(touch(tmp_path, "day1/cam.mp4", "day2/cam.mp4"))


@pytest.mark.parametrize(
    "files",
    [
        {"p.boris": project(one=walk("D:/day1/cam.mp4"), two=walk("D:/day2/cam.mp4", 5, 6))},
        {"day1/cam.eaf": eaf(WALK), "day2/cam.eaf": eaf(WALK)},
    ],
)
def test_one_video_does_not_stand_in_for_its_missing_namesake(tmp_path, files):
    with pytest.raises(InputError, match=r"day1/cam.* and .*day2/cam.*the only video"):
        spans(touch(write(tmp_path, files), "day2/cam.mp4"))


def test_a_missing_video_is_named(tmp_path):
    write(tmp_path, {"p.boris": project(day=walk("D:/ward/cam.mp4"))})
    assert read_path(tmp_path).missing() == ["cam@1-2"]
    assert f"under {tmp_path}, and not found: cam.mp4 (for p.boris)" in notes(tmp_path)


def test_a_copy_counts_once_and_a_corrected_copy_is_refused(tmp_path):
    video = medium("file:///a.mp4")
    touch(write(tmp_path, {"a.eaf": eaf(WALK, video), "copy.eaf": eaf(WALK, video)}), "a.mp4")
    assert spans(tmp_path) == [("a", 1, 2, "walk")]
    write(tmp_path, {"copy.eaf": eaf({"posture": [(1000, 2500, "walk")]}, video)})
    with pytest.raises(InputError, match=r"two files label a\.mp4 differently.*a\.eaf.*copy\.eaf"):
        spans(tmp_path)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"notes/a.eaf": eaf(WALK)}, "elan"),
        ({"export.json": [task("a.mp4", seconds(1, 2, "walk"))]}, "label-studio"),
        ({"p.boris": "damaged"}, "boris"),
        ({"a.eaf": eaf(WALK), "clips.csv": ""}, "table"),
        ({"export.json": [task("uncut.mp4", frames(1, 9, "walk"))]}, "folders"),
        ({"walk/a.json": {"video": "a.mp4", "labels": ["walk"], "annotations": []}}, "folders"),
        ({"walk/a.json": "{", "walk/a.xlsx": "", "walk/a.txt": "0.5\t1.5\tstep"}, "folders"),
        ({"walk/a.csv": "person,10,20,30,40\nperson,11,21,31,41"}, "folders"),
        ({"walk/a.csv": "Time,RT,P0,P1\n10:00:01.5,21.5,22.0,23.5"}, "folders"),
        ({"out/zarr.json": {}, "out/a.eaf": eaf(WALK), "._a.eaf": ""}, "folders"),
    ],
)
def test_a_folder_is_a_tools_only_if_its_files_label_the_videos(tmp_path, files, expected):
    touch(write(tmp_path, files), "walk/a.mp4", "run/b.mp4")
    assert dataset_at(tmp_path).format == expected


def test_a_clip_table_that_was_made_of_an_export_stays_one(tmp_path):
    write(tmp_path, {"t.csv": "Subject,Behavior,Start (s),Stop (s),path,label\n"})
    assert dataset_at(tmp_path / "t.csv").format == "table"


def test_a_folder_of_two_tools_files_is_refused(tmp_path):
    with pytest.raises(InputError, match="several formats: boris, elan"):
        dataset_at(write(tmp_path, {"p.boris": TWO_PEOPLE, "a.eaf": eaf(WALK)}))


def test_config_names_the_format_the_subject_and_the_videos(tmp_path):
    touch(write(tmp_path, {"lab/coding/p.boris": TWO_PEOPLE}), "lab/raw/a.mp4")
    keys = {"format": "boris", "lists": "coding", "videos": "raw", "subject": "Bob"}
    config = DataConfig(data_root=tmp_path, datasets={"lab": keys}, benchmarks={})
    assert [clip.id for clip in Benchmarks(config, 0, tmp_path).found("lab").clips] == ["a@2-4"]


def test_a_store_follows_its_file_through_a_move_a_deletion_and_an_erasure(folder):
    def label(*regions):
        tasks = [task("D:/day1/cam.mp4", *regions), task("D:/b.mp4", frames(1, 30, "sit"))]
        write(folder, {"videos/export.json": tasks})

    rate = Fraction(30000, 1001)
    film(folder / "videos/raw/cam.mp4", 2, fps=rate)
    film(folder / "videos/b.mp4", 2, fps=rate, seed=1)
    label(frames(1, 30, "walk"), frames(31, 60, "sit"))
    extract(folder)
    assert stored_ids(folder) == ["b@0-1.001", "raw/cam@0-1.001", "raw/cam@1.001-2.002"]

    (folder / "videos/raw").rename(folder / "videos/day1")
    extract(folder)
    moved = ["b@0-1.001", "day1/cam@0-1.001", "day1/cam@1.001-2.002"]
    assert stored_ids(folder) == moved

    (folder / "videos/day1/cam.mp4").unlink()
    film(folder / "videos/day2/cam.mp4", 2, fps=rate, seed=2)  # which nobody has labelled
    extract(folder)
    assert stored_ids(folder) == moved

    label(frames(1, 30, "walk"))
    run("erase", folder / "store", "b@0-1.001")
    extract(folder)
    assert stored_ids(folder) == ["day1/cam@0-1.001"]


def test_videos_outside_the_folder_may_be_deleted_too(folder):
    video = film(folder / "raw/a.mp4", 3)
    write(folder, {"videos/a.eaf": eaf(WALK, medium(video, RELATIVE_MEDIA_URL="../raw/a.mp4"))})
    extract(folder)
    video.unlink()
    extract(folder)
    assert stored_ids(folder) == ["raw/a@1-2"]


def test_info_takes_a_subject(tmp_path, capsys):
    run("info", touch(write(tmp_path, {"p.boris": TWO_PEOPLE}), "a.mp4"), "--subject", "Bob")
    assert "attribute subject: Bob;" in capsys.readouterr().out


def test_a_moved_interval_of_a_deleted_video_is_named_as_the_cause():
    kept = Clip("a@1-2", "walk", path=STORED, start=1, end=2)
    moved = Clip("a@3-4.5", "walk", start=3, end=4.5)
    with pytest.raises(InputError, match=r"a@3-4\.5\. The store has .* Put the video back"):
        check_found(ClipTable.from_clips([kept, moved]), 0)
