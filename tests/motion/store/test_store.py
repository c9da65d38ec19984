"""Write clips into a store, seal it, and read them back."""

import json
import re
import shutil
import threading
from pathlib import Path

import numpy as np
import pytest
import zarr

import motion
from motion import InputError
from motion.store.format.manifest import Manifest
from motion.store.reading import stream as stream_module
from motion.store.reading.stream import StreamReader
from motion.store.writing.sealing import seal
from motion.store.writing.writer import StreamWriter
from tests.footage import FLOW, MHI, RGB, SMALL
from tests.stores import (
    append,
    fill,
    flow_shards,
    noise,
    numbered_clips,
)

DOCS = Path(__file__).parents[3] / "docs/reference"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return fill(tmp_path_factory.mktemp("original") / "store", numbered_clips(range(130)))


@pytest.fixture
def store(original, tmp_path):
    """A store whose streams have a full shard, and one of two clips."""
    return shutil.copytree(original, tmp_path / "store")


def test_flow_is_read_in_pixels_and_history_from_0_to_1(store):
    opened = motion.open_store(store)
    (clip,) = numbered_clips([129])
    assert len(opened.ids) == 130
    assert opened.ids[-1] == clip.id
    assert opened.skipped == {}
    assert opened.flow(clip.id).dtype == opened.mhi(clip.id).dtype == np.float32
    np.testing.assert_allclose(opened.flow(clip.id), noise(clip, FLOW) * (20 / 127), rtol=1e-6)
    np.testing.assert_allclose(opened.mhi(clip.id), noise(clip, MHI) / 5, rtol=1e-6)


def test_plain_zarr_reads_every_clip(store):
    array = zarr.open_group(store, mode="r")[MHI.name]
    rows = json.loads((store / MHI.name / "manifest.json").read_text())["rows"]
    assert array.shards[0] == 128
    assert array.chunks[0] == 1
    assert len(flow_shards(store)) == 2
    for clip in numbered_clips(range(130)):
        np.testing.assert_array_equal(array[rows[clip.id]], noise(clip, MHI))


def test_the_lines_in_the_docs_read_a_clip(store):
    page = (DOCS / "store-format.md").read_text()
    (lines,) = re.findall(r"```python\n(import json.*?)```", page, re.S)
    names = {"path": store, "clip_id": "class/129"}
    exec(lines, names)
    np.testing.assert_allclose(names["flow"], motion.open_store(store).flow("class/129"), rtol=1e-6)


def test_new_and_replaced_clips_append_and_no_shard_changes(store):
    before = flow_shards(store)
    clips = [*numbered_clips(range(2, 131)), *numbered_clips([1], "b")]
    fill(store, clips)
    after = flow_shards(store)
    assert len(after) == 3
    assert before.items() <= after.items()
    reader = StreamReader(store, FLOW)
    assert "class/000" not in reader.rows
    for clip in clips:
        np.testing.assert_array_equal(reader.read(clip.id), noise(clip, FLOW))


def test_going_back_to_an_earlier_set_of_clips_costs_nothing(store):
    fill(store, numbered_clips([0], "b"))
    before = flow_shards(store)
    assert len(motion.open_store(fill(store, numbered_clips(range(130)))).ids) == 130
    assert flow_shards(store) == before


def test_a_seal_leaves_the_clips_of_other_views(store):
    seal(store, FLOW, numbered_clips([0]), others={"class/007"})
    assert list(StreamReader(store, FLOW).rows) == ["class/000", "class/007"]


def test_writers_at_once_lose_nothing(tmp_path):
    groups = [numbered_clips(range(start, start + 140)) for start in (0, 100, 300, 500)]
    threads = [threading.Thread(target=append, args=(tmp_path, group, MHI)) for group in groups]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    all_clips = [clip for group in groups for clip in group]
    seal(tmp_path, MHI, all_clips)
    reader = StreamReader(tmp_path, MHI)
    for clip in all_clips:
        np.testing.assert_array_equal(reader.read(clip.id), noise(clip, MHI))


