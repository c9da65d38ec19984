"""The streams that a study's learners read."""

import re
from pathlib import Path

import pytest

from models.networks.network import Network
from models.networks.settings import NetworkConfig
from motion.cli import main as motion
from motion.streams.recipe import load_recipe
from tests.projects import spec_of, write_lab, write_yaml
from tests.workflow.planning import cells_with, default_study, plan_study, specs
from workflow.config.layers import load_config


@pytest.fixture(autouse=True)
def lab(folder):
    write_lab(folder)


def streams_of(jobs, rule):
    streams = []
    for spec in specs(jobs, rule):
        streams += spec["streams"]
    return streams


def stored_streams(jobs):
    return {stream["kind"]: stream for stream in streams_of(jobs, "seal")}


def test_by_default_descriptors_make_the_model_from_the_study_recipe_and_the_probe_stays():
    jobs, table = plan_study(default_study())
    assert jobs["pack"]["lab"].module == "models.descriptors.pack"
    for method in ("descriptors_rgb", "descriptors_flow_mhi", "probe_flow"):
        (cell,) = cells_with(table, method=method, setting="action")
        assert len(cell["trials"]) == 3

    expected = load_recipe("study").streams()
    stored = stored_streams(jobs)
    assert stored.keys() == expected.keys()
    for kind, stream in stored.items():
        assert stream.pop("footage")["fps"] == 10
        assert stream == expected[kind].model_dump(mode="json")
    assert expected["flow"].name == "flow-c69c768f4b80"  # as in the last release's studies


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"strength": 0}, {("flow", 0)}),
        ({"sweep": [1, 2]}, {("flow", 1), ("flow", 2), ("flow", None), ("mhi", None)}),
    ],
)
def test_a_private_study_plans_no_other_stream_unless_it_sweeps(settings, expected):
    jobs, _ = plan_study(default_study(sensitive=["tall"], recipe="private", **settings))
    extracted = {
        (stream["kind"], stream.get("protection", {}).get("strength"))
        for stream in streams_of(jobs, "extract")
    }
    assert extracted == expected


def test_one_key_sets_the_size_of_all_that_a_study_reads():
    jobs, _ = plan_study(default_study(size=40, learners=["descriptors", "probe", "i3d"]))
    del jobs["download"]
    text = ""
    for rule in jobs:
        text += "".join(Path(job.spec).read_text() for job in jobs[rule].values())
    text = re.sub(r'"preprocessing":\{.*?\}', "", text)  # that comes after reading
    assert set(re.findall(r'"(?:size|flow|mhi|rgb|image_size)":\[?(\d+)', text)) == {"40"}


@pytest.mark.parametrize(("preprocessing", "size"), [({}, [224, 224]), (None, [36, 48])])
def test_a_network_reads_the_studys_recipe_if_it_preprocesses(preprocessing, size):
    models = {name: {"preprocessing": preprocessing} for name in ("i3d_flow", "i3d_flow_mhi")}
    jobs, _ = plan_study(default_study(learners=["i3d"]) | {"models": models})
    assert stored_streams(jobs)["flow"]["size"] == size


def test_a_saved_model_keeps_its_architecture_and_recipe_and_is_tuned_gently(folder):
    config = load_config({})
    saved = NetworkConfig(
        architecture={"backbone": "i3d", "streams": ["flow"], "width": 0.1},
        streams={"flow": config.streams()["flow"]},
        crops=config.crop,
    )
    Network(saved).save(folder / "saved")
    roles = {"pretraining": {"i3d_flow": "saved"}}
    jobs, _ = plan_study(default_study(learners=["i3d"]) | {"roles": roles})

    runs = specs(jobs, "train")
    assert {spec["start"] for spec in runs} == {"saved", None}
    for spec in runs:
        architecture = NetworkConfig(**spec["network"]).architecture
        if spec["start"]:
            assert architecture == saved.architecture
            assert spec["training"]["learning_rate"] == 5e-4
            assert spec["training"]["muon_rate"] is None
        else:
            assert architecture.padding == "same"
            assert spec["training"]["learning_rate"] == 2e-3
            assert spec["training"]["muon_rate"] == 0.02


def test_dotted_keys_change_the_study_recipe_and_the_frames():
    config = default_study(set={"frames.size": 64, "recipe.fps": 5})
    jobs, _ = plan_study(config | {"study_input": {"recipe": {"mhi": {"tau": 3}}}})
    mhi = stored_streams(jobs)["mhi"]
    assert mhi["fps"] == 5
    assert mhi["tau"] == 3
    assert mhi["fit"] == "pad"
    assert mhi["size"] == [224, 224]


def plan_study_of_store(stored_recipe, **settings):
    """Extract two clips of each class by a recipe, and plan a study of that store alone."""
    write_yaml(Path("own.yaml"), {"flow": {"frames": 4, "size": [20, 30]}, "mhi": None})
    write_lab(Path(), people=2)
    motion(["extract", "data/lab", "s.zarr", "--recipe", stored_recipe, "--workers", "1"])
    store = {"datasets": {"lab": {"store": "s.zarr"}}, "data_root": "nowhere"}
    return plan_study(default_study(**settings) | store)


@pytest.mark.parametrize(
    ("recipe", "size"), [("study", [224, 224]), ("demo", [36, 48]), ("own.yaml", [20, 30])]
)
def test_a_ready_store_is_read_by_its_own_recipe(recipe, size):
    jobs, _ = plan_study_of_store(recipe)
    assert spec_of(jobs["pack"]["lab"])["streams"][0]["size"] == size


@pytest.mark.parametrize(
    ("stored", "settings"), [("own.yaml", {"size": 32}), ("demo", {"recipe": "study"})]
)
def test_a_ready_store_is_refused_if_another_recipe_is_named(stored, settings):
    with pytest.raises(SystemExit, match="has no flow by this recipe: its"):
        plan_study_of_store(stored, **settings)


def test_no_result_names_a_ready_store():
    _, table = plan_study_of_store("own.yaml", model_streams="rgb")
    assert any(note.startswith("No model was saved: the dataset is") for note in table["notes"])
    for cell in table["cells"]:
        assert cell["data"] == ["own footage"]
        assert not re.search(r"\blab\b", cell["unavailable"] or "")
    assert "the dataset is a store with no RGB" in [cell["unavailable"] for cell in table["cells"]]
