import json
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from types import SimpleNamespace

import pytest

from benchmarks.placeholders import write_data_root
from models.core.settings import NetworkConfig
from models.networks.network import Network
from motion.core.job import Context
from motion.datasets.benchmarks import Benchmarks
from reports import table
from reports.settings import TableSpec
from tests.projects import (
    LAB,
    LEAK,
    TINY,
    jobs_in,
    listed,
    planned,
    rows_of,
    snakemake,
    spec_of,
    write_lab,
    write_yaml,
)
from workflow.config.layers import load_config, merged
from workflow.config.layout import table_files
from workflow.data.planner import Planner
from workflow.data.texts import text_bank
from workflow.jobs.graph import PLAN, Graph
from workflow.rules.plan import Plan


def test_target_labels_and_test_clips_never_reach_training(folder):
    jobs = planned({"splits": 1}, "table3")
    splits = spec_of(jobs["table"]["table3"])["splits"].values()
    tested = {row[1] for job in jobs["evaluate"].values() for row in listed(spec_of(job)["source"])}
    assert len(tested) == 240 == 2 * len(next(iter(splits))["test"])
    assert all(
        len(row) == 2 for job in jobs["evaluate"].values() for row in listed(spec_of(job)["source"])
    )
    for name, job in jobs["train"].items():
        spec = spec_of(job)
        rows = listed(spec["source"]) + (listed(spec["target"]) if "target" in spec else [])
        assert rows
        assert not tested & {fingerprint for _, fingerprint, *_ in rows}
        if name.startswith("adapt"):
            assert {len(row) for row in listed(spec["target"])} == {2}
            assert len({row[1] for row in rows}) == len(rows)  # the target is other footage


def test_raw_frames_are_stored_outside_results(folder):
    specs = map(spec_of, planned(TINY, "table4", "table3")["extract"].values())
    places = {(x["kind"], spec["store"].split("/")[0]) for spec in specs for x in spec["streams"]}
    assert places == {("flow", "results"), ("mhi", "results"), ("rgb", "cache")}


def test_cdtd_learns_without_labels_and_chooses_on_classes_that_it_has_not_seen(folder):
    jobs = planned({}, "cdtd/table1")
    made = {f"results/runs/{name}/model": spec_of(job) for name, job in jobs["train"].items()}
    experiments = {
        f"results/experiments/{k}.npz": spec_of(x) for k, x in jobs["experiment"].items()
    }

    def classes(source):
        return {row[0].split("/")[0] for row in listed(source)}

    first = [spec["source"] for spec in made.values() if "dynamics" in spec]
    assert {len(row) for source in first for row in listed(source)} == {2}
    scored = [spec for spec in experiments.values() if spec["problem"]["queries"]]
    assert len(scored) == 4
    for spec in scored:
        choice, queries = experiments[spec["choice"]], spec["problem"]["queries"]
        assert {len(row) for row in listed(queries)} == {2}
        held, kept = classes(choice["problem"]["pool"]), classes(made[choice["model"]]["source"])
        assert not held & (kept | classes(queries))
        assert classes(made[spec["model"]]["source"]) == held | kept


def test_every_episode_of_the_demo_has_queries_left_after_its_shots(folder):
    jobs = planned({}, *(name for name in table_files() if name.startswith("cdtd/")))
    specs = [spec_of(job) for job in jobs["experiment"].values()]
    problems = [spec["problem"] for spec in specs if "problem" in spec]
    drawn = [problem for problem in problems if not problem["queries"]]
    for problem in drawn:
        assert min(Counter(row[2] for row in listed(problem["pool"])).values()) > problem["shots"]
    # A base class has 12 training clips, so the 10- and 16-shot tasks choose their length on 8.
    assert max(problem["shots"] for problem in drawn) == 8


def test_a_clip_that_pretraining_saw_is_never_scored(folder):
    benchmarks = {"all": {"dataset": "demo_outdoors", "folds": {"count": 5}}}
    with pytest.raises(SystemExit, match="which training on all would have seen"):
        planned({"benchmarks": benchmarks, "roles": {"pretraining": "all"}}, "table4")


def test_tables_share_the_runs_and_streams_that_they_can(folder):
    assert set(planned({}, "table4")["train"]) < set(planned({}, "table3")["train"])
    jobs = planned({"ablation": {"seeds": 3}}, "table8", "table9", "table10", "table11")
    # Nine recipes, five shapes with no preprocessing, and five ways to train for twice as long.
    assert len(jobs["train"]) == (9 + 5 + 5) * 3
    lengths = sorted(spec_of(job)["training"]["base_steps"] for job in jobs["train"].values())
    assert lengths == [100] * (9 + 5) * 3 + [200] * 5 * 3
    extracted = [
        (s["store"], json.dumps(x))
        for s in map(spec_of, jobs["extract"].values())
        for x in s["streams"]
    ]
    assert len(extracted) == len(set(extracted))


