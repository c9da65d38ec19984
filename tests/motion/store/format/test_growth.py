"""Stores and models can gain settings and kinds."""

import json
import shutil
import sys

import pytest

import motion
from models.networks.settings import NetworkConfig
from motion.streams import kinds as streams
from tests.footage import SMALL, write_video
from tests.projects import edit, run, write_yaml
from tests.runs import network_config
from tests.stores import extract
from workflow.jobs.environment import PROJECT

# As commit 4a15292 names them.
RELEASED = {
    "default": ["flow-45ad6ac3bac5", "mhi-90eb2bd49b0b"],
    "paper": ["flow-1c3732b3975d", "mhi-a4d823051008"],
    "demo": ["flow-10518f62f0e2", "mhi-0674c8f1cdf5"],
}
NAMES = """
import json, sys
from motion.streams.recipe import load_legacy_recipe
recipes = json.loads(sys.argv[1])
print(json.dumps([[s.name for s in load_legacy_recipe(r).streams().values()] for r in recipes]))
"""
REWRITE_MODEL = """
import sys
from models.networks.settings import NetworkConfig
print(NetworkConfig.model_validate_json(sys.argv[1]).model_dump_json())
"""


def add_field(path, field, before):
    edit(path, f"    {before}", f"    {field}\n    {before}")


@pytest.fixture(scope="module")
def later(tmp_path_factory):
    """A copy of the code with two more recipe fields: one of both streams, and one of flow."""
    folder = tmp_path_factory.mktemp("later")
    for package in ("motion", "models"):
        shutil.copytree(PROJECT / package, folder / package)
    add_field(folder / "motion/video/framing.py", 'lens: str = "plain"', before="fit: Lit")
    add_field(folder / "motion/streams/flow.py", "blur: int = 0", before="farneback: L")
    return folder


@pytest.fixture
def store(tmp_path):
    write_video(tmp_path / "videos/wave/a.mp4")
    write_yaml(tmp_path / "recipe.yaml", SMALL)
    extract(tmp_path)
    return tmp_path / "store"


@pytest.mark.slow
def test_a_new_recipe_field_renames_only_the_streams_that_set_it(later):
    recipes = json.dumps([*RELEASED, {"flow": {"blur": 1}}, {"lens": "wide"}])
    *released, blurred, wide = json.loads(run(sys.executable, "-c", NAMES, recipes, cwd=later))
    assert released == list(RELEASED.values())
    default_flow, default_mhi = RELEASED["default"]
    assert blurred[0] != default_flow
    assert blurred[1] == default_mhi
    assert set(wide).isdisjoint(RELEASED["default"])


@pytest.mark.slow
def test_later_code_leaves_todays_store_and_model_as_they_are(later, store):
    described = {path: path.read_bytes() for path in store.rglob("zarr.json")}
    options = ["videos", "store", "--recipe", "recipe.yaml"]
    command = [sys.executable, "-m", "motion", "extract", *options]
    output = run(*command, cwd=store.parent, source=later)
    assert "1 clips are already in" in output
    assert {path: path.read_bytes() for path in store.rglob("zarr.json")} == described
    model = network_config().model_dump_json()
    assert run(sys.executable, "-c", REWRITE_MODEL, model, cwd=later).strip() == model


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"lens": "wide"}, "lens"),
        ({"fit": "stretch"}, "fit: stretch"),
        ({"kind": "depth"}, "kind: depth"),
    ],
)
def test_a_later_setting_or_kind_is_refused_by_name(store, tmp_path, change, named):
    message = f"does not know: '{named}'. Upgrade motionlab"
    root = json.loads((store / "zarr.json").read_text())
    next(iter(root["attributes"]["motionlab"]["streams"].values())).update(change)
    (store / "zarr.json").write_text(json.dumps(root))
    with pytest.raises(motion.InputError, match=message):
        motion.open_store(store)
    model = network_config().model_dump(mode="json")
    model["streams"]["flow"].update(change)
    (tmp_path / "model.json").write_text(json.dumps(model))
    (tmp_path / "model.safetensors").touch()
    with pytest.raises(motion.InputError, match=message):
        NetworkConfig.read(tmp_path)


def test_a_kind_that_does_not_say_how_it_is_computed_cannot_exist():
    class DepthStream(streams.BaseStream):
        kind: str = "depth"

    with pytest.raises(TypeError, match=r"abstract.*compute"):
        DepthStream(version=1, frames=1, size=2)


def test_each_kind_is_known_by_its_own_name():
    assert tuple(streams.KINDS) == streams.Kind.__args__
    for kind, stream_class in streams.KINDS.items():
        assert stream_class().kind == kind
