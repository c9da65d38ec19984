"""Publishers' downloads, as they are unpacked."""

import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml

from motion import InputError
from motion.cli import main
from motion.datasets.benchmarks import Benchmarks
from motion.datasets.layouts import MAX_ENTRIES, survey
from motion.datasets.read import dataset_at, read_path
from motion.datasets.settings import Sources
from tests.footage import SMALL, sliding, write_video
from tests.motion.datasets.test_published_datasets import write

SHIPPED = Path(__file__).parents[3] / "config/benchmarks.yaml"
HEADER = "label,youtube_id,time_start,time_end,split,is_cc\n"
WHOLE, DAMAGED, ABSENT, TESTED, UNLISTED = (f"{x * 11}_000010_000020" for x in "abcde")
REPLACEMENTS = "replacement/replacement_for_corrupted_k400"
KINETICS_LISTS = {
    "annotations/train.csv": HEADER + "".join(f"jog,{x * 11},10,20,train,0\n" for x in "abc"),
    "annotations/val.csv": f"{HEADER}jog,{'d' * 11},10,20,val,0\n",
    "annotations/test.csv": f"youtube_id,time_start,time_end,split\n{'e' * 11},10,20,test\n",
}
KINETICS_VIDEOS = {
    f"train/{WHOLE}.mp4": "whole",
    f"train/{DAMAGED}.mp4": "damaged",
    f"val/{TESTED}.mp4": "tested",
    f"test/{UNLISTED}.mp4": "unlisted",
}
KINETICS_REPLACEMENTS = {
    f"{REPLACEMENTS}/{DAMAGED}.mp4": "mended",
    f"{REPLACEMENTS}/{ABSENT}.mp4": "restored",
}
KINETICS = KINETICS_LISTS | KINETICS_VIDEOS | KINETICS_REPLACEMENTS
SSV2_LISTS = {
    "labels/labels.json": {"Moving something": "0"},
    "labels/train.json": [{"id": "1", "label": "moving a cup", "template": "Moving [something]"}],
    "labels/validation.json": [{"id": "2", "template": "Moving [something]"}],
    "labels/test.json": [{"id": "3"}],
    "labels/test-answers.csv": "3;Moving something\n",
}
SSV2_VIDEOS = {f"20bn-something-something-v2/{n}.webm": f"video {n}" for n in "123"}
UCF_LISTS = {
    "ucfTrainTestlist/classInd.txt": "1 YoYo\r\n",
    **{f"ucfTrainTestlist/trainlist0{k}.txt": "YoYo/v_YoYo_g08_c01.avi 1\r\n" for k in "123"},
    **{f"ucfTrainTestlist/testlist0{k}.txt": "YoYo/v_YoYo_g01_c01.avi\r\n" for k in "123"},
}
UCF_VIDEOS = {f"UCF-101/YoYo/v_YoYo_g0{n}_c01.avi": f"video {n}" for n in "18"}
FLIP = "gym_flic_flac_f_cm_np1_le_med_"
HMDB_LISTS = {
    f"testTrainMulti_7030_splits/flic_flac_test_split{k}.txt": f"{FLIP}0.avi 1 \n{FLIP}1.avi 2 \n"
    for k in "123"
}
HMDB_VIDEOS = {f"flic_flac/{FLIP}{n}.avi": f"video {n}" for n in "01"}


