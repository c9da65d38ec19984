import re

import pytest
import yaml

from motion.streams.recipe import load_recipe
from workflow.config.layers import CONFIG, load_config, varied
from workflow.config.resources import GROUP_SIZE, rule_resources
from workflow.config.schema import Config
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


def test_stored_sizes_scale_with_the_crop():
    config = varied(
        load_config({"preset": "paper"}), {"seed": 3}, {"recipe.flow.size": 2, "crop.flow": 2}, ""
    )
    assert (config.seed, config.recipe.flow.size, config.crop["flow"]) == (
        3,
        (256, 340),
        (224, 224),
    )


def test_a_retry_asks_for_more_up_to_the_sites_limits():
    site = {
        "account": "lab",
        "partition": "cpu",
        "gpu_partition": "gpu",
        "gpu_type": "a100",
        "qos": "long",
    }
    config = load_config(
        {"preset": "paper", "compute": site | {"max_runtime": 300, "max_mem_mb": 40_000}}
    )
    asked = [rule_resources(config, "extract", 0, attempt) for attempt in (1, 2, 3)]
    assert [(x["mem_mb"], x["runtime"]) for x in asked] == [
        (16_000, 120),
        (32_000, 240),
        (40_000, 300),
    ]
    assert (asked[0]["slurm_partition"], asked[0]["gpu_model"], asked[0]["qos"]) == (
        "cpu",
        None,
        "long",
    )
    training = rule_resources(config, "train", 1, 1)
    assert (training["slurm_partition"], training["gpu_model"], training["runtime"]) == (
        "gpu",
        "a100",
        300,
    )
    profile = yaml.safe_load((CONFIG / "slurm/config.yaml").read_text())
    assert profile["group-components"] == [f"{x}evaluations={GROUP_SIZE}" for x in ("", "gpu_")]
    assert rule_resources(config, "evaluate", 1, 3)["runtime"] * GROUP_SIZE <= 300


def test_the_conda_environment_has_the_pinned_versions():
    pins = yaml.safe_load((PROJECT / "envs/environment.yaml").read_text())["dependencies"][-1][
        "pip"
    ]
    # conda 26 takes `nodefaults` for a channel, and stops.
    assert "nodefaults" not in (PROJECT / "envs/environment.yaml").read_text()
    assert set(pins) <= set((PROJECT / "envs/requirements.txt").read_text().split())


def test_the_docs_name_every_config_key():
    named = set(re.findall(r"`(\w+)[`.]", (PROJECT / "docs/config.md").read_text()))
    assert set(Config.model_fields) <= named
