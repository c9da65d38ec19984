"""A video is known by all of its content, and is read whole only where that is needed."""

import os
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest

import motion
from motion.datasets.footage import identity
from motion.datasets.read import read_path
from motion.store.records.inventory import Inventory
from motion.video import fingerprints
from tests.footage import SMALL, sliding, write_images, write_video
from tests.motion.datasets.helpers import touch
from tests.projects import write_yaml
from tests.stores import add, as_released, everything, faded, run, write_raw


@pytest.fixture(autouse=True)
def _in_a_lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_yaml(tmp_path / "recipe.yaml", SMALL)


@pytest.fixture
def read_whole(monkeypatch):
    """The files that planning has read whole."""
    paths = []

    def checksum_of(path):
        paths.append(Path(path).stem)
        return fingerprints.compute_checksum(path)

    monkeypatch.setattr(identity, "compute_checksum", checksum_of)
    return paths


def planned(folder="lab"):
    """Return the fingerprint that planning gives each clip."""
    listed = read_path(Path(folder)).clips
    clips = identity.with_fingerprints(listed, [Inventory(Path("store"))], Path("cache.json"))
    return {clip.id: clip.fingerprint for clip in clips}


def extract_as_released(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(identity, "covers_every_byte", lambda _: True)
        add("lab")
    as_released("store")


def write_dv(seed):
    frames = [cv2.resize(frame, (720, 576)) for frame in faded(seed)[8:-8]]
    return write_video(Path("lab/a.dv"), np.stack(frames), codec="dvvideo", fps=25)


WRITERS = {
    "raw": lambda seed: write_raw(Path("lab/a.avi"), seed),
    "dv": write_dv,
    "bmp": lambda seed: write_images(Path("lab/a"), faded(seed), "{:03}.bmp"),
}


def test_a_video_is_known_by_its_content_and_not_by_its_time_or_place():
    touch(Path(), "here/a.mp4")
    first = planned("here")
    Path("here").rename("there")
    Path("there/a.mp4").touch()
    assert planned("there") == first
    Path("there/a.mp4").write_text("other bytes")
    assert planned("there") != first


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("kind", WRITERS)
def test_an_edit_in_the_middle_replaces_the_motion(kind, released):
    write_video(Path("lab/unchanged.mp4"))
    path = WRITERS[kind](0)
    samples = fingerprints.digest_samples(str(path))
    add("lab")
    if released:
        as_released("store")
        for shard in Path("store").glob("*/c.*"):
            os.utime(shard, (1, 1))  # the clock may not tick before the edit
    before = everything("store")
    assert fingerprints.digest_samples(str(WRITERS[kind](1))) == samples
    add("lab")
    assert everything("store") != before
    _, mhi = motion.extract(path, SMALL)
    np.testing.assert_array_equal(motion.open_store("store").mhi("a"), mhi)


def test_an_edit_that_keeps_the_files_time_is_noticed_and_going_back_costs_nothing(capsys):
    path = write_raw(Path("lab/a.avi"), 0)
    status = path.stat()
    add("lab")
    before = everything("store")
    os.utime(write_raw(path, 1), ns=(status.st_atime_ns, status.st_mtime_ns))
    add("lab")
    assert everything("store") != before
    write_raw(path, 0)
    capsys.readouterr()
    add("lab")
    assert everything("store") == before
    assert "went through" not in capsys.readouterr().err


@pytest.mark.parametrize("together", [True, False])
def test_erasing_a_video_takes_its_copy_and_spares_one_that_only_ends_alike(together):
    write_raw(Path("lab/a.avi"), 0)
    if not together:
        add("lab")
    write_raw(Path("lab/copy.avi"), 0)
    write_raw(Path("lab/other.avi"), 1)
    add("lab")
    other = everything("store")["other"]
    run("erase", "store", "a")
    write_raw(Path("lab/later.avi"), 2)
    write_raw(Path("lab/renamed.avi"), 0)
    add("lab")
    after = everything("store")
    assert list(after) == ["later", "other"]
    assert after["other"] == other


@pytest.mark.parametrize("extracted_since", [False, True])
def test_a_released_store_that_gave_them_one_fingerprint_spares_it_too(
    monkeypatch, capsys, extracted_since
):
    for name, seed in {"a": 0, "copy": 0, "other": 1}.items():
        write_raw(Path(f"lab/{name}.avi"), seed)
    extract_as_released(monkeypatch)
    assert len(set(Inventory(Path("store")).current.values())) == 1
    other = everything("store")["other"]
    capsys.readouterr()
    if extracted_since:
        add("lab")
    run("erase", "store", "a")
    add("lab")
    assert everything("store") == {"other": other}
    assert "went through" not in capsys.readouterr().err


def test_a_released_store_is_not_extracted_again_when_compressed_videos_were_copied(capsys):
    noise = np.random.default_rng(0).integers(0, 255, (12, 120, 160, 3), np.uint8)
    assert write_video(Path("lab/a.mp4"), noise).stat().st_size > 2**17
    add("lab")
    as_released("store")
    os.utime("lab/a.mp4", (2e9, 2e9))
    capsys.readouterr()
    add("lab")
    assert "went through" not in capsys.readouterr().err


def test_planning_reads_no_video_whole_but_one_that_was_written_to(read_whole):
    for number in range(3):
        frames = sliding(20 + number, seed=number)
        write_video(Path(f"lab/{number}.avi"), frames, codec="rawvideo", pixels="bgr24")
    first = planned()
    add("lab")
    assert planned() == first
    Path("cache.json").unlink()
    assert planned() == first
    assert read_whole == []
    os.utime("lab/1.avi", (2e9, 2e9))
    assert planned() == first
    assert planned() == first
    assert read_whole == ["1"]
    assert planned(shutil.copytree("lab", "elsewhere")) == first


def test_a_users_own_file_is_known_by_every_byte():
    path = Path("features.bin")
    path.write_bytes(bytes(2**18))
    before = identity.cached_checksum(path, Path("cache.json"))
    path.write_bytes(bytes(2**17) + b"x" + bytes(2**17 - 1))
    os.utime(path, (1, 1))
    assert identity.cached_checksum(path, Path("cache.json")) != before
