"""A recipe chooses its flow method, and a new one takes one file."""

import cv2
import numpy as np
import pytest

import motion
from motion.cli import main
from motion.kernels import farneback
from motion.streams.flow_methods.base import flow_methods
from motion.streams.recipe import load_recipe, override_recipe
from tests.footage import sliding, write_video
from tests.plugins import new_file
from tests.projects import write_yaml

SMALL = {"frames": 3, "size": 64, "limit": 8}
CONSTANT_FLOW = """
import numpy as np

from motion.streams.flow_methods.base import FlowMethod


class ConstantFlow(FlowMethod):
    name = "constant"

    def between(self, before, after, pairs):
        return np.full((len(pairs), 2, *before.shape[1:]), 2, np.float32)
"""


def recipe_with(method):
    return {"flow": SMALL | {"method": method}, "mhi": {"frames": 3, "size": 64}}


def extract_store(folder, method, *options):
    """Return the store of one video that slides 2 pixels a frame to the right."""
    write_video(folder / "videos/slide/a.mp4", sliding(4, 64, 64, dx=2))
    write_yaml(folder / "recipe.yaml", recipe_with(method))
    paths = [str(folder / "videos"), str(folder / "store")]
    main(["extract", *paths, "--recipe", str(folder / "recipe.yaml"), "--workers", "1", *options])
    return motion.open_store(folder / "store")


def test_dis_is_opencvs_to_half_a_stored_step():
    frames = sliding(4, 64, 64, dx=2, dy=-1, channels=1)
    flow, _ = motion.extract(frames, recipe_with("dis"), fps=25)
    search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    for number, field in enumerate(flow):
        expected = search.calc(frames[number], frames[number + 1], None).transpose(2, 0, 1)
        np.testing.assert_allclose(field, expected.clip(-8, 8), atol=0.51 * 8 / 127)


@pytest.mark.parametrize("backend", ["numba", pytest.param("torch", marks=pytest.mark.slow)])
def test_a_store_of_dis_flow_is_what_memory_gives_on_any_back_end(tmp_path, capsys, backend):
    store = extract_store(tmp_path, "dis", "--backend", backend)
    flow, mhi = motion.extract(tmp_path / "videos/slide/a.mp4", recipe_with("dis"))
    (clip,) = store.ids
    np.testing.assert_array_equal(store.flow(clip), flow)
    np.testing.assert_array_equal(store.mhi(clip), mhi)
    assert np.median(flow[:, 0]) == pytest.approx(2, abs=0.1)
    assert "dis flow on the CPU" in capsys.readouterr().err


def test_a_method_names_its_own_flow_and_leaves_the_mhi_alone():
    plain = load_recipe(recipe_with("farneback")).streams()
    other = load_recipe(recipe_with("dis")).streams()
    assert other["flow"].name != plain["flow"].name
    assert other["mhi"].name == plain["mhi"].name


def test_a_wrong_method_is_named():
    message = "flow.method: Input should be 'dis' or 'farneback', not 'raft'"
    with pytest.raises(motion.InputError, match=message):
        load_recipe({"flow": {"method": "raft"}})


def test_another_method_can_be_laid_over_any_preset_and_records_none_of_farnebacks():
    dis = {"flow": {"method": "dis"}}
    over_fast = override_recipe(load_recipe("fast"), dis).streams()["flow"]
    over_default = override_recipe(load_recipe("default"), dis).streams()["flow"]
    assert over_fast.name == over_default.name
    assert "farneback" not in over_fast.model_dump_json()


def test_the_back_end_reaches_extraction_in_memory(monkeypatch):
    frames = sliding(4, 64, 64, dx=2)
    expected, _ = motion.extract(frames, recipe_with("farneback"), fps=25)
    monkeypatch.delattr(farneback, "flow")
    flow, _ = motion.extract(frames, recipe_with("farneback"), fps=25, backend="opencv")
    np.testing.assert_allclose(flow, expected, atol=1.01 * 8 / 127)


def test_a_new_flow_method_takes_one_file(tmp_path):
    with new_file("motion.streams.flow_methods", tmp_path / "new", CONSTANT_FLOW, flow_methods):
        store = extract_store(tmp_path, "constant")
        np.testing.assert_allclose(store.flow(store.ids[0]), 2, atol=0.5 * 8 / 127)
    with pytest.raises(motion.InputError, match="does not know: 'method: constant'"):
        motion.open_store(tmp_path / "store")