def test_views_of_one_dataset_decode_a_clip_once(folder):
    specs = [
        spec_of(job)
        for name, job in planned({}, "table2")["extract"].items()
        if "indoors.flow" in name
    ]
    clips = [clip[0] for spec in specs for clip in spec["clips"]]
    assert len(clips) == len(set(clips)) > 300


@pytest.mark.parametrize(
    ("gpus", "backend", "wanted"),
    [
        (0, "torch", [0, 0, 0, 0]),
        (4, "numba", [4, 1, 0, 0]),
        (4, "torch", [4, 1, 1, 0]),
        (4, "auto", [4, 1, 1, 0]),
    ],
)
def test_gpus_are_asked_for_only_where_they_are_used(folder, gpus, backend, wanted):
    plan = Plan({"compute": {"gpus": gpus}, "extraction": {"backend": backend}})
    plan.job("table", "table4")
    rules = ["train", "evaluate", "extract", "seal"]
    names = [next(n for r, n in plan.graph.jobs if r == rule and "flow" in n) for rule in rules]
    pairs = zip(rules, names, strict=True)
    assert [
        plan.resources(rule)["gpu"](SimpleNamespace(name=name), 1) for rule, name in pairs
    ] == wanted


def test_a_missing_dataset_stops_only_the_targets_that_need_it(folder):
    assert len(planned({"preset": "paper"}, "table12")["measure"]) == 8
    with pytest.raises(SystemExit, match=r"datasets.hmdb51: data/hmdb51 is missing.*`data_root`"):
        planned({"preset": "paper"}, "table4")


def test_a_saved_model_stands_in_for_pretraining_unless_its_recipe_differs(folder):
    (job,) = (x for name, x in planned(TINY, "table1")["train"].items() if "-i3d_flow-" in name)
    network = NetworkConfig(**spec_of(job)["network"])
    Network(network).save(folder / "saved")
    config = merged(TINY, {"roles": {"pretraining": {"i3d_flow": "saved"}}})
    jobs = planned(config, "table1")
    assert ("train" in jobs, len(jobs["evaluate"])) == (False, 1)
    assert (
        spec_of(jobs["table"]["table1"])["cells"][1]["unavailable"]
        == "roles.pretraining names no saved i3d_flow_mhi"
    )
    shutil.move("saved", "moved")
    moved = merged(config, {"roles": {"pretraining": {"i3d_flow": "moved"}}})
    assert list(planned(moved, "table1")["evaluate"]) == list(jobs["evaluate"])
    with pytest.raises(SystemExit, match="its flow's farneback is fast, not smooth"):
        planned(merged(moved, {"recipe": {"flow": {"farneback": "smooth"}}}), "table1")


def test_the_writer_describes_only_what_no_file_and_no_override_does(folder):
    write_lab(folder)
    write_yaml(
        folder / "descriptions.yaml", {"left": ["From the file."], "right": ["From the file."]}
    )
    with pytest.raises(SystemExit, match=r"no descriptions of down.*`text.writer`"):
        planned(LAB, "leak")
    write_yaml(folder / "mine.yaml", {"left": ["By hand."]})
    jobs = planned(
        merged(LAB, {"text": {"writer": {"model": "llm"}, "overrides": "mine.yaml"}}), "leak"
    )
    ((name, job),), (bank,) = jobs["describe"].items(), jobs["text_bank"].values()
    assert spec_of(job)["classes"] == ["down"]
    assert spec_of(bank)["descriptions"] == {"left": ["By hand."], "right": ["From the file."]}
    assert bank.inputs == [f"results/descriptions/{name}.yaml"]


def test_imported_features_get_their_rows_and_no_job(folder):
    (folder / "orvit").write_bytes(b"features")
    jobs = planned(
        merged(TINY, {"features": {"orvit": {"files": {"demo_studio": "orvit"}}}}), "cdtd/table8"
    )
    assert {"orvit_probe", "orvit_probe_u"} <= {
        cell["method"] for cell in spec_of(jobs["table"]["cdtd/table8"])["cells"]
    }
    assert len(jobs["features"]) == len(planned(TINY, "cdtd/table8")["features"])


@pytest.mark.parametrize(("rule", "name"), [("table", "table4"), ("train", "any")])
def test_a_damaged_plan_is_named(folder, rule, name):
    write_yaml(PLAN, "This is no database, though it is long enough for a header.")
    with pytest.raises(SystemExit, match=r"plan\.sqlite: file is not a database.*delete it"):
        Plan({}).job(rule, name)


