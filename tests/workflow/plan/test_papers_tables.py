"""The jobs that the papers' tables are planned with."""

import json
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from benchmarks.placeholders import write_data_root
from models.networks.network import Network
from models.networks.settings import NetworkConfig
from motion.core.layout import PLAN
from tests.projects import (
    LAB,
    TINY,
    jobs_in,
    listed,
    planned,
    snakemake,
    spec_of,
    write_lab,
    write_yaml,
)
from tests.workflow.planning import ids_of, specs, table_spec
from workflow.config.layers import merged
from workflow.layouts.files import table_files

pytestmark = pytest.mark.usefixtures("folder")


def fingerprints(source):
    return [row[1] for row in listed(source)]


def is_unlabelled(source):
    """Tell whether a job's listing has only the clips' ids and fingerprints."""
    return {len(row) for row in listed(source)} == {2}


def classes_in(source):
    """The id of a generated clip starts with its class."""
    return {name.split("/")[0] for name in ids_of(listed(source))}


def test_target_labels_and_test_clips_never_reach_training():
    jobs = planned({"splits": 1}, "table3")
    tested = set()
    for spec in specs(jobs, "evaluate"):
        assert is_unlabelled(spec["source"])
        tested.update(fingerprints(spec["source"]))
    assert len(tested) == 2 * 120  # the test lists of both domains

    for name, job in jobs["train"].items():
        spec = spec_of(job)
        trained = fingerprints(spec["source"])
        if name.startswith("adapt"):
            assert is_unlabelled(spec["target"])
            trained += fingerprints(spec["target"])
            assert len(set(trained)) == len(trained)  # the target is other footage
        assert trained
        assert tested.isdisjoint(trained)


def test_cdtds_first_table_tells_its_renderer_what_is_ours_and_what_rows_share():
    cells = table_spec(planned(TINY, "cdtd/table1"), "cdtd/table1")["cells"]
    assert [cell["method"] for cell in cells if not cell["is_added"]] == ["cdtd_ce", "cdtd_nce"]
    assert {(cell["setting"], cell["heading"]) for cell in cells} == {
        ("demo_novel_5shot", "demo_novel, 5-shot")
    }
    (encoder,) = {cell["encoder"] for cell in cells}
    assert cells[0]["title"] == f"CDTD, CE on {encoder}"


def test_raw_frames_are_stored_outside_results():
    places = set()
    for spec in specs(planned(TINY, "table4", "table3"), "extract"):
        top_folder = Path(spec["store"]).parts[0]
        places |= {(stream["kind"], top_folder) for stream in spec["streams"]}
    assert places == {("flow", "results"), ("mhi", "results"), ("rgb", "cache")}


def test_cdtd_learns_without_labels_and_chooses_on_classes_that_it_has_not_seen():
    jobs = planned({}, "cdtd/table1")
    runs = {f"results/runs/{name}/model": spec_of(job) for name, job in jobs["train"].items()}
    experiments = {
        f"results/experiments/{name}.npz": spec_of(job) for name, job in jobs["experiment"].items()
    }
    first_phases = [spec for spec in runs.values() if "dynamics" in spec]
    assert first_phases
    assert all(is_unlabelled(spec["source"]) for spec in first_phases)

    scored = [spec for spec in experiments.values() if spec["problem"]["queries"]]
    assert len(scored) == 4
    for spec in scored:
        queries = spec["problem"]["queries"]
        assert is_unlabelled(queries)
        choice = experiments[spec["choice"]]
        held_out = classes_in(choice["problem"]["pool"])
        kept = classes_in(runs[choice["model"]]["source"])
        assert held_out.isdisjoint(kept | classes_in(queries))
        assert classes_in(runs[spec["model"]]["source"]) == held_out | kept


def test_every_episode_of_the_demo_has_queries_left_after_its_shots():
    tables = [name for name in table_files() if name.startswith("cdtd/")]
    experiments = specs(planned({}, *tables), "experiment")
    problems = [spec["problem"] for spec in experiments if "problem" in spec]
    episodic = [problem for problem in problems if not problem["queries"]]
    for problem in episodic:
        class_sizes = Counter(row[2] for row in listed(problem["pool"]))
        assert min(class_sizes.values()) > problem["shots"]
    # A base class has 12 training clips, so the 10- and 16-shot tasks choose their length on 8.
    assert max(problem["shots"] for problem in episodic) == 8