def under(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


def loose(files):
    return {Path(name).name: text for name, text in files.items()}


def shipped(data_root, **datasets):
    """Return the benchmarks of the shipped config, with some datasets' keys changed."""
    config = yaml.safe_load(SHIPPED.read_text())
    for name, keys in datasets.items():
        config["datasets"][name] |= keys
    del config["benchmarks"]["ssv2"]  # it mirrors classes that these lists lack
    return Benchmarks(Sources(data_root=data_root, **config), 0, data_root / "cache")


def rows(table):
    """Return each clip's label, part in split 1, and the text of its file, by id."""
    return {
        clip.id: (clip.label, clip.splits[0], clip.path and Path(clip.path).read_text())
        for clip in table.clips
    }


def read_both_ways(data_root, name, files):
    """Return the rows that the commands read, which the workflow must read too."""
    found = rows(read_path(write(data_root / name, files)))
    assert rows(shipped(data_root).located(name)) == found
    return found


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


def test_a_download_in_config_without_its_format_is_told_which_it_is(tmp_path):
    write(tmp_path / "kinetics400", KINETICS)
    with pytest.raises(InputError, match="set `format: kinetics`"):
        shipped(tmp_path, kinetics400={"format": "table"}).listed("kinetics400")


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
    recipe = write(tmp_path, {"recipe.yaml": yaml.safe_dump(SMALL)}) / "recipe.yaml"
    options = ["--recipe", str(recipe), "--workers", "1", "--backend", "opencv"]
    main(["extract", str(root), str(tmp_path / "store"), *options])
    assert "4 clips, 0 skipped" in capsys.readouterr().out


def test_kinetics_may_lack_clips_wherever_it_is_named(tmp_path):
    assert dataset_at(write(tmp_path / "k400", KINETICS)).max_missing == 0.2
    assert dataset_at(write(tmp_path / "ucf", UCF_LISTS)).max_missing == 0


@pytest.mark.parametrize(
    "lists",
    [
        SSV2_LISTS,
        under("20bn-something-something-download-package-labels", SSV2_LISTS),
        loose(SSV2_LISTS),
    ],
)
def test_qualcomms_download_is_read_without_its_test_list(tmp_path, lists):
    files = lists | SSV2_VIDEOS | {"20bn-something-something-v2-00": "\x1f an archive"}
    assert read_both_ways(tmp_path, "ssv2", files) == {
        "20bn-something-something-v2/1": ("Moving something", "train", "video 1"),
        "20bn-something-something-v2/2": ("Moving something", "test", "video 2"),
    }


@pytest.mark.parametrize(
    "lists",
    [
        UCF_LISTS,
        under("UCF101TrainTestSplits-RecognitionTask", UCF_LISTS),
        under("annotations", loose(UCF_LISTS)),
    ],
)
def test_ucfs_archives_are_read_as_they_unpack(tmp_path, lists):
    assert read_both_ways(tmp_path, "ucf101", lists | UCF_VIDEOS | {"UCF101.rar": ""}) == {
        "UCF-101/YoYo/v_YoYo_g08_c01": ("YoYo", "train", "video 8"),
        "UCF-101/YoYo/v_YoYo_g01_c01": ("YoYo", "test", "video 1"),
    }


@pytest.mark.parametrize("lists", [HMDB_LISTS, under("test_train_splits", HMDB_LISTS)])
@pytest.mark.parametrize("folder", ["", "hmdb51_org/"])
def test_hmdbs_archives_are_read_as_they_unpack(tmp_path, lists, folder):
    files = lists | under(f"./{folder}", HMDB_VIDEOS | {"flic_flac.rar": ""})
    assert read_both_ways(tmp_path, "hmdb51", files) == {
        f"{folder}flic_flac/{FLIP}0": ("flic_flac", "train", "video 0"),
        f"{folder}flic_flac/{FLIP}1": ("flic_flac", "test", "video 1"),
    }


@pytest.mark.parametrize(
    ("name", "files", "cause"),
    [
        ("kinetics400", KINETICS_VIDEOS, "annotations/train.csv or .* is missing.*k400_downloader"),
        ("kinetics400", under("k400", KINETICS_REPLACEMENTS), "annotations/val.csv or .* missing"),
        (
            "kinetics400",
            KINETICS | dict.fromkeys(KINETICS_LISTS, "<html>"),
            "train.csv is not the publisher's list: its start lacks youtube_id",
        ),
        (
            "kinetics400",
            under("a", KINETICS) | under("b", KINETICS),
            "a/annotations/train.csv and .*b/annotations/train.csv could both be",
        ),
        ("ssv2", SSV2_VIDEOS, "labels/train.json or .* is missing.*package-labels.zip holds"),
        ("ssv2", SSV2_LISTS | {"labels/labels.json": ""}, "labels.json is not the publisher's"),
        ("ucf101", UCF_VIDEOS, "ucfTrainTestlist is missing.*RecognitionTask.zip holds"),
        ("hmdb51", HMDB_VIDEOS, "testTrainMulti_7030_splits is missing"),
        (
            "hmdb51",
            under("videos", HMDB_VIDEOS) | {"test_train_splits.rar": ""},
            "are unpacked: test_train_splits.rar",
        ),
    ],
)
def test_a_download_without_its_lists_is_refused_with_the_cause(tmp_path, name, files, cause):
    with pytest.raises(InputError, match=cause):
        read_path(write(tmp_path / name, files))
    with pytest.raises(InputError, match=cause):
        shipped(tmp_path).listed(name)


@pytest.mark.parametrize(
    ("files", "part"),
    [
        (KINETICS, "train"),
        (KINETICS, "replacement"),
        (SSV2_LISTS | SSV2_VIDEOS, "20bn-something-something-v2"),
        (UCF_LISTS | UCF_VIDEOS, "UCF-101"),
        (HMDB_LISTS | under("hmdb51_org", HMDB_VIDEOS), "hmdb51_org"),
    ],
)
def test_a_part_of_a_download_points_to_the_whole(tmp_path, files, part):
    with pytest.raises(InputError, match=f"no lists, which are at .* holds both: {tmp_path}$"):
        read_path(write(tmp_path, files) / part)


def test_a_spoilt_list_is_named_though_another_copy_has_lists_nearby(tmp_path):
    write(tmp_path, KINETICS_LISTS | under("k400", KINETICS_VIDEOS | {"annotations/val.csv": ""}))
    with pytest.raises(InputError, match=r"k400/annotations/val\.csv is not the publisher's"):
        read_path(tmp_path / "k400")


def test_a_folder_of_datasets_or_a_repository_is_not_one_dataset(tmp_path):
    write(tmp_path, under("ucf101", UCF_LISTS | UCF_VIDEOS) | under("k400", KINETICS))
    with pytest.raises(InputError, match="lists of several datasets"):
        read_path(tmp_path)
    with pytest.raises(InputError, match="repository of PA-HMDB51"):
        read_path(write(tmp_path / "clone", {"PrivacyAttributes/walk.json": {}}))


@pytest.mark.parametrize(
    ("name", "files", "cause"),
    [
        ("hmdb51", HMDB_LISTS | {"flic_flac.rar": ""}, "are unpacked: flic_flac.rar"),
        (
            "ssv2",
            SSV2_LISTS | {"20bn-something-something-v2-00": ""},
            "are unpacked: 20bn-something-something-v2-00",
        ),
        (
            "hmdb51",
            HMDB_LISTS | under("hmdb51_org", HMDB_VIDEOS) | under("hmdb51_sta", HMDB_VIDEOS),
            "several files have their name, such as hmdb51_org/.* and hmdb51_sta/",
        ),
    ],
)
def test_videos_that_are_packed_or_there_twice_are_named_as_the_cause(tmp_path, name, files, cause):
    assert len(read_path(write(tmp_path / name, files)).notes) == 1
    with pytest.raises(InputError, match=f"2 of 2 listed clips were not found.*{cause}"):
        shipped(tmp_path).located(name)


def test_a_side_without_footage_is_refused_though_few_clips_are_missing(tmp_path):
    shutil.rmtree(write(tmp_path / "kinetics400", KINETICS) / "val")
    benchmarks = shipped(tmp_path, kinetics400={"max_missing": 0.3})
    assert len(benchmarks.part("kinetics400", 1, "train").clips) == 3
    with pytest.raises(InputError, match="none of its 1 test clips was found"):
        benchmarks.part("kinetics400", 1, "test")


@pytest.mark.parametrize(
    ("files", "classes"),
    [
        ({"walk/a.mp4": "", "annotations/train.csv": "path,label\n"}, ["walk"]),
        ({"walk/a.mp4": "", "labels/train.json": [{"id": 1}], "classInd.txt": "1 a"}, ["walk"]),
        ({"walk/a.mp4": "", "labels.json": {"Moving something": 0}}, ["walk"]),
        ({"replacement/a.mp4": "", "repair/a.mp4": ""}, ["repair", "replacement"]),
        ({f"train/jog/{WHOLE}.mp4": "", f"val/jog/{TESTED}.mp4": ""}, ["jog"]),
        ({"YoYo/v_YoYo_g01_c01.avi": ""}, ["YoYo"]),
        (HMDB_VIDEOS, ["flic_flac"]),
    ],
)
def test_class_folders_that_resemble_a_download_stay_class_folders(tmp_path, files, classes):
    assert read_path(write(tmp_path / "videos", files)).classes == classes


def test_the_folders_above_do_not_make_a_folder_a_download(tmp_path):
    assert len(read_path(write(tmp_path, UCF_VIDEOS) / "UCF-101/YoYo").clips) == 2


def test_the_search_for_lists_does_not_read_a_large_folder_through(tmp_path):
    for number in range(MAX_ENTRIES + 50):
        (tmp_path / "train" / str(number)).mkdir(parents=True)
    sizes = [len(folder.names) for level in survey(tmp_path) for folder in level]
    assert sizes == [1, MAX_ENTRIES]


TC_CLIP = {
    "labels/hmdb_51_labels.csv": "id,name\n0,walk\n",
    "datasets_splits/hmdb_splits/train1_few_shot_2.txt": "a.avi 0\n",
    "datasets_splits/hmdb_splits/val1.txt": "b.avi 0\n",
    "datasets_splits/base2novel_splits/hmdb_splits/val1.txt": "other.avi 0\n",
}
TRX = {"splits/ucf_ARN/trainlist03.txt": "x/a", "splits/ucf_ARN/testlist03.txt": "y/b"}
SOMETHING_ELSE = {
    "code/dataset_splits/fewshot/base_labels.json": {"Moving something": "0"},
    "code/dataset_splits/fewshot/base_training_set.json": SSV2_LISTS["labels/train.json"],
    "code/dataset_splits/fewshot/base_validation_set.json": SSV2_LISTS["labels/validation.json"],
}


@pytest.mark.parametrize(
    ("benchmark", "folder", "files", "ids"),
    [
        ("hmdb51_2shot", "splits/tc_clip", TC_CLIP, ["a", "b"]),
        ("hmdb51_2shot", "splits/tc-clip", TC_CLIP, ["a", "b"]),
        ("hmdb51_2shot", "splits/tc_clip/tc-clip-main", TC_CLIP, ["a", "b"]),
        ("ucf101_5way", "splits/trx", TRX, ["x/a", "y/b"]),
        ("ucf101_5way", "splits/trx-main", TRX, ["x/a", "y/b"]),
        ("sth_else_base", "something_else", SOMETHING_ELSE, ["1", "2"]),
        ("sth_else_base", "something_else/something_else-master", SOMETHING_ELSE, ["1", "2"]),
    ],
)
def test_a_repository_of_lists_is_read_whole(tmp_path, benchmark, folder, files, ids):
    write(tmp_path / folder, files)
    clips = shipped(tmp_path).listed(benchmark).clips
    assert [(c.id, c.splits) for c in clips] == [(ids[0], ("train",)), (ids[1], ("test",))]


def test_a_list_that_a_repository_lacks_is_not_taken_from_its_other_benchmarks(tmp_path):
    root = write(tmp_path / "splits/tc_clip", TC_CLIP)
    (root / "datasets_splits/hmdb_splits/val1.txt").unlink()
    with pytest.raises(InputError, match=r"hmdb_splits/val1\.txt is missing"):
        shipped(tmp_path).listed("hmdb51_2shot")


def test_two_copies_of_a_repository_are_refused(tmp_path):
    write(tmp_path / "splits", under("tc-clip", TC_CLIP) | under("tc-clip-main", TC_CLIP))
    with pytest.raises(InputError, match="could both be"):
        shipped(tmp_path).listed("hmdb51_2shot")


@pytest.mark.parametrize("folder", ["pa_hmdb51", "PA-HMDB51", "pa_hmdb51/PA-HMDB51-master"])
def test_pa_hmdb51s_repository_is_read_whole(tmp_path, folder):
    ranges = {"face": [[0, 9, 2]], "skin_color": [], "gender": [], "nudity": [], "relationship": []}
    write(tmp_path / "hmdb51", HMDB_LISTS)
    write(tmp_path / folder, {"PrivacyAttributes/flic_flac.json": {f"{FLIP}1.avi": ranges}})
    assert shipped(tmp_path).listed("pa_hmdb51").attributes() == {"face": ["2"]}


def test_stprivacys_repository_is_read_whole(tmp_path):
    write(tmp_path / "hmdb51", HMDB_LISTS)
    path = tmp_path / "stprivacy/annotations/hmdb51_privacy_attribute_label.pickle"
    path.parent.mkdir(parents=True)
    path.write_bytes(pickle.dumps({f"flic_flac/{FLIP}1.mp4": np.ones((1, 5), int)}, protocol=4))
    annotations = {"format": "stprivacy", "path": f"stprivacy/{path.name}"}
    config = Sources(
        data_root=tmp_path,
        datasets={"hmdb51": {"format": "hmdb51"}},
        benchmarks={"private": {"dataset": "hmdb51", "annotations": annotations}},
    )
    assert Benchmarks(config, 0, tmp_path).listed("private").attributes()["face"] == ["1"]