def test_a_mistake_in_a_table_is_named(folder):
    write_lab(folder)
    write_yaml(
        folder / "tables/leak.yaml",
        LEAK | {"rows": [{"method": "i3d_flow", "set": {"recipe.mhi.delt": 1}}]},
    )
    with pytest.raises(
        SystemExit, match=r"leak.yaml: recipe.mhi: unknown key 'delt'. Did you mean 'delta'"
    ):
        planned(LAB, "leak")


def test_the_baselines_and_counts_are_the_known_answers(folder, real_data):
    found = {}
    for name, job in planned({"preset": "paper", "data_root": real_data}, "baselines", "table6")[
        "table"
    ].items():
        table.main(TableSpec(**spec_of(job)), Context(folder / f"{name}.csv"))
        found |= {
            (r["method"], r["setting"], r["metric"]): float(r["value"])
            for r in rows_of(folder / f"{name}.csv")
        }
    known = {
        ("majority", "ucf12", "f1"): 37.31,
        ("majority", "ucf12", "macro_f1"): 42.66,
        ("action_only", "ucf12", "f1"): 62.83,
        ("action_only", "ucf12", "macro_f1"): 59.68,
        ("always_positive", "ucf12", "f1"): 66.32,
        ("majority", "pa_hmdb51/gender", "macro_f1"): 18.86,
        ("action_only", "pa_hmdb51/gender", "macro_f1"): 38.51,
    } | {
        ("annotations", f"pa_hmdb51/gender={k}", "videos"): n
        for k, n in enumerate([10, 333, 144, 28])
    }
    assert {key: found[key] for key in known} == pytest.approx(known, abs=0.005)


def test_a_dry_run_of_several_new_targets_writes_one_plan(folder):
    jobs = jobs_in(
        snakemake(folder, TINY, "results/table1.csv", "results/table12.csv", "--dry-run")
    )
    assert {"table table1", "table table12"} <= set(jobs)
    written = [
        path for path in folder.rglob("*") if path.is_file() and ".snakemake" not in path.parts
    ]
    assert sorted(written) == [folder / PLAN, folder / "test.yaml"]


@pytest.mark.slow
def test_a_dry_run_of_the_paper_preset_plans_every_table_and_needs_no_language_model(folder):
    write_data_root(folder / "data")
    jobs = jobs_in(snakemake(folder, {"preset": "paper"}, "--dry-run"))
    assert {f"table {name}" for name in table_files()} <= set(jobs)
    assert len(table_files()) == 12 + 9 + 4
    assert not [job for job in jobs if job.startswith("describe")]
    assert jobs["train pretrain-x3d_flow_mhi-kinetics400"] == 1
    with closing(sqlite3.connect(PLAN)) as plan:
        texts = plan.execute("select text from plan where key like 'cache/plan/table/%'")
        specs = [json.loads(text) for (text,) in texts]
    assert len(specs) == len(table_files())
    assert not [cell for spec in specs for cell in spec["cells"] if cell["unavailable"]]
    for spec in specs:
        settings = {cell["setting"] for cell in spec["cells"]}
        assert all(
            set(x["settings"]) <= settings for x in spec["published"] if x["metric"] != "loss"
        )


def test_the_shipped_benchmarks_read_the_real_lists(folder, real_data):
    benchmarks = Benchmarks(load_config({"preset": "paper", "data_root": real_data}), 0, folder)
    sizes = {  # training and test clips in split 1
        "ucf12": (1227, 485),
        "hmdb12": (840, 360),
        **{f"hmdb51_{k}shot": (51 * k, 1530) for k in (2, 4, 8, 16)},
        **{f"ucf101_{k}shot": (101 * k, 3783) for k in (2, 4, 8, 16)},
        **{f"ssv2_{k}shot": (174 * k, 24_777) for k in (2, 16)},
        "ucf101_5way": (9154, 2745),
        "hmdb51_5way": (4280, 1292),
        "kinetics_5way": (6400, 2400),
        "ssv2_small_5way": (6400, 2400),
        "ssv2_5way": (67_013, 2857),
    }
    for name, wanted in sizes.items():
        parts = (benchmarks.part(name, 1, side, footage=False) for side in ("train", "test"))
        assert tuple(len(part.listed) for part in parts) == wanted, name


def test_the_shipped_descriptions_cover_the_real_classes(folder, real_data):
    planner = Planner(load_config({"preset": "paper", "data_root": real_data}), Graph())
    for name in ("kinetics400", "ucf101", "hmdb51", "ucf101_2shot", "hmdb51_2shot"):
        classes = planner.benchmarks.listed(name).classes
        job = planner.graph.get("text_bank", text_bank(planner, classes, name).stem)
        planner.graph.write_files(job)
        descriptions = spec_of(job)["descriptions"]
        assert [len(set(descriptions[label])) for label in classes] == [5] * len(classes)
