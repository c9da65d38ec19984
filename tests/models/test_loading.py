"""The loader's crops and threads, and the bars of the jobs that go through clips."""

import re
import threading

import numpy as np
import pytest
import torch

from models.core.device import loader
from models.core.examples import Source
from models.core.settings import Augmentation, EvaluationSpec
from models.descriptors.footage import read
from models.descriptors.settings import Footage
from models.training import evaluate, loop
from models.training.augment import augmented, centred
from models.training.data import Batches, Clips, in_order
from motion import InputError
from motion.core import progress
from motion.core.job import Context
from motion.store import reader
from tests import runs
from tests.footage import FLOW, clip_of, sliding, write_video
from tests.models.test_training import EVERYTHING, ONE_LAYER, train
from tests.stores import files_of

NETWORK, CPU = runs.network_config(), torch.device("cpu")
BESIDE_A_GPU = Context(None, threads=3, gpus=1)


@pytest.fixture
def clips(tmp_path):
    return Clips(runs.source(tmp_path), NETWORK)


def loader_threads():
    return [thread for thread in threading.enumerate() if thread.name.startswith("loader")]


@pytest.mark.parametrize("single_frame", [False, True])
@pytest.mark.parametrize("random_crop", [False, True])
def test_cropping_in_the_loader_changes_no_input(clips, random_crop, single_frame):
    chances, inputs = Augmentation(**EVERYTHING, random_crop=random_crop), {}
    for early in (None, chances):
        batches = Batches([clips, clips], 6, 5, 1, single_frame, early)
        loaded = batches[2]
        loop._seed(batches.seed_of(2), CPU)
        sides = tuple(batch.stored["flow"].shape[-1] for batch in loaded)
        inputs[sides] = [augmented(x.stored, NETWORK, chances, torch.eye(6)) for x in loaded]
    torch.testing.assert_close(inputs[24, 32], inputs[32, 32], atol=0, rtol=0)


def test_test_clips_are_loaded_as_their_centres(clips):
    (first, last), whole = in_order(clips, CPU, BESIDE_A_GPU), clips.load([16, 17])
    assert first["mhi"].shape == (16, 4, 1, 36, 36)
    assert torch.equal(last["flow"], whole["flow"][..., 4:28, 4:28])
    torch.testing.assert_close(centred(last, NETWORK), centred(whole, NETWORK), atol=0, rtol=0)


def test_a_flip_of_8_bits_is_that_of_the_floats_and_leaves_the_batch_alone(clips):
    stored = clips.load([0, 1])
    inputs, _ = augmented(stored, NETWORK, Augmentation(flip=1, random_crop=False))
    for kind, plain in centred(stored, NETWORK).items():
        assert torch.equal(inputs[kind], NETWORK.streams[kind].mirror(plain))


def test_threads_load_the_same_batches_in_order(clips):
    batches = Batches([clips], 4, 0, augmentation=Augmentation())
    loaded = list(loader(batches, range(3, 12), BESIDE_A_GPU))
    torch.testing.assert_close(loaded, [batches[step] for step in range(3, 12)], atol=0, rtol=0)


def test_threads_share_a_store_on_the_web(clips, tmp_path):
    with files_of(tmp_path) as address:
        stores = dict.fromkeys(NETWORK.streams, address)
        listed = runs.listing(Source(stores=stores, listing=tmp_path / "x"), clips.examples)
        loaded = list(loader(Batches([Clips(listed, NETWORK)], 4, 0), range(4), BESIDE_A_GPU))
    torch.testing.assert_close(loaded, [Batches([clips], 4, 0)[n] for n in range(4)])


def test_each_thread_keeps_one_batch_ahead_and_all_end_on_an_interrupt():
    begun, third = [], threading.Event()

    class Counted:
        def __getitem__(self, step):
            begun.append(step)
            if step == 2:
                third.set()

    def interrupt():
        for _ in loader(Counted(), range(1000), BESIDE_A_GPU):
            assert third.wait(30)
            assert loader_threads()
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupt()
    assert (max(begun), loader_threads()) == (2, [])


def test_a_damaged_clip_is_an_error_that_ends_the_threads(clips, tmp_path):
    (shard,) = (tmp_path / FLOW.name).glob("c.*")
    data = bytearray(shard.read_bytes())
    data[len(data) // 2] ^= 1
    shard.write_bytes(data)
    with pytest.raises(InputError, match="is damaged"):
        list(loader(Batches([clips], 6, 0, augmentation=Augmentation()), range(3), BESIDE_A_GPU))
    assert not loader_threads()


def test_a_read_outlives_another_threads_reopening_of_the_stream(tmp_path, monkeypatch):
    runs.source(tmp_path, 1)
    expected, stream = (reader.StreamReader(tmp_path, FLOW) for _ in range(2))
    expected, name = expected.read("c0"), reader.shard_name

    def emptied_meanwhile(*arguments):
        (tmp_path / FLOW.name / reader.MANIFEST).write_text(reader.Manifest().model_dump_json())
        stream._open()
        return name(*arguments)

    monkeypatch.setattr(reader, "shard_name", emptied_meanwhile)
    np.testing.assert_array_equal(stream.read("c0"), expected)


@pytest.fixture
def finished_bars(monkeypatch, capsys):
    """Make every job a long one. Return a function that lists the bars' last counts."""
    monkeypatch.setattr(progress, "LOG_PAUSE", 0)
    return lambda: re.findall(r"(\d+/\d+) \[[^\r\n]*\n", capsys.readouterr().err)


def test_training_shows_each_epochs_steps_and_evaluation_its_clips(tmp_path, finished_bars):
    spec = runs.spec("attack", tmp_path, **ONE_LAYER)
    train("attack", spec, tmp_path)
    assert finished_bars() == ["3/3", "3/3", "18/18"]  # the last scores the training clips
    test = EvaluationSpec(model=tmp_path / "model", source=spec.source, seed=0)
    evaluate.main(test, Context(tmp_path / "scores"))
    assert finished_bars()[-1] == "18/18"


def test_jobs_that_describe_clips_show_them_stored_or_decoded(tmp_path, finished_bars):
    video = clip_of(write_video(tmp_path / "a.mp4", sliding()))
    for footage in ({"source": runs.source(tmp_path / "store", 3)}, {"clips": [video]}):
        list(read(Footage(stream=FLOW, **footage), {}))
    assert finished_bars() == ["3/3", "1/1"]
