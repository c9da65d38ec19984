"""An attacker is one new file in `motion/audit/attackers/`."""

import sys

import pytest

from tests.projects import LAB, checkout, edit, rows_of, run, snakemake, write_lab, write_yaml
from workflow.config.layers import merged

pytestmark = pytest.mark.slow

ATTACKER = """
from motion.audit.attackers.base import Attacker


def direction(clip):
    return [clip.planes.mean(axis=(0, 2, 3))]


class Direction(Attacker):
    name = "direction"
    title = "Direction of travel"
    cues = (direction,)
"""


@pytest.fixture
def project(tmp_path):
    folder = checkout(tmp_path)
    (folder / "motion/audit/attackers/direction.py").write_text(ATTACKER)
    return folder


def test_it_is_a_method_of_a_table_and_joins_the_panel(project):
    write_lab(project)
    rows = [{"method": "direction_flow"}, {"method": "strongest_flow"}]
    column = {"task": "cross_validate", "target": "lab", "folds": 2, "metrics": ["top1"]}
    write_yaml(project / "tables/mine.yaml", {"title": "Mine", "rows": rows, "columns": [column]})
    snakemake(project, merged(LAB, {"audit": {"attackers": ["direction"]}}), "results/mine.csv")
    alone, in_panel = rows_of(project / "results/mine.csv")
    # The lab's actions are to slide left, right and down, and chance is 33.
    assert float(alone["value"]) > 90
    assert float(in_panel["value"]) > 90
    assert "Direction of travel" in (project / "results/mine.md").read_text()


def test_an_edit_to_it_reruns_the_job_that_describes_clips(project):
    def digest():
        code = "from workflow.jobs.digests import code_digest as digest\n"
        code += "print(digest('models.audit.describe'))"
        return run(sys.executable, "-c", code, cwd=project, source=project)

    before = digest()
    edit(project / "motion/audit/attackers/direction.py", ".mean(", ".max(")
    assert digest() != before
