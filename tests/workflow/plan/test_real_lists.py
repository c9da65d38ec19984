"""The shipped config on the publishers' real lists and annotations."""

from collections import Counter

import pytest

from motion.core.files import read_yaml
from motion.core.job import Context
from motion.datasets.benchmarks.catalogue import Benchmarks
from reports.jobs import table as table_job
from reports.specs.table import TableSpec
from tests.projects import planned, rows_of, spec_of
from tests.workflow.planning import specs, table_spec
from workflow.config.layers import CONFIG, load_config
from workflow.data.planner import Planner
from workflow.data.texts import plan_text_bank
from workflow.jobs.graph import Graph

KNOWN_FIGURES = {
    ("majority", "ucf12", "f1"): 37.31,
    ("majority", "ucf12", "macro_f1"): 42.66,
    ("action_only", "ucf12", "f1"): 62.83,
    ("action_only", "ucf12", "macro_f1"): 59.68,
    ("always_positive", "ucf12", "f1"): 66.32,
    ("majority", "pa_hmdb51/gender", "macro_f1"): 18.86,
    ("action_only", "pa_hmdb51/gender", "macro_f1"): 38.51,
    ("annotations", "pa_hmdb51/gender=0", "videos"): 10,
    ("annotations", "pa_hmdb51/gender=1", "videos"): 333,
    ("annotations", "pa_hmdb51/gender=2", "videos"): 144,
    ("annotations", "pa_hmdb51/gender=3", "videos"): 28,
}
# The numbers of training and of test clips in split 1.
KNOWN_SIZES = {
    "ucf12": (1227, 485),
    "hmdb12": (840, 360),
    **{f"hmdb51_{shots}shot": (51 * shots, 1530) for shots in (2, 4, 8, 16)},
    **{f"ucf101_{shots}shot": (101 * shots, 3783) for shots in (2, 4, 8, 16)},
    **{f"ssv2_{shots}shot": (174 * shots, 24_777) for shots in (2, 16)},
    "ucf101_5way": (9154, 2745),
    "hmdb51_5way": (4280, 1292),
    "kinetics_5way": (6400, 2400),
    "ssv2_small_5way": (6400, 2400),
    "ssv2_5way": (67_013, 2857),
}


@pytest.fixture
def paper(folder, real_data):
    return {"preset": "paper", "data_root": real_data}


def test_the_baselines_and_counts_are_the_known_answers(folder, paper):
    figures = {}
    for spec in specs(planned(paper, "baselines", "table6"), "table"):
        table_job.main(TableSpec(**spec), Context(folder / "table.csv"))
        for row in rows_of(folder / "table.csv"):
            figures[row["method"], row["setting"], row["metric"]] = float(row["value"])
    assert {key: figures[key] for key in KNOWN_FIGURES} == pytest.approx(KNOWN_FIGURES, abs=0.005)


def test_the_shipped_benchmarks_read_the_real_lists(folder, paper):
    benchmarks = Benchmarks(load_config(paper), 0, folder)
    for name, (n_train, n_test) in KNOWN_SIZES.items():
        assert len(benchmarks.part(name, 1, "train", needs_footage=False).listed) == n_train, name
        assert len(benchmarks.part(name, 1, "test", needs_footage=False).listed) == n_test, name


def test_the_shipped_descriptions_cover_the_real_classes(paper):
    planner = Planner(load_config(paper), Graph())
    for name in ("kinetics400", "ucf101", "hmdb51", "ucf101_2shot", "hmdb51_2shot"):
        classes = planner.benchmarks.listed(name).classes
        job = planner.graph.get("text_bank", plan_text_bank(planner, classes, name).stem)
        planner.graph.write_files(job)
        descriptions = spec_of(job)["descriptions"]
        assert {len(set(descriptions[label])) for label in classes} == {5}, name


def test_the_jhmdb_example_plans_its_tables_on_real_weights(folder, real_data):
    config = read_yaml(CONFIG / "examples/jhmdb.yaml") | {"data_root": str(real_data)}
    tables = ["table1", "cdtd/table1", "table2", "table4", "table7"]
    jobs = planned(config, *tables)

    unavailable = set()
    for table in tables:
        cells = table_spec(jobs, table)["cells"]
        assert len({(cell["method"], cell["setting"]) for cell in cells}) == len(cells)
        for cell in cells:
            if not cell["trials"]:
                unavailable.add((table, cell["method"].partition("_")[0], cell["setting"]))
    assert unavailable == {("table1", "i3d", "jhmdb"), ("table1", "x3d", "jhmdb")}
    assert {len(cell["trials"]) for cell in table_spec(jobs, "cdtd/table1")["cells"]} == {5}

    times_computed = Counter()
    for job in jobs["features"].values():
        if job.module == "models.features.extract":
            spec = spec_of(job)
            times_computed.update((spec["extractor"]["start"], row[0]) for row in spec["clips"])
    assert set(times_computed.values()) == {1}
    downloads = {spec["name"] for spec in specs(jobs, "download")}
    assert {"ViT-B-32-quickgelu", "deit_small_patch16_224.fb_in1k"} < downloads
