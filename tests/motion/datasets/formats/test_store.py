"""A ready store in place of a dataset's videos."""

from motion.datasets.benchmarks.catalogue import Benchmarks
from motion.datasets.formats.store import ReadyStore
from motion.datasets.settings import DataConfig
from tests.motion.datasets.helpers import write


def located(data_root, store):
    config = DataConfig(data_root=data_root, datasets={"lab": {"store": str(store)}}, benchmarks={})
    return Benchmarks(config, 0, data_root / "cache").located("lab").clips


def test_with_no_lists_a_store_gives_its_own_table(store, tmp_path):
    assert ReadyStore.recognises(store)
    assert not ReadyStore.recognises(tmp_path / "videos")
    clips = located(tmp_path, store)
    assert [clip.id for clip in clips] == ["ann/a", "ann/b@0-0.6", "ann/b@0.6-1.2", "bob/c"]
    assert [clip.label for clip in clips] == ["walk", "run", "walk", "run"]
    assert {clip.path for clip in clips} == {str(store)}
    assert all(clip.fingerprint for clip in clips)


def test_lists_beside_a_store_say_what_its_clips_are(store, tmp_path):
    write(tmp_path / "lab", {"clips.csv": "path,label\nBob/C.mp4,hop\n"})
    (clip,) = located(tmp_path, store)
    assert clip.id == "bob/c"
    assert clip.label == "hop"
    assert clip.path == str(store)
