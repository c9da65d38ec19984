"""STPrivacy's and PA-HMDB51's labels."""

import os
import pickle
from collections import Counter

import numpy as np
import pytest

from motion import InputError
from motion.core.clips import part
from motion.datasets.benchmarks.catalogue import Benchmarks
from motion.datasets.names import match
from motion.datasets.privacy_labels import PaHmdb51, STPrivacy
from motion.datasets.read import read_path
from motion.datasets.settings import DataConfig
from tests.motion.datasets.helpers import shipped, write
from tests.motion.datasets.samples import FLIP, HMDB_LISTS


def test_stprivacy_is_read_in_its_order_of_attributes(tmp_path):
    (tmp_path / "p").write_bytes(pickle.dumps({"A/b.mp4": np.array([[1, 0, 0, 1, 1]])}, protocol=4))
    assert STPrivacy().read(tmp_path / "p") == {
        "A/b": {"face": "1", "skin_color": "0", "gender": "0", "nudity": "1", "relationship": "1"}
    }


def test_a_pickle_cannot_run_code(tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    (tmp_path / "p").write_bytes(pickle.dumps({"a": MakesAFolder()}))
    with pytest.raises(InputError, match=r"asks to run \w+\.mkdir"):
        STPrivacy().read(tmp_path / "p")
    assert not (tmp_path / "ran").exists()


def test_a_pa_hmdb51_value_is_the_one_that_covers_most_frames(tmp_path):
    video = {
        "face": [[0, 0, 2], [1, 1, 2], [2, 2, 2], [3, 4, 1]],  # ranges are inclusive
        "nudity": [[0, 1, 2], [2, 3, 1]],  # a tie goes to the lower
        "gender": [[0, 9, [1, 2]]],
        "skin_color": [[0, 9, [1, 3]]],
        "relationship": [[0, 9, 0]],
    }
    assert PaHmdb51().read(write(tmp_path, {"walk.json": {"a.avi": video}})) == {
        "a": {"face": "2", "nudity": "1", "gender": "3", "skin_color": "4", "relationship": "0"}
    }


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
    config = DataConfig(
        data_root=tmp_path,
        datasets={"hmdb51": {"format": "hmdb51"}},
        benchmarks={"private": {"dataset": "hmdb51", "annotations": annotations}},
    )
    assert Benchmarks(config, 0, tmp_path).listed("private").attributes()["face"] == ["1"]


@pytest.mark.parametrize("dataset", ["ucf101", "hmdb51"])
def test_stprivacy_labels_every_official_clip(real_data, dataset):
    ids = [clip.id for clip in read_path(real_data / dataset).clips]
    labels = STPrivacy().read(real_data / f"stprivacy/{dataset}_privacy_attribute_label.pickle")
    assert len(match(ids, labels)) == len(ids)


def test_pa_hmdb51_has_its_published_counts(real_data):
    table = shipped(real_data).listed("pa_hmdb51")
    assert len(table.clips) == 515
    genders = Counter(clip.attributes["gender"] for clip in table.clips)
    assert genders == {"0": 10, "1": 333, "2": 144, "3": 28}
    # These are the training clips that were cut from a test clip's film.
    n_unused = [len(part(table.clips, split, "unused")) for split in (1, 2, 3)]
    assert min(n_unused) == 5
    assert max(n_unused) == 11
