"""Type each tutorial's commands into a shell, in a copy of the project, as its reader would."""

import re
from itertools import pairwise
from typing import NamedTuple

import pytest
import yaml

from tests.projects import TINY, checkout, run, write_yaml
from workflow.config.layers import load_config
from workflow.jobs.environment import PROJECT

TUTORIALS = sorted((PROJECT / "docs/tutorials").glob("*.md"))
NEEDS_A_CLUSTER = "# On the cluster"
FAILED = "A-COMMAND-FAILED"
NEXT_STEP = "THE-NEXT-STEP"
# Some sentences follow from figures, which another CPU may round otherwise.
LEAST_SHARE_OF_LINES = 0.8


class Step(NamedTuple):
    commands: str
    shown: str


def blocks_of(page):
    """Return the language and the text of each of a page's code blocks."""
    return re.findall(r"^```(\w+)\n(.*?)^```$", page.read_text(), re.M | re.S)


def steps_of(page):
    """Return each block of commands or Python, with the `text` block that follows it."""
    steps = []
    for (language, code), (following, text) in pairwise([*blocks_of(page), ("", "")]):
        shown = text if following == "text" else ""
        if language == "python":
            steps.append(Step(f"python - <<'END'\n{code}END\n", shown))
        elif language == "sh" and not code.startswith(NEEDS_A_CLUSTER):
            steps.append(Step(code, shown))
    return steps


def wording(text):
    """Return a text without its figures, its rules and its layout."""
    without_figures = re.sub(r"-?\d+(\.\d+)?", "0", text)
    return " ".join(re.sub(r"─+|--+", " ", without_figures).split())


def lines_not_printed(shown, printed):
    """Return the lines of a page's output that a command did not print, and how many there are."""
    lines = [wording(piece) for piece in re.split("[\n…]", shown) if wording(piece)]
    printed_words = wording(printed)
    return [line for line in lines if line not in printed_words], len(lines)


@pytest.fixture
def clone(tmp_path):
    """A copy of the project, whose environment is the tests' own, and whose demo is tiny."""
    folder = checkout(tmp_path)
    (folder / "envs/run").write_text('#!/bin/sh\nexec "$@"\n')
    (folder / ".venv/bin").mkdir(parents=True)
    (folder / ".venv/bin/activate").touch()
    config = folder / "config/config.yaml"
    write_yaml(config, yaml.safe_load(config.read_text()) | TINY)
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("page", TUTORIALS, ids=lambda page: page.stem)
def test_a_tutorials_commands_print_what_it_shows(page, clone):
    steps = steps_of(page)
    script = f"trap 'echo {FAILED}' ERR\n"
    script += "".join(f"{step.commands}echo {NEXT_STEP}\n" for step in steps)
    printed = run("bash", "-c", script, cwd=clone, COLUMNS="100", XDG_DATA_HOME=str(clone))

    *outputs, _ = printed.split(NEXT_STEP)
    for step, output in zip(steps, outputs, strict=True):
        context = f"{step.commands}\n{output[-4000:]}"
        assert (FAILED in output) == ("error:" in step.shown), context
        missing, n_lines = lines_not_printed(step.shown, output)
        assert len(missing) <= (1 - LEAST_SHARE_OF_LINES) * n_lines, f"{missing}\n{context}"


def test_outputs_are_compared_by_their_words_and_not_their_figures():
    shown = "…\nwalk   93.5 …\nrun    -1\n"
    assert lines_not_printed(shown, "start\nwalk 100 (86-100)\nrun 2.5") == ([], 2)
    assert lines_not_printed(shown, "walk 100\njog 2.5") == (["run 0"], 2)


def test_the_config_that_tutorials_show_is_valid():
    configs = [
        yaml.safe_load(code)
        for page in TUTORIALS
        for language, code in blocks_of(page)
        if language == "yaml"
    ]
    presets = {load_config(config).preset for config in configs}
    assert presets == {"demo", "paper"}
