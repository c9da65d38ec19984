"""The public benchmarks' lists and annotations, and views of them."""

import json
import os
import pickle
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motion import InputError
from motion.core.clips import Clip, part, segment_id
from motion.datasets.annotations import read_pa_hmdb51, read_stprivacy
from motion.datasets.names import match
from motion.datasets.publishers import read_published
from motion.datasets.read import read_path
from motion.datasets.settings import Benchmark, Folds, Lists
from motion.datasets.table import Table, check_found, check_split
from motion.datasets.views import make_folds, view


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes((text if isinstance(text, str) else json.dumps(text)).encode())
    return root


def ucf(root, train="Handstand/v_HandStand_1.avi 1\r\nYoYo/v_YoYo_1.avi 2\r\n"):
    lists = {"classInd.txt": "1 Handstand\r\n2 YoYo\r\n"}
    for split in "123":
        lists |= {f"trainlist0{split}.txt": train, f"testlist0{split}.txt": "YoYo/v_YoYo_2.avi\r\n"}
    return write(root / "ucfTrainTestlist", lists).parent


def sizes(table, split=1):
    return tuple(len(part(table.clips, split, side)) for side in ("train", "val", "test"))


def test_ucf_labels_come_from_the_list_and_videos_may_lie_flat(tmp_path):
    write(ucf(tmp_path), {"videos/v_HandStand_1.mp4": "", "videos/YoYo/v_YoYo_2.avi": ""})
    table = read_path(tmp_path)
    assert [(c.id, c.label, c.splits[2], bool(c.path)) for c in table.clips] == [
        ("YoYo/v_YoYo_1", "YoYo", "train", False),
        ("YoYo/v_YoYo_2", "YoYo", "test", True),
        ("v_HandStand_1", "Handstand", "train", True),
    ]
    check_found(table, 0.34)
    with pytest.raises(InputError, match="1 of 3 listed clips were not found: YoYo/v_YoYo_1"):
        check_found(table, 0.3)


@pytest.mark.parametrize(
    ("train", "message"),
    [
        (
            "YoYo/v_YoYo_2.avi 2\n",
            "testlist01.txt, line 1: YoYo/v_YoYo_2 is in both the train and test",
        ),
        ("\nYoYo/v_YoYo_1.avi 1\n", "trainlist01.txt, line 2: its class is not as in classInd"),
        ("<html>\n", "trainlist01.txt, line 1: expected"),
    ],
)
def test_a_wrong_list_names_its_line(tmp_path, train, message):
    with pytest.raises(InputError, match=message):
        read_path(ucf(tmp_path, train))


names = st.text(st.sampled_from("aB1 #&;()[]!+-_."), min_size=1).map(lambda name: f"#{name}x")


@given(
    st.dictionaries(names, st.sampled_from("012"), min_size=1),
    st.sampled_from([" \n", "\r\n", "\n\n"]),
)
def test_hmdb_lists_keep_any_name_and_tag(tmp_path_factory, tags, ending):
    text = "".join(f"{name}.avi {tag}{ending}" for name, tag in tags.items())
    root = tmp_path_factory.getbasetemp() / "hmdb"
    write(
        root / "testTrainMulti_7030_splits", {f"ride_bike_test_split{k}.txt": text for k in "123"}
    )
    found = {
        clip.id: (clip.label, clip.splits[1])
        for clip in read_published(Lists(format="hmdb51"), root).clips
    }
    assert found == {
        f"ride_bike/{n}": ("ride_bike", ["unused", "train", "test"][int(t)])
        for n, t in tags.items()
    }


@given(st.dictionaries(names, st.integers(0, 1), min_size=1))
def test_tc_clip_lists_keep_any_name_and_label(tmp_path_factory, labels):
    files = {
        "l.csv": 'id,name\r\n0,"b, c"\r\n1,a\r\n',
        "t.txt": "".join(f"{n}.avi {k}\n" for n, k in labels.items()),
    }
    root = write(tmp_path_factory.getbasetemp(), files)
    table = read_published(Lists(format="tc_clip", train="t.txt", labels="l.csv"), root)
    assert {c.id: c.label for c in table.clips} == {n: ["b, c", "a"][k] for n, k in labels.items()}


@pytest.mark.parametrize(
    "file", ["air drumming/-ab_000007_000017.mp4", "val/air_drumming/-ab.mkv", "-ab.mp4"]
)
def test_kinetics_is_found_in_class_folders_or_flat_with_or_without_times(tmp_path, file):
    rows = "label,youtube_id,time_start,time_end,split,is_cc\nair drumming,-ab,7,17,val,0\n"
    table = read_path(write(tmp_path, {"kinetics-400_val.csv": rows, f"videos/{file}": ""}))
    assert table.clips[0][:3] == (file[:-4], "air drumming", ("test",))
    with pytest.raises(InputError, match=r"no train clips.*_train\.csv is missing"):
        check_split(table, "kinetics", 1, "train")


