"""Which clips a batch has, how they are cropped, and the threads that load them."""

import re
import threading

import numpy as np
import pytest
import torch

from models.core.examples import Example
from models.features.reading import read_stream
from models.features.settings import StreamSource
from models.networks.inputs import evaluation_inputs
from models.training.augment import augment, augment_labelled
from models.training.batches import Batches, evaluation_batches
from models.training.clips import StoredClips
from models.training.prefetch import prefetch
from models.training.settings import Augmentation
from motion import InputError
from motion.core import progress
from motion.core.clips import Clip
from motion.core.job import Context
from motion.store.writing.sealing import seal
from tests import runs
from tests.footage import FLOW, clip_of, sliding, write_video
from tests.stores import files_of
from tests.training import ALL_AUGMENTATIONS

NETWORK = runs.network_config()
BESIDE_A_GPU = Context(None, threads=3, gpus=1)


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    return StoredClips(runs.source(tmp_path_factory.mktemp("store")), NETWORK)


def assert_equal(found, expected):
    torch.testing.assert_close(found, expected, atol=0, rtol=0)


def loader_threads():
    return [thread for thread in threading.enumerate() if thread.name.startswith("loader")]


def test_each_pass_draws_every_clip_once_in_an_order_set_by_the_seed(clips):
    ten = clips.sample(10, seed=0)

    def two_passes(seed):
        batches = Batches([ten], size=4, seed=seed)
        return torch.cat([batches.load(step)[0].indices for step in range(5)]).tolist()

    order = two_passes(seed=0)
    assert sorted(order[:10]) == list(range(10))
    assert sorted(order[10:]) == list(range(10))
    assert order[:10] != order[10:]
    assert two_passes(seed=0) == order
    assert two_passes(seed=1) != order
    assert Batches([ten], size=4, seed=0, draws=4).steps_per_epoch == 10


def test_an_attacker_gets_one_frame_from_the_same_moment_of_each_stream(clips):
    whole = clips.load([2])
    single = clips.load([2], moments=np.array([[0.6]]))
    assert torch.equal(single["flow"], whole["flow"][:, 3:4])
    assert torch.equal(single["mhi"], whole["mhi"][:, 2:3])


def test_a_skipped_clip_is_left_out_and_one_that_is_just_absent_is_an_error(tmp_path):
    source = runs.source(tmp_path, 3)
    seal(tmp_path, FLOW, [Clip("c1", fingerprint="new")], others={"c0", "c2"})
    assert [example.id for example in StoredClips(source, NETWORK).examples] == ["c0", "c2"]
    with pytest.raises(InputError, match="has no clip 'stranger'"):
        StoredClips(runs.listing(source, [Example("stranger", "")]), NETWORK).load([0])


@pytest.mark.parametrize("single_frame", [False, True])
@pytest.mark.parametrize("random_crop", [False, True])
def test_cropping_in_the_loader_changes_no_input(clips, random_crop, single_frame):
    augmentation = Augmentation(**ALL_AUGMENTATIONS, random_crop=random_crop)

    def load_and_augment(**early_crop):
        batches = Batches([clips, clips], size=6, seed=5, single_frame=single_frame, **early_crop)
        first, second = batches.load(2)
        torch.manual_seed(batches.step_seed(2))
        inputs = [
            augment_labelled(first.stored, NETWORK, augmentation, torch.eye(6), torch.arange(6)),
            augment(second.stored, NETWORK, augmentation),
        ]
        return inputs, [batch.stored["flow"].shape[-1] for batch in (first, second)]

    late_inputs, late_widths = load_and_augment()
    early_inputs, early_widths = load_and_augment(augmentation=augmentation)
    assert late_widths == [32, 32]
    assert early_widths == [24, 32]
    assert_equal(early_inputs, late_inputs)


def test_test_clips_are_loaded_as_their_centres(clips):
    first, last = evaluation_batches(clips, torch.device("cpu"), BESIDE_A_GPU)
    whole = clips.load([16, 17])
    assert first["mhi"].shape == (16, 4, 1, 36, 36)
    assert torch.equal(last["flow"], whole["flow"][..., 4:28, 4:28])
    assert_equal(evaluation_inputs(last, NETWORK), evaluation_inputs(whole, NETWORK))


def test_a_flip_of_8_bits_is_that_of_the_floats_and_leaves_the_batch_alone(clips):
    stored = clips.load([0, 1])
    flipped = augment(stored, NETWORK, Augmentation(flip=1, random_crop=False))
    for kind, plain in evaluation_inputs(stored, NETWORK).items():
        assert torch.equal(flipped[kind], NETWORK.streams[kind].mirror(plain))


def test_threads_load_the_same_batches_in_order(clips):
    batches = Batches([clips], size=4, seed=0, augmentation=Augmentation())
    loaded = list(prefetch(batches.load, range(3, 12), BESIDE_A_GPU))
    assert_equal(loaded, [batches.load(step) for step in range(3, 12)])


def test_threads_share_a_store_on_the_web(tmp_path):
    source = runs.source(tmp_path, 8)
    local = Batches([StoredClips(source, NETWORK)], size=2, seed=0)
    with files_of(tmp_path) as address:
        served = runs.changed(source, stores=dict.fromkeys(NETWORK.streams, address))
        remote = Batches([StoredClips(served, NETWORK)], size=2, seed=0)
        loaded = list(prefetch(remote.load, range(4), BESIDE_A_GPU))
    assert_equal(loaded, [local.load(step) for step in range(4)])


def test_each_thread_keeps_one_batch_ahead_and_all_end_on_an_interrupt():
    begun = []
    third_begun = threading.Event()

    def load(step):
        begun.append(step)
        if step == 2:
            third_begun.set()

    def interrupt():
        for _ in prefetch(load, range(1000), BESIDE_A_GPU):
            assert third_begun.wait(30)
            assert loader_threads()
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupt()
    assert max(begun) == 2
    assert not loader_threads()


def test_a_damaged_clip_is_an_error_that_ends_the_threads(tmp_path):
    clips = StoredClips(runs.source(tmp_path), NETWORK)
    (shard,) = (tmp_path / FLOW.name).glob("c.*")
    data = bytearray(shard.read_bytes())
    data[len(data) // 2] ^= 1
    shard.write_bytes(data)
    batches = Batches([clips], size=6, seed=0, augmentation=Augmentation())
    with pytest.raises(InputError, match="is damaged"):
        list(prefetch(batches.load, range(3), BESIDE_A_GPU))
    assert not loader_threads()


def test_jobs_that_describe_clips_show_them_stored_or_decoded(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(progress, "LOG_PAUSE", 0)  # so that even a short job shows its bars
    video = clip_of(write_video(tmp_path / "a.mp4", sliding()))
    list(read_stream(StreamSource(stream=FLOW, source=runs.source(tmp_path / "store", 3)), {}))
    list(read_stream(StreamSource(stream=FLOW, clips=[video]), {}))
    assert re.findall(r"(\d+/\d+) \[[^\r\n]*\n", capsys.readouterr().err) == ["3/3", "1/1"]
