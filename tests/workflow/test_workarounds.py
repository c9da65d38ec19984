"""Each patch of Snakemake, beside the fault that shows without it.

When the fault no longer shows, the patch can go.
"""

import os
import re
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from tests.projects import run
from workflow.jobs.environment import PROJECT

either_way = pytest.mark.parametrize("patched", [True, False])
IMPORT = "from workflow.rules.workarounds import *\n"
SEAL_AND_TRAIN = """
rule train:
    input: ancient("sealed")
    output: "model"
    shell: "touch {output}"
rule seal:
    output: "sealed"
    shell: "touch {output}"
"""
LATE_SPEC = """
def spec(wildcards):
    path = f"specs/{wildcards.name}"
    open(path, "w").close()
    PATCH
    return ancient(path)
rule job:
    input: spec
    output: "{name}.out"
    shell: "touch {output}"
"""
MANY_JOBS = """
import os, threading
rule all:
    input: expand("{n}.out", n=range(12))
rule job:
    output: "{n}.out"
    shell: "touch {output}"
onsuccess:
    print("timers:", sum(isinstance(each, threading.Timer) for each in threading.enumerate()))
    for each in threading.enumerate():
        getattr(each, "cancel", int)()
"""
SECOND_TRY = """
rule job:
    output: "out"
    log: "job.log"
    shell: "echo >>tries; wc -l <tries >{log}; test $(<{log}) != 1; touch {output}"
"""
TWO_COMMANDS = """
type(RULES["train"]).command = "touch {output} OPTION"
rule extract:
    output: "extracted"
    shell: "touch {output} OPTION"
rule train:
    output: "trained"
    shell: "touch {output} OPTION"
"""
PLUGIN = "snakemake-executor-plugin-slurm"


def snakemake(folder, text, *arguments):
    (folder / "Snakefile").write_text(IMPORT + text)
    return run("snakemake", "--cores", "1", *arguments, cwd=folder)


@pytest.mark.slow
@either_way
def test_a_missing_ancient_input_reruns_no_reader(folder, patched):
    (folder / "model").touch()
    patch = "let_ancient_inputs_only_order_jobs()\n" * patched
    said = snakemake(folder, patch + SEAL_AND_TRAIN, "--dry-run", "model", "sealed")
    assert ("rule seal:" in said, "rule train:" in said) == (True, not patched)


@pytest.mark.slow
@either_way
def test_a_long_run_keeps_one_timer(folder, patched):
    patch = "keep_one_scheduler_timer()\n" * patched
    said = snakemake(folder, patch + MANY_JOBS, "--max-jobs-per-timespan", "1000/1m")
    assert (int(re.search(r"timers: (\d+)", said)[1]) == 1) == patched


@pytest.mark.slow
def test_a_spec_that_a_later_target_writes_is_found(folder):
    (folder / "specs").mkdir()
    targets = ["--dry-run", "a.out", "b.out"]
    with pytest.raises(AssertionError, match="Missing input files"):
        snakemake(folder, LATE_SPEC.replace("PATCH", ""), *targets)
    patched = LATE_SPEC.replace("PATCH", "vouch_for_file(workflow, path)")
    for text in (patched, patched.replace('open(path, "w").close()', "")):
        for name in os.listdir("specs"):
            os.remove(f"specs/{name}")
        assert snakemake(folder, text, *targets).count("rule job:") == 2


@pytest.mark.slow
@either_way
def test_a_retry_keeps_the_log_of_the_failure_before_it(folder, patched):
    patch = "keep_the_logs_of_failures()\n" * patched
    for _ in range(2):
        snakemake(folder, patch + SECOND_TRY, "--retries", "1", "--force")
    logs = {path.name: path.read_text().strip() for path in folder.glob("*.log")}
    assert logs == {"job.log": "3"} | ({"job.failed1.log": "1"} if patched else {})


@pytest.mark.slow
@either_way
def test_a_new_option_in_its_command_reruns_no_extraction(folder, patched):
    text = "ignore_the_commands_of_versioned_rules()\n" * patched + TWO_COMMANDS
    snakemake(folder, text.replace("OPTION", "-a"), "extracted", "trained")
    said = snakemake(folder, text.replace("OPTION", "-m"), "--dry-run", "extracted", "trained")
    assert ("rule train:" in said, "rule extract:" in said) == (True, not patched)


@pytest.mark.parametrize("library", ["snakemake", "numba", PLUGIN, f"{PLUGIN}-jobstep"])
def test_a_patched_library_is_held_to_the_minor_version_that_is_tested(library):
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    (allowed,) = (
        x.specifier for x in map(Requirement, project["dependencies"]) if x.name == library
    )
    pins = dict(re.findall(r"^(\S+)==(\S+)", (PROJECT / "envs/requirements.txt").read_text(), re.M))
    major, minor, *_ = Version(pins[library]).release
    assert [f"{major}.{minor + step}.9" in allowed for step in (-1, 0, 1)] == [False, True, False]
