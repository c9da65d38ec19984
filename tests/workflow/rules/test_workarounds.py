"""Each patch of Snakemake, beside the fault that shows without it.

When the fault no longer shows, the patch can go.
"""

import os
import re
import shutil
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
    timers = [thread for thread in threading.enumerate() if isinstance(thread, threading.Timer)]
    print("timers:", len(timers))
    for timer in timers:
        timer.cancel()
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
TABLE = """
rule table:
    input: ancient("SPEC")
    output: "table.csv", "table.md"
    shell: "cp {input} table.csv; touch table.md"
"""
PLUGIN = "snakemake-executor-plugin-slurm"


def with_patch(text, patch, patched):
    """Return a Snakefile's text, which first applies one patch if `patched`."""
    return f"{patch}()\n{text}" if patched else text


def snakemake(folder, text, *arguments):
    (folder / "Snakefile").write_text(IMPORT + text)
    return run("snakemake", "--cores", "1", *arguments, cwd=folder)


@pytest.mark.slow
@either_way
def test_a_missing_ancient_input_reruns_no_reader(folder, patched):
    (folder / "model").touch()
    text = with_patch(SEAL_AND_TRAIN, "let_ancient_inputs_only_order_jobs", patched)
    output = snakemake(folder, text, "--dry-run", "model", "sealed")
    assert "rule seal:" in output
    assert ("rule train:" not in output) == patched


@pytest.mark.slow
@either_way
def test_a_long_run_keeps_one_timer(folder, patched):
    text = with_patch(MANY_JOBS, "keep_one_scheduler_timer", patched)
    output = snakemake(folder, text, "--max-jobs-per-timespan", "1000/1m")
    n_timers = int(re.search(r"timers: (\d+)", output)[1])
    assert (n_timers == 1) == patched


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
    text = with_patch(SECOND_TRY, "keep_the_logs_of_failures", patched)
    for _ in range(2):
        snakemake(folder, text, "--retries", "1", "--force")
    logs = {path.name: path.read_text().strip() for path in folder.glob("*.log")}
    assert logs.pop("job.log") == "3"
    assert logs == ({"job.failed1.log": "1"} if patched else {})


@pytest.mark.slow
@either_way
def test_a_new_option_in_its_command_reruns_no_extraction(folder, patched):
    text = with_patch(TWO_COMMANDS, "ignore_the_commands_of_versioned_rules", patched)
    snakemake(folder, text.replace("OPTION", "-a"), "extracted", "trained")
    output = snakemake(folder, text.replace("OPTION", "-m"), "--dry-run", "extracted", "trained")
    assert "rule train:" in output
    assert ("rule extract:" not in output) == patched


@pytest.mark.parametrize("library", ["snakemake", "numba", PLUGIN, f"{PLUGIN}-jobstep"])
def test_a_patched_library_is_held_to_the_minor_version_that_is_tested(library):
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    specifiers = {need.name: need.specifier for need in map(Requirement, project["dependencies"])}
    pins = dict(re.findall(r"^(\S+)==(\S+)", (PROJECT / "envs/requirements.txt").read_text(), re.M))
    major, minor, *_ = Version(pins[library]).release
    assert f"{major}.{minor}.9" in specifiers[library]
    assert f"{major}.{minor - 1}.9" not in specifiers[library]
    assert f"{major}.{minor + 1}.9" not in specifiers[library]


@pytest.mark.slow
@either_way
def test_a_table_with_no_record_does_not_pass_for_that_of_another_spec(tmp_path, patched):
    text = with_patch(TABLE, "rebuild_targets_of_unknown_origin", patched)
    for spec in ("first", "second"):
        shutil.rmtree(tmp_path / ".snakemake", ignore_errors=True)
        (tmp_path / spec).write_text(spec)
        snakemake(tmp_path, text.replace("SPEC", spec), "table.csv")
    assert (tmp_path / "table.csv").read_text() == ("second" if patched else "first")
    assert "Nothing to be done" in snakemake(tmp_path, text.replace("SPEC", "second"), "table.csv")