def test_a_missing_shard_is_an_error_and_only_its_clips_are_extracted_again(store):
    (store / FLOW.name / "c.1.0.0.0.0").unlink()
    with pytest.raises(InputError, match=r"c\.1\.0\.0\.0\.0 is missing"):
        motion.open_store(store).flow("class/129")
    with StreamWriter(store, FLOW) as writer:
        assert list(filter(writer.lacks, numbered_clips(range(130)))) == numbered_clips([128, 129])
    assert motion.open_store(fill(store, numbered_clips(range(130)))).flow("class/129").any()


@pytest.mark.parametrize(
    "harm",
    [
        lambda data: data[:-9],
        lambda data: data[:99] + bytes([data[99] ^ 1]) + data[100:],
        lambda data: bytes(len(data)),
        lambda data: b"",
    ],
    ids=["cut", "flipped", "zeroed", "empty"],
)
def test_a_damaged_shard_is_an_error(store, harm):
    path = store / FLOW.name / "c.1.0.0.0.0"
    path.write_bytes(harm(path.read_bytes()))
    with pytest.raises(InputError, match="damaged"):
        motion.open_store(store).flow("class/128")


def test_an_unsealed_store_is_an_error(tmp_path):
    append(tmp_path, numbered_clips([0]), FLOW)
    with pytest.raises(InputError, match="not sealed"):
        motion.open_store(tmp_path)
    with pytest.raises(InputError, match="lacks class/001"):
        seal(tmp_path, FLOW, numbered_clips([0, 1]))


def test_a_read_outlives_another_threads_loading_of_a_newer_manifest(store, monkeypatch):
    reader = StreamReader(store, FLOW)
    shard_file = stream_module.shard_file

    def emptied_meanwhile(*arguments):
        (store / FLOW.name / "manifest.json").write_text(Manifest().model_dump_json())
        reader._load_manifest()
        return shard_file(*arguments)

    monkeypatch.setattr(stream_module, "shard_file", emptied_meanwhile)
    (clip,) = numbered_clips([0])
    np.testing.assert_array_equal(reader.read(clip.id), noise(clip, FLOW))


def test_an_unknown_clip_is_a_key_error(store):
    with pytest.raises(KeyError, match="has no clip 'nobody'"):
        motion.open_store(store).flow("nobody")


def test_a_new_delta_adds_an_array_and_the_recipe_picks_between_them(store):
    def with_delta(delta):
        return SMALL | {"mhi": SMALL["mhi"] | {"delta": delta}}

    other = MHI.model_copy(update={"delta": 20})
    fill(store, numbered_clips([0]), [other])
    with pytest.raises(InputError, match="several recipes"):
        motion.open_store(store)
    assert len(motion.open_store(store, recipe=SMALL).ids) == 130
    assert motion.open_store(store, recipe=with_delta(20)).ids == ["class/000"]
    with pytest.raises(InputError, match="delta is 15, not 3 or its delta is 20, not 3"):
        motion.open_store(store, recipe=with_delta(3))


def test_a_store_opens_after_it_is_moved_without_its_work_folder(store, tmp_path):
    shutil.rmtree(store / ".work")
    moved = store.rename(tmp_path / "another lab [1]")
    assert motion.open_store(str(moved)).flow("class/000").any()


def test_rgb_never_enters_a_motion_store(store, tmp_path):
    with pytest.raises(InputError, match="never mixed"):
        StreamWriter(store, RGB)
    with pytest.raises(InputError, match="cache of RGB frames"):
        motion.open_store(fill(tmp_path / "frames", numbered_clips([0]), [RGB]))


def test_a_folder_of_other_things_is_not_made_a_store(tmp_path):
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(InputError, match="not a motion store"):
        StreamWriter(tmp_path, FLOW)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


def test_a_newer_format_is_refused(store):
    root = store / "zarr.json"
    root.write_text(root.read_text().replace('"format": 1', '"format": 2'))
    with pytest.raises(InputError, match=r"format 2.*Upgrade"):
        motion.open_store(store)
