from reports.specs.table import Trial
from reports.study.anonymous import anonymous_runs
from tests.reports.cells import make_cell, make_table, write_run


def test_a_training_run_is_shown_without_its_dataset_its_files_and_the_people_it_names(tmp_path):
    spec = {
        "network": {"attributes": {"person": ["annika", "bobby"]}},
        "source": {"listing": "cache/jones.json"},
        "training": {"batch": 16},
    }
    folder = write_run(tmp_path / "study_attack-i3d_flow-jones-0a", spec)
    (run,) = anonymous_runs(make_table(make_cell([Trial(runs=[str(folder)])])))
    assert run.name == "1-study_attack-i3d_flow"
    assert run.settings == "{batch: 16}\n"
