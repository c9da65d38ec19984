"""The frames of several takes in one folder are several clips."""

from pathlib import Path

import pytest

import motion
from motion import InputError
from motion.cli import main
from motion.cli.sources import open_videos
from motion.datasets.footage.identity import with_fingerprints
from motion.datasets.formats.class_folders import ClassFolders
from motion.datasets.read import read_path
from motion.store.records.inventory import Inventory
from motion.video.folders.series import candidate_series, choose_frames, group_into_series
from motion.video.folders.takes import find_takes
from tests.footage import frame_numbers, greys, numbered, skip_reason, sliding, write_images

FRAMES = numbered(40)


def names_of(pattern, count, first=1):
    return [pattern.format(number) + ".png" for number in range(first, first + count)]


def series_of(names):
    return candidate_series(group_into_series(names))


@pytest.mark.parametrize(
    "takes",
    [
        {"take1": ("take1-{:04}", 12), "take2": ("take2-{:04}", 12)},
        {"take1": ("take1.{:04}", 12), "take10": ("take10.{:04}", 3)},
        {"Take_1": ("Take #1 ({})", 12), "Take_2": ("Take #2 ({})", 14)},
        {f"take{n}": (f"take{n}-{{:04}}", 12) for n in (10, 11)},
        {"GX010001": ("GX010001_{:04}", 12), "GX010002": ("GX010002_{:04}", 99)},
        {"a": ("a_{:03}", 12), "b": ("b_{:03}", 12)},
        {
            "s01_t01": ("s01_t01_{:04}", 9),
            "s01_t02": ("s01_t02_{:04}", 9),
            "s02_t01": ("s02_t01_{:04}", 9),
        },
        {"clip1": ("clip1_frame{}", 12), "clip2": ("clip2_frame{}", 40)},
        {"take1": ("frame{:03}_take1", 12), "take2": ("frame{:03}_take2", 13)},
        {"anna": ("anna_{}", 30), "bob": ("bob_{}", 12)},
        {"walk1": ("walk1_{}", 12), "walk2": ("walk2_{}", 14), "walk3": ("walk3_{}", 13)},
        {"turn_left": ("turn_left_{}", 12), "jump": ("jump_{}", 20)},
        {f"anna{n}": (f"anna{n}_{{:03}}", 12) for n in range(6)},
        {"trial1": ("trial1_{0}_160000{0:04}", 12), "trial2": ("trial2_{0}_170000{0:04}", 12)},
        {
            "20240101_120001": ("20240101_120001_{:04}", 12),
            "20240101_121530": ("20240101_121530_{:04}", 12),
        },
        {
            f"0{s}_01_0{t}_p": (f"0{s}_01_0{t}_p_{{:04}}", 8 + s + 2 * t)
            for s in (1, 2)
            for t in (1, 2, 3)
        },
    ],
)
def test_takes_are_told_by_their_names(takes):
    wanted = {name: names_of(*take) for name, take in takes.items()}
    names = [name for take in wanted.values() for name in take]
    found = find_takes(series_of([*names, "thumbnail_1.jpg", "plot2.png"]))
    assert {name: choose_frames(take)[0] for name, take in found.items()} == wanted


@pytest.mark.parametrize(
    "names",
    [
        [f"12-00-{n // 3:02}_{n % 3}.png" for n in range(60)],
        [f"cam_12-{59 + n // 1500}-{n // 25 % 60:02}_{n % 25}.png" for n in range(1450)],
        [f"2024_01_01_12_{n // 600:02}_{n // 10 % 60:02}_{n % 10:02}.png" for n in range(550, 700)],
        [f"rec_20240101_1200{n // 30:02}_{n % 30 * 33:03}.png" for n in range(90)],
        [f"12h00m{n // 25:02}s{n % 25:02}.png" for n in range(75)],
        [f"{1600000000 + n // 25}_{n % 25}.png" for n in range(100)],
        [f"t{n // 25}_{n % 25 * 40:03}.png" for n in range(160)],
        [f"12h00m{n // 2:02}s{n % 2 * 500:03}ms.png" for n in range(20)],
        [f"00-{n // 25:02}_{n % 25:02}.png" for n in range(150)],
        [f"video_{n / 25:.2f}.png" for n in range(160)],
        [f"clip_{n:04}_{1600000000000 + 40 * n}.png" for n in range(30)],
        [f"12-00-{s:02}_{n}.png" for s in (1, 2, 3, 20, 21) for n in range(10)],
    ],
)
def test_names_that_hold_a_clock_are_one_clip(names):
    series = series_of(names[::-1])
    assert not find_takes(series)
    assert choose_frames(series)[0] == names


