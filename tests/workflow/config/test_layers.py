import pytest
import yaml

from motion.streams.recipe import load_recipe
from workflow.config.changes import apply_changes
from workflow.config.layers import load_config
from workflow.jobs.environment import PROJECT
from workflow.rules.plan import Plan


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"presett": "demo"}, "unknown key 'presett'. Did you mean 'preset'"),
        ({"preset": "papers"}, "Did you mean 'paper'"),
        ({"training": {"adapt": {"epochs": "many"}}}, "training.adapt.epochs: .*integer.*'many'"),
        ({"roles": {"first_domain": "ucf21"}}, "roles.first_domain.*Did you mean 'ucf12'"),
        ({"models": {"i3d_flow": {"training": {"adapt": {"epoch": 1}}}}}, "i3d_flow.*'epochs'"),
        ({"models": {"i3d_flow": {"backbone": "id3"}}}, "no backbone is 'id3'"),
        ({"crop": {"flow": 500}}, "larger than the stored size"),
        ({"features": {"vit": {"name": "x"}}}, "give a `library`"),
        ({"studies": {"s": {"dataset": "hmdb51", "learners": ["prob"]}}}, "Did you mean 'probe'"),
        ({"studies": {"s": {"dataset": "hmdb51", "model_streams": "flwo"}}}, "Did you mean 'flow'"),
        ({"benchmarks": {"mine": {"dataset": "hmdb"}}}, "benchmarks.mine.dataset.*'hmdb51'"),
    ],
)
def test_a_mistake_is_named_with_its_fix(values, message):
    with pytest.raises(SystemExit, match=message):
        Plan(values)


@pytest.mark.parametrize("preset", ["demo", "paper"])
def test_the_commands_recipes_are_the_presets(preset):
    assert load_config({"preset": preset}).recipe == load_recipe(preset)


def test_keys_are_set_and_both_sides_of_a_size_are_scaled():
    factors = {"recipe.flow.size": 2, "crop.flow": 2}
    config = apply_changes(load_config({"preset": "paper"}), {"seed": 3}, factors, "a table")
    assert config.seed == 3
    assert config.recipe.flow.size == (256, 340)
    assert config.crop["flow"] == (224, 224)


def test_the_conda_environment_has_the_pinned_versions():
    environment = (PROJECT / "envs/environment.yaml").read_text()
    pins = yaml.safe_load(environment)["dependencies"][-1]["pip"]
    assert set(pins) <= set((PROJECT / "envs/requirements.txt").read_text().split())
    assert "nodefaults" not in environment  # conda 26 takes it for a channel, and stops
