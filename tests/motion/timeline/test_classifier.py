"""A classifier's file."""

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from motion.core.errors import InputError
from motion.predict.saved.settings import WEIGHTS
from motion.predict.saved.timeline import TimelineConfig, TimelineModel
from tests.stage import CLASSES, SETTINGS, plain_classifier


@pytest.fixture
def weights(tmp_path):
    config = TimelineConfig(steps=SETTINGS, classes=CLASSES)
    TimelineModel(config, plain_classifier()).save(tmp_path)
    return tmp_path / WEIGHTS


def test_a_classifier_is_read_as_it_was_written(weights):
    np.testing.assert_equal(TimelineModel.load(weights.parent).classifier, plain_classifier())


@pytest.mark.parametrize("share", [0, 0.01, 0.9])
def test_a_file_that_was_cut_short_is_refused(weights, share):
    data = weights.read_bytes()
    weights.write_bytes(data[: int(share * len(data))])
    with pytest.raises(InputError, match="is damaged"):
        TimelineModel.load(weights.parent)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("entry", None),
        ("lasting", None),
        ("entry", lambda array: array[:, 1:]),
        ("layers", lambda array: array[1:]),
        ("head", lambda array: array * np.nan),
        ("shares", np.zeros_like),
        ("mean_steps", np.negative),
        ("successors", np.zeros_like),
    ],
)
def test_arrays_that_are_no_models_are_refused(weights, name, damage):
    arrays = load_file(weights)
    array = arrays.pop(name)
    save_file(arrays | ({name: damage(array).copy()} if damage else {}), weights)
    with pytest.raises(InputError, match="is damaged"):
        TimelineModel.load(weights.parent)