@pytest.mark.parametrize(
    "parts",
    [
        [("cam0_{}", 12), ("cam1_{}", 9)],
        [("cam0_{}", 40), ("cam1_{}", 9)],
        [(f"cam{n}_{{}}", 12) for n in range(8)],
        [("{}_cam0", 12), ("{}_cam1", 11)],
        [("img_{}", 12), ("flow_x_{}", 11), ("flow_y_{}", 11)],
        [(f"01_02_0{n}_{{:04}}", 12) for n in range(1, 7)],
        [(f"rec_12-00-{{:02}}_{lens}", 12) for lens in (0, 1)],
        [("1_{}", 12), ("2_{}", 20), ("3_{}", 16)],
        [("part1_{}", 20), ("part2_{}", 20), ("part3_{}", 7)],
        [("out1_{}", 20), ("out2_{}", 20), ("out3_{}", 7)],
        [("clip_{}", 20), ("clip_{}_smooth", 15)],
        [(f"0{s}_01_0{t}_{{:04}}", 12) for s in (1, 2) for t in range(1, 7)],
    ],
)
def test_what_may_be_lenses_or_parts_is_neither_mixed_nor_taken_for_takes(parts):
    series = series_of([name for part in parts for name in names_of(*part)])
    assert not find_takes(series)
    with pytest.raises(InputError, match="more than one series"):
        choose_frames(series)


def test_the_key_that_the_refusal_names_joins_the_parts_of_one_clip(tmp_path):
    write_images(tmp_path, FRAMES[:12], "part1_{}.png")
    write_images(tmp_path, FRAMES[12:20], "part2_{}.png")
    assert "`key: 'part#_#.png'` joins them" in skip_reason(tmp_path)
    assert frame_numbers(greys(tmp_path, recipe={"key": "part#_#.png"})) == list(range(20))


@pytest.fixture
def lab(tmp_path):
    root = tmp_path / "lab"
    write_images(root / "walk", FRAMES[:6], "take1-{:04}.png")
    write_images(root / "walk", FRAMES[6:14], "take2-{:04}.png")
    write_images(root / "run", FRAMES[14:20], "take1-{:04}.png")
    return root


def frames_by_id(table):
    return {clip.id: frame_numbers(greys(Path(clip.path))) for clip in table.clips}


def test_each_take_is_a_clip_of_its_folders_class_even_where_it_is_alone(lab):
    table = read_path(lab)
    assert [clip.label for clip in table.clips] == ["run", "walk", "walk"]
    assert frames_by_id(table) == {
        "run/take1": list(range(14, 20)),
        "walk/take1": list(range(6)),
        "walk/take2": list(range(6, 14)),
    }
    assert not table.notes


def test_a_takes_lenses_are_chosen_by_key(tmp_path):
    for take in (0, 1):
        for lens in (0, 1):
            first = 20 * take + 10 * lens
            write_images(tmp_path, FRAMES[first : first + 6], f"take{take}_cam{lens}_{{}}.png")
    _, second = (Path(clip.path) for clip in read_path(tmp_path).clips)
    assert "take1_cam0_#.png, take1_cam1_#.png" in skip_reason(second)
    assert frame_numbers(greys(second, recipe={"key": "cam1"})) == list(range(30, 36))


def test_a_takes_fingerprint_is_of_its_own_frames(lab):
    def fingerprints():
        return [clip.fingerprint for clip in with_fingerprints(read_path(lab).clips)]

    before = fingerprints()
    write_images(lab / "walk", FRAMES[:9], "take2-{:04}.png")
    after = fingerprints()
    assert len(set(before)) == 3
    assert after[:2] == before[:2]
    assert after[2] != before[2]


def test_a_table_names_takes_and_not_their_folder(lab):
    (lab / "clips.csv").write_text("path,label\nwalk/take2,a\nrun/take1,b\n")
    assert frames_by_id(read_path(lab)) == {
        "run/take1": list(range(14, 20)),
        "walk/take2": list(range(6, 14)),
    }
    assert "several takes: take1, take2. Name each" in skip_reason(lab / "walk")


def test_prediction_opens_each_take_or_the_one_that_is_named(lab):
    names = [source.name for source in open_videos([str(lab / "walk"), str(lab / "run/take1")])]
    assert names == [f"{lab}/{take}#" for take in ("walk/take1", "walk/take2", "run/take1")]


def test_deleted_takes_keep_their_motion_and_a_new_one_joins_them(lab, tmp_path):
    recipe = tmp_path / "recipe.yaml"
    recipe.write_text("{flow: null, mhi: {size: 16}}")
    store = tmp_path / "lab.zarr"
    command = ["extract", str(lab), str(store), "--recipe", str(recipe), "--workers", "1"]
    main(command)
    for frame in lab.glob("*/*.png"):
        frame.unlink()
    write_images(lab / "walk", sliding(), "take3-{:04}.png")
    wanted = {"run/take1": "run", **{f"walk/take{n}": "walk" for n in (1, 2, 3)}}

    listed = ClassFolders(lab).read(Inventory(store))
    assert {clip.id: clip.label for clip in listed.clips} == wanted
    main(command)
    assert {clip.id: clip.label for clip in motion.open_store(store).clips()} == wanted