def test_something_somethings_class_is_its_template_in_the_publishers_order(tmp_path):
    files = {
        "something-something-v2-labels.json": {"Moving something": "1", "Turning something": "0"},
        "something-something-v2-train.json": [
            {"id": "7", "label": "moving a cup", "template": "Moving [something]"}
        ],
        "something-something-v2-validation.json": [{"id": "8", "template": "Turning [something]"}],
        "videos/7.webm": "",
    }
    table = read_path(write(tmp_path, files))
    assert table.classes == ["Turning something", "Moving something"]
    assert [clip[:3] for clip in table.clips] == [
        ("7", "Moving something", ("train",)),
        ("8", "Turning something", ("test",)),
    ]


@pytest.mark.parametrize(
    ("listed", "files", "expected"),
    [
        (["a/x"], ["x"], {"a/x": "x"}),
        (["a/Me_&_(you);"], ["a/Me__you"], {"a/Me_&_(you);": "a/Me__you"}),
        (["a/x(1)", "a/x1"], ["a/x1"], {"a/x1": "a/x1"}),
        (["x"], ["a/x", "b/x"], {}),
        (["a/x", "b/x"], ["a/x", "c/x"], {"a/x": "a/x"}),
        (["id_000001_000011"], ["id_000050_000060"], {}),
        (["id_000001_000011", "id_000050_000060"], ["id"], {}),
    ],
)
def test_spellings_are_matched_only_where_just_one_clip_can_be_meant(listed, files, expected):
    assert match(listed, files) == expected


def test_stprivacy_is_read_in_its_order_of_attributes(tmp_path):
    (tmp_path / "p").write_bytes(pickle.dumps({"A/b.mp4": np.array([[1, 0, 0, 1, 1]])}, protocol=4))
    assert read_stprivacy(tmp_path / "p") == {
        "A/b": {"face": "1", "skin_color": "0", "gender": "0", "nudity": "1", "relationship": "1"}
    }


