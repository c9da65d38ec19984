"""`motion extract`, and what `motion info` says of its input and its store."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import yaml

import motion
from motion.cli import main
from tests.footage import SMALL, sliding, write_video

NAMES = ["walk/plain", "walk/-a #1 & (b); [c]!+", "run/100%d é", "run/deep/v1.2", "run/http:x"]


@pytest.fixture
def videos(tmp_path, monkeypatch):
    """A folder of class folders, in a current folder that also has a small recipe."""
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(NAMES):
        made = write_video(tmp_path / "made.mp4", sliding(8 + seed, seed=seed))
        path = tmp_path / "videos" / f"{name}.mp4"
        path.parent.mkdir(parents=True, exist_ok=True)
        made.rename(path)
    Path("recipe.yaml").write_text(yaml.safe_dump(SMALL))
    return tmp_path / "videos"


def extract(source, store="store", *options):
    main(["extract", str(source), store, "--recipe", "recipe.yaml", "--workers", "1", *options])
    return motion.open_store(store)


def read_shards(store):
    return [path.read_bytes() for path in sorted(Path(store).glob("*/c.*"))]


def test_clips_keep_their_names_and_the_store_holds_no_path(videos, tmp_path):
    store = extract(videos)
    assert store.ids == sorted(NAMES)
    assert np.median(store.flow("walk/plain")[:, 0]) == pytest.approx(32 / 48, abs=0.1)
    files = [path for path in Path("store").rglob("*") if path.is_file()]
    assert not any(str(tmp_path).encode() in path.read_bytes() for path in files)
    table = json.loads(Path("store/tables/clips.json").read_text())
    assert table["clips"]["run/deep/v1.2"][0] == "run"


@pytest.mark.slow
def test_results_do_not_depend_on_the_number_of_workers(videos):
    extract(videos, "one")
    extract(videos, "two", "--workers", "2")
    assert len(read_shards("one")) == 2
    assert read_shards("one") == read_shards("two")


@pytest.mark.parametrize("backend", ["torch", "opencv"])
def test_every_back_end_fills_the_same_streams(videos, backend):
    (videos / "run/bad.mp4").touch()
    expected = extract(videos, "numba", "--max-failed", "0.5", "--backend", "numba")
    store = extract(videos, backend, "--max-failed", "0.5", "--backend", backend)
    assert store.ids == expected.ids
    assert store.skipped == expected.skipped
    assert Path(backend, "zarr.json").read_text() == Path("numba/zarr.json").read_text()
    for name in NAMES:
        np.testing.assert_array_equal(store.mhi(name), expected.mhi(name))
        assert np.abs(store.flow(name) - expected.flow(name)).mean() < 1e-3


def test_only_new_and_replaced_clips_are_decoded(videos, capsys):
    extract(videos)
    write_video(videos / "walk/plain.mp4", sliding(dx=-1))
    write_video(videos / "walk/new.mp4")
    (videos / "run/http:x.mp4").unlink()
    os.utime(videos / "run/deep/v1.2.mp4")
    capsys.readouterr()
    store = extract(videos)
    assert "went through 2 clips" in capsys.readouterr().err
    assert np.median(store.flow("walk/plain")[:, 0]) < 0
    assert "run/http:x" in store.ids


def test_too_many_bad_clips_fail_the_command_which_keeps_its_work(videos, capsys):
    (videos / "run/bad.mp4").touch()
    message = r"1 of 6 clips were skipped.*run/bad \(the file is empty\)"
    with pytest.raises(SystemExit, match=message):
        extract(videos)
    store = motion.open_store("store")
    assert store.ids == sorted(NAMES)
    assert store.skipped == {"run/bad": "the file is empty"}
    with pytest.raises(KeyError, match="the file is empty"):
        store.flow("run/bad")

    extract(videos, "store", "--max-failed", "20%")
    main(["info", "store"])
    assert "skipped run/bad: the file is empty" in capsys.readouterr().out
    write_video(videos / "run/bad.mp4")
    assert extract(videos).skipped == {}


def test_info_gives_a_streams_settings_without_those_that_are_unset(videos, capsys):
    main(["extract", str(videos), "store", "--recipe", "private", "--workers", "1"])
    main(["info", "store"])
    described = capsys.readouterr().out
    assert "\n  fit pad, footage (fps " in described
    assert ", protection (strength 1.0, " in described


def test_a_table_gives_segments_and_counts_files_that_are_not_there(videos):
    (videos / "a.csv").write_text("path,label,start,end\nwalk/plain.mp4,a,0.1,0.55\ngone.mp4,a,,\n")
    store = extract(videos / "a.csv", "store", "--max-failed", "0.5")
    assert store.ids == ["walk/plain@0.1-0.55"]
    assert store.skipped == {"gone": "its file was not found"}


def test_info_describes_a_dataset_without_extracting(videos, capsys):
    (videos / "clips.csv").write_text(
        "path,label,split,who\nwalk/plain.mp4,a,train,\ngone.mp4,b,test,x\n"
    )
    main(["info", str(videos)])
    assert capsys.readouterr().out.splitlines() == [
        "2 clips of 2 classes",
        "found 1, missing 1: gone",
        "split 1: 1 train, 1 test",
        "found by class: a 1, b 0",
        "1 classes have no clip: b",
        "attribute who: x; unknown for 1 clips",
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("nowhere store", "nowhere does not exist"),
        ("videos store --recipe slow", "neither a file nor one of"),
        ("videos store --recipe typo.yaml", "unknown key 'detla'. Did you mean 'delta'?"),
        ("videos store --recipe huge.yaml", "would pass the limit"),
        ("videos store --recipe empty.yaml", "empty.yaml is empty"),
        ("videos videos", "not a motion store"),
        ("videos/walk/plain.mp4 store", "is one clip"),
    ],
)
def test_a_mistake_gets_one_line(videos, line, message):
    Path("typo.yaml").write_text("mhi: {detla: 3}")
    Path("huge.yaml").write_text("flow: {size: 1024}")
    Path("empty.yaml").touch()
    with pytest.raises(SystemExit) as error:
        main(["extract", *line.split()])
    assert message in str(error.value)
    assert "\n" not in str(error.value)


def test_an_invisible_character_in_a_label_is_refused(videos):
    (videos / "clips.csv").write_text("path,label\nwalk/plain.mp4,walk\0\n")
    with pytest.raises(SystemExit, match=r"line 2: the label .* control character"):
        extract(videos)


@pytest.mark.slow
def test_a_killed_extraction_loses_only_the_shard_in_hand(videos):
    copies = [f"walk/{number}" for number in range(600)]
    for name in copies:
        os.link(videos / "walk/plain.mp4", videos / f"{name}.mp4")
    arguments = "-m motion extract videos store --recipe recipe.yaml --workers 1"
    command = [sys.executable, *arguments.split()]
    with subprocess.Popen(command) as job:
        while len(list(Path("store").glob(".work/journal/*/0*.json"))) < 2 and job.poll() is None:
            time.sleep(0.005)
        job.kill()
    assert job.returncode == -signal.SIGKILL

    again = subprocess.run(command, check=True, capture_output=True, text=True)
    assert "clips are already in" in again.stderr
    store = motion.open_store("store")
    assert len(store.ids) == len(NAMES) + len(copies)
    original = store.flow("walk/plain")
    assert all(np.array_equal(store.flow(name), original) for name in copies)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("folder", "n_clips"),
    [
        ("ucf101/videos", 8),
        ("hmdb51/videos", 3),
        ("kinetics400/videos", 2),
        ("ssv2/videos", 2),
        ("kth", 48),
        ("weizmann", 90),
    ],
)
def test_every_real_clip_extracts(real_data, tmp_path, folder, n_clips):
    main(["extract", str(real_data / folder), str(tmp_path), "--recipe", "demo", "--workers", "1"])
    store = motion.open_store(tmp_path)
    assert len(store.ids) == n_clips
    assert store.skipped == {}
    assert all(store.flow(name).any() for name in store.ids)
