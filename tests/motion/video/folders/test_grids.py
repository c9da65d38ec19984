"""Thermal frames as text grids, with a file for each."""

import io
import re

import numpy as np
import pytest

from motion import InputError
from motion.datasets.footage.search import scan
from motion.datasets.read import read_path
from motion.video.fingerprints import digest_samples
from motion.video.folders.grids import read_grid
from motion.video.sources.images import read_image
from tests.footage import greys, saved, skip_reason, sliding, write_images, write_video

THERMAL = {"sensor": "thermal"}
DEGREES = 20 + sliding(6, 24, 32, channels=1) / 4
GRID = DEGREES[0]


def text_of(grid, delimiter=",", mark=".", before=lambda row: [], after=(), head=()):
    lines = list(head)
    for row, values in enumerate(grid):
        cells = [f"{value:.2f}".replace(".", mark) for value in values]
        lines.append(delimiter.join([*before(row), *cells, *after]))
    return "\r\n".join(lines) + "\r\n"


def write_grids(folder, grids, name="rec_{}.csv", **options):
    folder.mkdir(parents=True, exist_ok=True)
    for number, grid in enumerate(grids):
        (folder / name.format(number)).write_text(text_of(grid, **options))
    return folder


def counting(first, delimiter, label=""):
    return delimiter.join(f"{label}{number}" for number in range(first, first + 32))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (text_of(GRID), "utf-8-sig"),
        (text_of(GRID, ";", ",", after=[""]), "ascii"),
        (text_of(GRID, " ", ","), "ascii"),
        (text_of(GRID, "\t", head=["[Settings]", "Unit=°C", "Range=-20;120", "[Data]"]), "cp1252"),
        (text_of(GRID, head=["Time = 123:10:00:01.5", "FrameNumber = 7", ""]) + "Max,31", "ascii"),
        (text_of(GRID, before=lambda row: ["" if row else "Frame 1"], head=["File:,a"]), "ascii"),
        (text_of(GRID, before=lambda row: [str(row)], head=["," + counting(0, ",")]), "ascii"),
        (
            text_of(GRID, "\t", before=lambda row: [str(row + 1)], head=["\t" + counting(1, "\t")]),
            "utf-16",
        ),
        (text_of(GRID, head=[counting(1, ",")]), "ascii"),
        (
            text_of(GRID, before=lambda row: [f"Y{row}"], head=["Y/X," + counting(0, ",", "X")]),
            "ascii",
        ),
        (text_of(GRID, "°C;", after=[""]), "utf-8"),
        (re.sub(r"(\d+)\.(\d+)", r'"\1,\2"', text_of(GRID)), "ascii"),
        (text_of(GRID).replace("\r\n", "\r\r\n"), "ascii"),
    ],
)
def test_a_grid_is_read_as_cameras_software_writes_it(tmp_path, text, encoding):
    (tmp_path / "1.txt").write_bytes(text.encode(encoding))
    np.testing.assert_array_equal(read_image(tmp_path / "1.txt").frame, GRID)


def test_a_blank_cell_is_no_reading():
    wanted = GRID.copy()
    wanted[[0, 3, 23], [31, 0, 31]] = np.nan
    text = text_of(wanted).replace("nan", "").replace("\r", "")
    np.testing.assert_array_equal(read_grid(io.StringIO(text)), wanted)


def test_commas_that_are_both_delimiter_and_decimal_mark_are_refused():
    with pytest.raises(InputError, match="both its decimal mark and its delimiter"):
        read_grid(io.StringIO(text_of(GRID / 20 + 20, ",", ",")))


@pytest.mark.parametrize("shape", [(8, 8), (4, 16), (24, 32), (48, 64), (64, 64), (60, 80)])
def test_a_folder_of_grids_is_the_clip_that_their_arrays_are(tmp_path, shape):
    frames = 20 + sliding(6, *shape, channels=1) / 4
    folder = write_grids(tmp_path / "grids/walk/a", frames)
    (folder / "settings.txt").write_text("emissivity 0.98")
    for number, frame in enumerate(frames):
        saved(tmp_path / f"arrays/{number}.npy", frame)
    assert scan(tmp_path / "grids") == {"walk/a": [str(folder)]}
    wanted = greys(tmp_path / "arrays", recipe=THERMAL)
    np.testing.assert_array_equal(greys(folder, recipe=THERMAL), wanted)


@pytest.mark.parametrize(
    ("n_rows", "options"),
    [
        ((40, 40, 40), {}),
        ((48, 50, 52), {}),
        ((48, 48, 48), {"before": lambda row: ["21.5"]}),
        ((48, 48, 48), {"before": lambda row: [f"{row / 8}"]}),
        ((48, 48, 48), {"before": lambda row: [f"12:00:{row / 8:06.3f}"]}),
    ],
)
def test_numbered_logs_stay_clips_of_their_own(tmp_path, n_rows, options):
    logs = [20 + sliding(n, 8, 8, channels=1).reshape(n, 64) / 4 for n in n_rows]
    assert list(scan(write_grids(tmp_path, logs, **options))) == ["rec_0", "rec_1", "rec_2"]


def test_numbered_tables_of_events_stay_clips_of_their_own(tmp_path):
    for name in ("1.csv", "2.csv"):
        (tmp_path / name).write_text("x,y,t,p\n" + "1,2,3,1\n" * 16)
    assert list(scan(tmp_path)) == ["1", "2"]


def test_numbered_annotations_are_no_clips(tmp_path):
    write_video(tmp_path / "a.mp4")
    write_grids(tmp_path / "boxes", DEGREES[:, :6, :5], "{}.txt", delimiter=" ")
    write_grids(tmp_path / "poses", DEGREES[:, :, :8], head=["a,b,c,d,e,f,g,h"])
    write_grids(tmp_path / "masks/a", DEGREES)
    assert [clip.id for clip in read_path(tmp_path).clips] == ["a"]


def test_text_beside_images_is_no_part_of_their_fingerprint(tmp_path):
    before = digest_samples(str(write_images(tmp_path, sliding(6))))
    assert digest_samples(str(write_grids(tmp_path, DEGREES))) == before


@pytest.mark.parametrize(
    ("number", "damage", "cause"),
    [
        (5, lambda text: text[: len(text) // 2], "rec_5.csv has 12 rows"),
        (0, lambda text: "", "rec_0.csv cannot be read: it holds no grid"),
        (2, lambda text: text.replace("\n", "\nerror", 3), "its line 2 has 'error"),
        (2, lambda text: text.replace("\n", "\n1,", 2)[:-1], "rec_2.csv"),
    ],
)
def test_a_damaged_grid_is_named(tmp_path, number, damage, cause):
    path = write_grids(tmp_path, DEGREES) / f"rec_{number}.csv"
    path.write_text(damage(path.read_text()))
    assert cause in skip_reason(tmp_path, THERMAL)
