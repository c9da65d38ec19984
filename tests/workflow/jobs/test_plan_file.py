import pytest

from motion.core.layout import PLAN
from tests.projects import TINY, jobs_in, snakemake, write_yaml
from workflow.rules.plan import Plan


@pytest.mark.parametrize(("rule", "name"), [("table", "table4"), ("train", "any")])
def test_a_damaged_plan_is_named(folder, rule, name):
    write_yaml(PLAN, "This is no database, though it is long enough for a header.")
    with pytest.raises(SystemExit, match=r"plan\.sqlite: file is not a database.*delete it"):
        Plan({}).job(rule, name)


@pytest.mark.slow
def test_a_dry_run_of_several_new_targets_writes_one_plan(folder):
    output = snakemake(folder, TINY, "results/table1.csv", "results/table12.csv", "--dry-run")
    assert {"table table1", "table table12"} <= set(jobs_in(output))
    files = [path for path in folder.rglob("*") if path.is_file()]
    written = [path for path in files if ".snakemake" not in path.parts]
    assert sorted(written) == [folder / PLAN, folder / "test.yaml"]
