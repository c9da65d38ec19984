"""Kinetics' lists, and CVDF's download with its replacement clips."""

import os
import shutil
from pathlib import Path

import pytest

from motion import InputError
from motion.datasets.read import dataset_at, read_path
from motion.datasets.settings import Dataset
from motion.datasets.table import check_split
from tests.footage import SMALL, sliding, write_video
from tests.motion.datasets.helpers import loose, read_both_ways, rows, shipped, under, write
from tests.motion.datasets.samples import (
    ABSENT,
    DAMAGED,
    KINETICS,
    KINETICS_LISTS,
    KINETICS_REPLACEMENTS,
    KINETICS_VIDEOS,
    REPLACEMENTS,
    TESTED,
    UCF_LISTS,
    WHOLE,
)
from tests.stores import run


@pytest.mark.parametrize(
    "file", ["air drumming/-ab_000007_000017.mp4", "val/air_drumming/-ab.mkv", "-ab.mp4"]
)
def test_clips_are_found_in_class_folders_or_flat_with_or_without_times(tmp_path, file):
    listed = "label,youtube_id,time_start,time_end,split,is_cc\nair drumming,-ab,7,17,val,0\n"
    table = read_path(write(tmp_path, {"kinetics-400_val.csv": listed, f"videos/{file}": ""}))
    (clip,) = table.clips
    assert clip.id == os.path.splitext(file)[0]
    assert clip.label == "air drumming"
    assert clip.splits == ("test",)
    with pytest.raises(InputError, match=r"no train clips.*_train\.csv is missing"):
        check_split(table, "kinetics", 1, "train")


@pytest.mark.parametrize("folder", [".", "k400", "kinetics-dataset/k400"])
def test_cvdfs_replacements_supersede_damaged_clips_and_stand_in_for_absent_ones(tmp_path, folder):
    archives = {"k400_targz/train/part_0.tar.gz": "", "k400_targz/val/part_0.tar.gz": ""}
    files = under(folder, KINETICS) | under(Path(folder).parent, archives)
    assert read_both_ways(tmp_path, "kinetics400", files) == {
        f"train/{WHOLE}": ("jog", "train", "whole"),
        f"train/{DAMAGED}": ("jog", "train", "mended"),
        f"{REPLACEMENTS}/{ABSENT}": ("jog", "train", "restored"),
        f"val/{TESTED}": ("jog", "test", "tested"),
    }


@pytest.mark.parametrize("replacements", [".", "videos"])
def test_clips_under_videos_keep_their_ids_and_are_replaced_too(tmp_path, replacements):
    files = {
        "kinetics-400_train.csv": KINETICS_LISTS["annotations/train.csv"],
        "kinetics-400_val.csv": KINETICS_LISTS["annotations/val.csv"],
        **under("videos/jog", loose(KINETICS_VIDEOS)),
        **under(replacements, KINETICS_REPLACEMENTS),
    }
    assert read_both_ways(tmp_path, "kinetics400", files) == {
        f"jog/{WHOLE}": ("jog", "train", "whole"),
        f"jog/{DAMAGED}": ("jog", "train", "mended"),
        f"{REPLACEMENTS}/{ABSENT}": ("jog", "train", "restored"),
        f"jog/{TESTED}": ("jog", "test", "tested"),
    }


def test_a_copy_arranged_by_class_beside_the_download_is_no_second_clip(tmp_path):
    arranged = {f"videos/train/jog/{WHOLE}.mp4": "whole", f"videos/val/jog/{TESTED}.mp4": "tested"}
    found = read_both_ways(tmp_path, "kinetics400", under("k400", KINETICS | arranged))
    assert sorted(text for *_, text in found.values()) == ["mended", "restored", "tested", "whole"]


def test_another_tools_train_csv_does_not_hide_the_publishers(tmp_path):
    files = KINETICS | {"train.csv": f"train/{WHOLE}.mp4 0\n"}
    assert len(read_both_ways(tmp_path, "kinetics400", files)) == 4


def test_replacements_that_are_still_packed_get_a_note(tmp_path):
    packed = {"replacement/replacement_for_corrupted_k400.tgz": ""}
    write(tmp_path, KINETICS_LISTS | KINETICS_VIDEOS | packed)
    assert "replacement has no clips: unpack" in read_path(tmp_path).notes[0]
    assert read_path(write(tmp_path, KINETICS_REPLACEMENTS)).notes == ()


def test_resized_replacements_under_videos_come_before_the_downloads(tmp_path):
    resized = under("resized", KINETICS_VIDEOS | {f"{REPLACEMENTS}/{DAMAGED}.mp4": "small"})
    write(tmp_path / "kinetics400", KINETICS | resized)
    found = rows(shipped(tmp_path, kinetics400={"videos": "resized"}).located("kinetics400"))
    assert sorted(text for *_, text in found.values()) == ["restored", "small", "tested", "whole"]


def test_other_lists_of_kinetics_get_the_replacements(tmp_path):
    write(tmp_path / "kinetics400", KINETICS)
    lists = {"trainlist03.txt": f"jog/{DAMAGED}\n", "testlist03.txt": f"run/{ABSENT}\n"}
    write(tmp_path / "splits/trx/kinetics_CMN", lists)
    found = rows(shipped(tmp_path).located("kinetics_5way"))
    assert sorted(found.values()) == [("jog", "train", "mended"), ("run", "test", "restored")]


def test_extract_stores_the_replacement_and_skips_nothing(tmp_path, capsys):
    root = write(tmp_path / "k400", KINETICS)
    for seed, name in enumerate(KINETICS_VIDEOS | KINETICS_REPLACEMENTS):
        if name != f"train/{DAMAGED}.mp4":
            write_video(root / name, sliding(8, seed=seed))
    recipe = write(tmp_path, {"recipe.yaml": SMALL}) / "recipe.yaml"
    run("extract", root, tmp_path / "store", "--recipe", recipe, "--workers", 1)
    assert "4 clips, 0 skipped" in capsys.readouterr().out


def test_kinetics_may_lack_clips_wherever_it_is_named(tmp_path):
    assert dataset_at(write(tmp_path / "k400", KINETICS)).max_missing == 0.2
    assert dataset_at(write(tmp_path / "ucf", UCF_LISTS)).max_missing == 0
    assert Dataset(format="kinetics").max_missing == 0.2
    assert Dataset(format="kinetics", max_missing=0).max_missing == 0


def test_a_side_without_footage_is_refused_though_few_clips_are_missing(tmp_path):
    shutil.rmtree(write(tmp_path / "kinetics400", KINETICS) / "val")
    benchmarks = shipped(tmp_path, kinetics400={"max_missing": 0.3})
    assert len(benchmarks.part("kinetics400", 1, "train").clips) == 3
    with pytest.raises(InputError, match="none of its 1 test clips was found"):
        benchmarks.part("kinetics400", 1, "test")


def test_the_official_list_has_its_published_counts(real_data):
    table = read_path(real_data / "kinetics400")
    assert len(table.clips) == 19_906
    assert len(table.classes) == 400
