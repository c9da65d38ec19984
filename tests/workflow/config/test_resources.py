from types import SimpleNamespace

import pytest
import yaml

from tests.projects import TINY
from workflow.config.layers import CONFIG, load_config, merged
from workflow.config.resources import GROUP_SIZE, rule_resources
from workflow.jobs.patterns import RULES
from workflow.rules.plan import Plan

SITE = {
    "account": "lab",
    "partition": "cpu",
    "gpu_partition": "gpu",
    "gpu_type": "a100",
    "qos": "long",
    "max_runtime": 300,
    "max_mem_mb": 40_000,
}


@pytest.fixture(scope="module")
def config():
    return load_config({"preset": "paper", "compute": SITE})


@pytest.mark.parametrize(
    ("attempt", "mem_mb", "runtime"), [(1, 16_000, 120), (2, 32_000, 240), (3, 40_000, 300)]
)
def test_a_retry_asks_for_more_up_to_the_sites_limits(config, attempt, mem_mb, runtime):
    resources = rule_resources(config, "extract", 0, attempt)
    assert resources["mem_mb"] == mem_mb
    assert resources["runtime"] == runtime


def test_a_job_without_gpus_goes_to_the_usual_partition(config):
    resources = rule_resources(config, "extract", 0, 1)
    assert resources["slurm_partition"] == "cpu"
    assert resources["gpu_model"] is None
    assert resources["qos"] == "long"


def test_a_job_with_gpus_goes_to_theirs(config):
    resources = rule_resources(config, "train", 1, 1)
    assert resources["slurm_partition"] == "gpu"
    assert resources["gpu_model"] == "a100"
    assert resources["runtime"] == 300


def test_a_whole_group_of_jobs_fits_the_sites_time_limit(config):
    profile = yaml.safe_load((CONFIG / "slurm/config.yaml").read_text())
    groups = [f"evaluations={GROUP_SIZE}", f"gpu_evaluations={GROUP_SIZE}"]
    assert profile["group-components"] == groups
    assert rule_resources(config, "evaluate", 1, 3)["runtime"] * GROUP_SIZE <= 300


@pytest.mark.parametrize(
    ("gpus", "backend", "expected"),
    [
        (0, "torch", {"train": 0, "evaluate": 0, "extract": 0, "seal": 0}),
        (4, "numba", {"train": 4, "evaluate": 1, "extract": 0, "seal": 0}),
        (4, "torch", {"train": 4, "evaluate": 1, "extract": 1, "seal": 0}),
        (4, "auto", {"train": 4, "evaluate": 1, "extract": 1, "seal": 0}),
    ],
)
def test_gpus_are_asked_for_only_where_they_are_used(folder, gpus, backend, expected):
    plan = Plan(merged(TINY, {"compute": {"gpus": gpus}, "extraction": {"backend": backend}}))
    plan.job("table", "table5")
    flow_jobs = {rule: name for rule, name in plan.graph.jobs if "flow" in name}
    for rule, n_gpus in expected.items():
        wildcards = SimpleNamespace(name=flow_jobs[rule])
        assert plan.resources(rule)["gpu"](wildcards, 1) == n_gpus, rule


def test_compiling_reaches_the_training_jobs_and_renames_no_job(folder):
    plans = [Plan(merged(TINY, {"compute": {"compile": value}})) for value in (False, True)]
    for plan in plans:
        plan.job("table", "table5")
    assert set(plans[0].graph.jobs) == set(plans[1].graph.jobs)
    assert [rule_resources(plan.config, "train", 0, 1)["compile"] for plan in plans] == [0, 1]
    assert "--compile {resources.compile}" in RULES["train"].command