def test_a_clip_that_pretraining_saw_is_never_scored():
    benchmarks = {"all": {"dataset": "demo_outdoors", "folds": {"count": 5}}}
    with pytest.raises(SystemExit, match="which training on all would have seen"):
        planned({"benchmarks": benchmarks, "roles": {"pretraining": "all"}}, "table4")


def test_table_4_needs_no_run_that_table_3_lacks():
    assert set(planned(TINY, "table4")["train"]) < set(planned(TINY, "table3")["train"])


def test_the_ablations_share_the_runs_and_streams_that_they_can():
    jobs = planned({"ablation": {"seeds": 3}}, "table8", "table9", "table10", "table11")
    lengths = Counter(spec["training"]["base_steps"] for spec in specs(jobs, "train"))
    # Nine recipes, five shapes with no preprocessing, and five ways to train for twice as long.
    assert lengths == {100: (9 + 5) * 3, 200: 5 * 3}
    extracted = Counter()
    for spec in specs(jobs, "extract"):
        extracted.update((spec["store"], json.dumps(stream)) for stream in spec["streams"])
    assert set(extracted.values()) == {1}


def test_views_of_one_dataset_decode_a_clip_once():
    decoded = Counter()
    for name, job in planned({}, "table2")["extract"].items():
        if "indoors.flow" in name:
            decoded.update(clip[0] for clip in spec_of(job)["clips"])
    assert len(decoded) > 300
    assert set(decoded.values()) == {1}


def test_a_missing_dataset_stops_only_the_targets_that_need_it():
    assert len(planned({"preset": "paper"}, "table12")["measure"]) == 8
    with pytest.raises(SystemExit, match=r"datasets.hmdb51: data/hmdb51 is missing.*`data_root`"):
        planned({"preset": "paper"}, "table4")


def test_a_saved_model_stands_in_for_pretraining_unless_its_recipe_differs(folder):
    pretraining = planned(TINY, "table1")["train"]
    (job,) = (job for name, job in pretraining.items() if "-i3d_flow-" in name)
    Network(NetworkConfig(**spec_of(job)["network"])).save(folder / "saved")
    jobs = planned(merged(TINY, {"roles": {"pretraining": {"i3d_flow": "saved"}}}), "table1")
    assert "train" not in jobs
    assert len(jobs["evaluate"]) == 1
    other_model = table_spec(jobs, "table1")["cells"][1]
    assert other_model["unavailable"] == "roles.pretraining names no saved i3d_flow_mhi"

    shutil.move("saved", "moved")
    moved = merged(TINY, {"roles": {"pretraining": {"i3d_flow": "moved"}}})
    assert list(planned(moved, "table1")["evaluate"]) == list(jobs["evaluate"])
    with pytest.raises(SystemExit, match="its flow's farneback is fast, not smooth"):
        planned(merged(moved, {"recipe": {"flow": {"farneback": "smooth"}}}), "table1")


def test_the_writer_describes_only_what_no_file_and_no_override_does(folder):
    write_lab(folder)
    from_file = ["From the file."]
    write_yaml(folder / "descriptions.yaml", {"left": from_file, "right": from_file})
    with pytest.raises(SystemExit, match=r"no descriptions of down.*`text.writer`"):
        planned(LAB, "leak")

    write_yaml(folder / "mine.yaml", {"left": ["By hand."]})
    text = {"writer": {"model": "llm"}, "overrides": "mine.yaml"}
    jobs = planned(merged(LAB, {"text": text}), "leak")
    ((name, writer),) = jobs["describe"].items()
    (bank,) = jobs["text_bank"].values()
    assert spec_of(writer)["classes"] == ["down"]
    assert spec_of(bank)["descriptions"] == {"left": ["By hand."], "right": from_file}
    assert bank.inputs == [f"results/descriptions/{name}.yaml"]


def test_imported_features_get_their_rows_and_no_job(folder):
    (folder / "orvit").write_bytes(b"features")
    features = {"orvit": {"files": {"demo_studio": "orvit"}}}
    jobs = planned(merged(TINY, {"features": features}), "cdtd/table8")
    methods = {cell["method"] for cell in table_spec(jobs, "cdtd/table8")["cells"]}
    assert {"orvit_probe", "orvit_probe_u"} <= methods
    assert len(jobs["features"]) == len(planned(TINY, "cdtd/table8")["features"])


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
        tables = [json.loads(text) for (text,) in texts]
    assert len(tables) == len(table_files())
    for table in tables:
        assert not [cell for cell in table["cells"] if cell["unavailable"]]
        settings = {cell["setting"] for cell in table["cells"]}
        for entry in table["published"]:
            if entry["metric"] != "loss":
                assert set(entry["settings"]) <= settings
