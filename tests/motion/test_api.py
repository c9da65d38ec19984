"""The public Python names, and the page that documents them."""

import io
import os
import pickle
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

import motion
from motion import InputError
from motion.cli import main
from motion.core.clips import Clip
from motion.store.format.tables import side_table
from motion.store.writing.publish import publish_table
from tests.footage import SMALL, saved, sliding, write_video
from tests.projects import write_lab, write_yaml
from tests.saved import recording, small_model, write_model
from tests.saved_timeline import FPS, room, write_timeline_model
from tests.servers import Camera
from workflow.jobs.environment import PROJECT

CHECKS_BEFORE_THE_LAST_EXAMPLE = """
import sys
assert label == "left"
assert actions == ["right"]
assert event.label == "down"
assert (alert.label, alert.lasted) == ("floor", 10)
assert "torch" not in sys.modules
import torch
torch.manual_seed(0)
"""


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.chdir(write_lab(tmp_path))
    write_yaml(tmp_path / "small.yaml", SMALL)
    main(["extract", "data/lab/clips.csv", "lab.zarr", "--recipe", "small.yaml", "--workers", "1"])
    return tmp_path


def test_the_docs_show_every_public_name():
    page = (PROJECT / "docs/reference/python.md").read_text()
    assert [name for name in motion.__all__ if f"motion.{name}" not in page] == []


@pytest.mark.slow
def test_the_docs_examples_run_and_only_the_last_imports_torch(lab):
    write_model(lab / "out/model")
    write_video(lab / "clip.mp4", recording("left 1.2"))
    write_video(lab / "recording.mp4", recording("still 2, right 1.2, still 2", fps=25), fps=25)
    write_timeline_model(lab / "ward/model")
    write_video(lab / "night.mp4", room("still 2, walk 6, fall 2, floor 14"), fps=FPS)
    page = (PROJECT / "docs/reference/python.md").read_text()
    *light, last = re.findall(r"```python\n(.*?)```", page, re.S)
    code = "\n".join([*light, CHECKS_BEFORE_THE_LAST_EXAMPLE, last])
    with Camera((recording("still 1, down 1.2, still 9"), True), speed=20) as camera:
        code = code.replace("rtsp://127.0.0.1:8554/door", camera.address)
        ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    assert ended.stdout.endswith("top-1: 100%\n")


def test_extract_gives_what_a_store_does_from_a_path_or_a_file(lab):
    store = motion.open_store("lab.zarr")
    path = lab / "data/lab/left0.mp4"
    for given in (path, str(path), io.BytesIO(path.read_bytes())):
        flow, mhi = motion.extract(given, recipe=SMALL)
        np.testing.assert_array_equal(flow, store.flow("left0"))
        np.testing.assert_array_equal(mhi, store.mhi("left0"))


def test_extract_gives_frames_what_it_gives_their_file(tmp_path):
    def in_one_buffer(frames):
        buffer = np.empty_like(frames[0])
        for frame in frames:
            buffer[:] = frame
            yield buffer

    frames = sliding()
    at_half_rate = SMALL | {"fps": 5}
    wanted, _ = motion.extract(saved(tmp_path / "a.npy", frames), at_half_rate, fps=10)
    assert np.median(wanted[:, 0]) == pytest.approx(2 * 32 / 48, abs=0.15)
    for given in (frames, list(frames), in_one_buffer(frames)):
        flow, _ = motion.extract(given, at_half_rate, fps=10)
        np.testing.assert_array_equal(flow, wanted)


def test_extract_reads_an_images_colours_through_its_palette():
    indexed = [Image.fromarray(frame).quantize() for frame in sliding()]
    flow, _ = motion.extract(indexed, SMALL)
    wanted, _ = motion.extract([np.asarray(image.convert("RGB")) for image in indexed], SMALL)
    np.testing.assert_array_equal(flow, wanted)


def test_extract_gives_none_for_a_stream_that_is_left_out():
    _, mhi = motion.extract(sliding(), SMALL | {"mhi": None})
    assert mhi is None


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (sliding()[0], r"frames: frame 0 is uint8 \[64, 3\], and no picture"),
        (sliding()[:1], "frames: it has 1 frame, and motion needs two"),
        (["a.mp4", "b.mp4"], "each path as an argument"),
        (sliding() / 255, "is float64 .* must be uint8"),
        (3, "no path, binary file or frames"),
        (io.StringIO("text"), "binary mode"),
        (io.BytesIO(b"no video" * 99), "pipe: no video arrived"),
        ("absent.mp4", "absent.mp4 does not exist"),
        ("rtsp://ann:secret@127.0.0.1:9/a", r"^rtsp://127.0.0.1:9 is no file.*--camera"),
        (os.devnull, "is no file"),
    ],
)
def test_what_is_no_clip_is_named(tmp_path, given, message):
    with pytest.raises(InputError, match=message):
        small_model(tmp_path).predict(given)


def test_a_frozen_picture_gets_a_warning_and_motion_none(tmp_path, recwarn):
    model = small_model(tmp_path)
    scores = model.predict(recording("left 1.2"))
    assert next(iter(scores)) == "left"
    assert sum(scores.values()) == pytest.approx(1)
    assert not recwarn.list
    noise = np.random.default_rng(0).normal(0, 3, (12, 48, 64, 1))
    with pytest.warns(UserWarning, match="nothing moves in frames"):
        model.predict((recording("still 1.2") + noise).astype(np.uint8))


def test_threads_that_share_a_model_get_the_scores_of_one(tmp_path):
    model = small_model(tmp_path)
    clips = [sliding(dx=n % 3 + 6, height=240, width=320, seed=n) for n in range(12)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(model.predict, clips))
    assert together == [pytest.approx(model.predict(clip), abs=1e-5) for clip in clips]


def test_a_store_gives_the_labels_of_its_readable_clips(lab):
    (lab / "data/lab/down0.mp4").write_bytes(b"")
    options = ["--recipe", "small.yaml", "--workers", "1", "--max-failed", "1"]
    shutil.rmtree("lab.zarr")
    main(["extract", "data/lab/clips.csv", "lab.zarr", *options])
    store = motion.open_store("lab.zarr")
    assert [clip.id for clip in store.clips()] == store.ids
    assert store.clips()[0] == ("down1", "down", ("train",), {"person": "p1", "tall": "1"})
    test = pickle.loads(pickle.dumps(store.dataset("test")))
    assert [item["id"] for item in test] == ["down3", "left3", "right3"]
    assert [test.classes[item["label"]] for item in test] == ["down", "left", "right"]
    np.testing.assert_array_equal(test[-1]["mhi"], store.mhi("right3"))
    assert len(store.dataset()) == 11
    assert len(store.dataset("train")) == 8
    with pytest.raises(InputError, match=r"no trian clips. Did you mean 'train'"):
        store.dataset("trian")
    with pytest.raises(InputError, match="no number 0"):
        store.dataset("train", number=0)

    other = [Clip("left1", "x", ("train", "test")), Clip("left2", "", ("test", "train"))]
    publish_table(lab / "lab.zarr", "other", side_table(["", "x"], other))
    with pytest.raises(InputError, match=r"several views. Name one: clips, other"):
        store.clips()
    assert [item["label"] for item in store.dataset(view="other")] == [0, -1]
    assert [item["id"] for item in store.dataset("test", view="other", number=2)] == ["left1"]