def test_a_pickle_cannot_run_code(tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    (tmp_path / "p").write_bytes(pickle.dumps({"a": MakesAFolder()}))
    with pytest.raises(InputError, match=r"asks to run \w+\.mkdir"):
        read_stprivacy(tmp_path / "p")
    assert not (tmp_path / "ran").exists()


def test_a_pa_hmdb51_value_is_the_one_that_covers_most_frames(tmp_path):
    video = {
        "face": [[0, 0, 2], [1, 1, 2], [2, 2, 2], [3, 4, 1]],  # ranges are inclusive
        "nudity": [[0, 1, 2], [2, 3, 1]],  # a tie goes to the lower
        "gender": [[0, 9, [1, 2]]],
        "skin_color": [[0, 9, [1, 3]]],
        "relationship": [[0, 9, 0]],
    }
    assert read_pa_hmdb51(write(tmp_path, {"walk.json": {"a.avi": video}})) == {
        "a": {"face": "2", "nudity": "1", "gender": "3", "skin_color": "4", "relationship": "0"}
    }


PEOPLE = Table(
    [
        Clip(f"{a}/{p}", a, ("train",), {"person": p, "age": "3"})
        for a in ("jog", "run", "sit")
        for p in "abcdefghi"
    ],
    ["jog", "run", "sit"],
)


@pytest.mark.parametrize("seed", range(5))
def test_folds_test_each_clip_once_with_each_person_on_both_sides(seed):
    clips = make_folds(PEOPLE, Folds(seed=seed, stratify="Person"))
    assert all(clip.splits.count("test") == 1 for clip in clips)
    for split in (1, 2, 3):
        tested = part(clips, split, "test")
        assert sorted(clip.attributes["person"] for clip in tested) == list("abcdefghi")
        assert min(Counter(clip.label for clip in tested).values()) >= 2
    assert clips == make_folds(PEOPLE, Folds(seed=seed, stratify="person"))
    assert clips != make_folds(PEOPLE, Folds(seed=seed + 1, stratify="person"))


def test_folds_keep_a_videos_segments_together():
    clips = [
        Clip(segment_id(f"v@{v}", t, t + 1), "ab"[t % 2], start=t, end=t + 1)
        for v in range(4)
        for t in range(5)
    ]
    assert len({(c.video, c.splits) for c in make_folds(Table(clips, ["a", "b"]), Folds())}) == 4


def test_a_benchmark_maps_classes_and_picks_attributes_and_clips(tmp_path):
    benchmark = Benchmark(
        dataset="d", classes={"go": ["jog", "run"]}, attributes=["person"], per_class=4
    )
    table = view(PEOPLE, benchmark, tmp_path)
    assert (table.classes, list(table.attributes()), len(table.clips), sizes(table)) == (
        ["go"],
        ["person"],
        18,
        (4, 0, 0),
    )
    with pytest.raises(InputError, match=r"no class 'jgo'. Did you mean 'jog'"):
        view(PEOPLE, Benchmark(dataset="d", classes=["jgo"]), tmp_path)
    with pytest.raises(InputError, match="no test clips"):
        check_split(PEOPLE, "d", 1, "test")


def test_the_official_lists_have_their_published_counts(real_data):
    ucf101, hmdb51, kinetics, ssv2 = (
        read_path(real_data / n) for n in ("ucf101", "hmdb51", "kinetics400", "ssv2")
    )
    assert [(len(t.clips), len(t.classes)) for t in (ucf101, hmdb51, kinetics, ssv2)] == [
        (13_320, 101),
        (6766, 51),
        (19_906, 400),
        (24_777, 174),
    ]
    assert sizes(ucf101) == (9537, 0, 3783)
    assert {sizes(hmdb51, split) for split in (1, 2, 3)} == {(3570, 0, 1530)}
    assert [sum(bool(clip.path) for clip in t.clips) for t in (ucf101, hmdb51)] == [8, 3]
    for name, table in [("ucf101", ucf101), ("hmdb51", hmdb51)]:
        annotated = read_stprivacy(real_data / f"stprivacy/{name}_privacy_attribute_label.pickle")
        assert len(match([clip.id for clip in table.clips], annotated)) == len(table.clips)


def test_pa_hmdb51_has_its_published_counts(real_data):
    benchmark = Benchmark(
        dataset="hmdb51", annotations={"format": "pa_hmdb51", "path": "pa_hmdb51"}
    )
    table = view(read_path(real_data / "hmdb51"), benchmark, real_data)
    assert Counter(c.attributes["gender"] for c in table.clips) == {
        "0": 10,
        "1": 333,
        "2": 144,
        "3": 28,
    }
    left_out = [515 - sum(sizes(table, split)) for split in (1, 2, 3)]  # from a test clip's film
    assert (len(table.clips), min(left_out), max(left_out)) == (515, 5, 11)


def lines_in(path):
    return len(set(filter(None, path.read_text().splitlines())))


@pytest.mark.parametrize(
    ("folder", "labels", "dataset"),
    [
        ("hmdb", "hmdb_51", "hmdb51"),
        ("ucf", "ucf_101", "ucf101"),
        ("k400", "kinetics_400", "kinetics400"),
        ("ssv2", "ssv2", "ssv2"),
    ],
)
def test_every_tc_clip_list_reads_whole_and_agrees_with_the_official_labels(
    real_data, folder, labels, dataset
):
    root = real_data / "splits/tc_clip"
    official = {clip.id: clip.label for clip in read_path(real_data / dataset).clips}
    paths = sorted((root / f"{folder}_splits").glob("*.txt"))
    assert paths
    for path in paths:
        table = read_published(
            Lists(format="tc_clip", test=str(path), labels=f"labels/{labels}_labels.csv"), root
        )
        assert len(table.clips) == lines_in(path)
        pairs = match([clip.id for clip in table.clips], official)
        assert len(pairs) == len(table.clips) or (dataset == "ssv2" and "train" in path.name)
        meanings = {
            (clip.label, official[pairs[clip.id]]) for clip in table.clips if clip.id in pairs
        }
        assert len(meanings) == len(dict(meanings))


@pytest.mark.parametrize(
    ("folder", "classes"),
    [
        ("hmdb_ARN", 51),
        ("ucf_ARN", 101),
        ("kinetics_CMN", 100),
        ("ssv2_CMN", 100),
        ("ssv2_OTAM", 100),
    ],
)
def test_every_trx_split_reads_whole_with_disjoint_classes(real_data, folder, classes):
    root = real_data / "splits/trx" / folder
    paths = {side: next(root.glob(f"{side}list*")) for side in ("train", "val", "test")}
    table = read_published(Lists(format="trx", **{side: p.name for side, p in paths.items()}), root)
    assert sizes(table) == tuple(map(lines_in, paths.values()))
    assert len({(clip.label, clip.splits) for clip in table.clips}) == len(table.classes) == classes


@pytest.mark.parametrize(
    ("name", "labels", "classes"),
    [
        ("base_validation_set", "base", 88),
        ("finetune_5shot_training", "finetune", 86),
        ("finetune_10shot_train", "finetune", 86),
    ],
)
def test_something_else_reads_whole(real_data, name, labels, classes):
    root = real_data / "something_else/fewshot"
    table = read_published(
        Lists(format="something", train=f"{name}.json", labels=f"{labels}_labels.json"), root
    )
    assert (len(table.classes), len(table.clips)) == (
        classes,
        len(json.loads((root / f"{name}.json").read_text())),
    )
