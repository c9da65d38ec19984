"""What `motion erase` finds in a working folder, and what it leaves alone."""

import json
import shutil
import sqlite3
import sys
import zipfile
from contextlib import chdir, closing
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

from motion.cli import main
from motion.core import layout
from motion.core.job import Context
from motion.core.scores import Scores
from motion.extraction import job
from motion.store.reading.metadata import read_contents
from motion.store.reading.stream import StreamReader
from motion.workdir.claims import announce_snakemake, claimed_for_study
from tests.footage import sliding, write_video
from tests.projects import WAYS, rows_of, run, warm_jobs, write_yaml
from workflow.config.layers import read_user_config
from workflow.jobs.patterns import RULES
from workflow.rules.plan import Plan

PEOPLE = {"Zoë": "rare-disease", "Bob": "flu", "Cyd": "flu", "Dee": "none at all"}
NAMES = ["Zoë".encode(), rb"Zo\u00eb", rb"Zo\xeb", b"rare-disease"]
STUDY = ["study", "lab/clips.csv", "out", "--group", "person", "--folds", "2"]
STUDY += ["--learner", "descriptors", "--size", "32", "--cores", "2"]
STORE = "out/results/stores/lab.zarr"
ERASE = ["erase", STORE, "--where", "person=Zoë"]


def write_people(folder, people):
    rows = ["path,label,person,diagnosis"]
    for name in people:
        for label, way in list(WAYS.items())[:2]:
            video = folder / f"lab/{name}/{label}.mp4"
            if not video.exists():
                write_video(video, sliding(seed=list(PEOPLE).index(name), **way))
            rows.append(f"{name}/{label}.mp4,{label},{name},{PEOPLE[name]}")
    (folder / "lab/clips.csv").write_text("\n".join(rows))


def naming(folder, names=NAMES):
    """Return the files whose path or bytes have one of some names, also once unzipped."""
    found = []
    for path in filter(Path.is_file, sorted(Path(folder).rglob("*"))):
        data = bytes(path.relative_to(folder)) + path.read_bytes()
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                data += b"".join(map(archive.read, archive.namelist()))
        if any(name in data for name in names):
            found.append(str(path.relative_to(folder)))
    return found


def contents(folder):
    files = filter(Path.is_file, Path(folder).rglob("*"))
    return {str(path): path.read_bytes() for path in files if not path.name.endswith("lock")}


def write(path, text=""):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)
    return Path(path)


def scored_ids(spec):
    listing = json.loads(Path(spec["test"]["listing"]).read_text())
    return [row[0] for row in listing]


def act_out_the_jobs():
    """Extract for real. Each other job leaves files of the right form, which name its clips."""
    planner = Plan(read_user_config([Path("config.yaml"), Path("study.yaml")], []))
    planner.job("html", "studies/lab/report")
    for (rule, name), planned in planner.graph.jobs.items():
        planner.graph.write_files(planned)
        text = Path(planned.spec).read_text()
        wildcards = {"name": name, "store": "results/stores/lab.zarr"}
        write(RULES[rule].log(rule).format(**wildcards), text)
        if rule == "seal":
            receipt = Path(RULES[rule].stem.format(**wildcards))
            job.main(job.ExtractionSpec.model_validate_json(text), Context(receipt))
            continue
        outputs = [write(pattern.format(**wildcards)) for pattern in RULES[rule].outputs]
        if rule == "features":
            ids = ["means"] if "vocabulary" in name else [f"{person}/left" for person in PEOPLE]
            save_file(dict.fromkeys(ids, np.ones(1)), outputs[0])
        elif rule == "evaluate":
            ids = scored_ids(json.loads(text))
            Scores(ids, {"label": ["left"]}, {"label": np.ones((len(ids), 1))}).save(outputs[0])
        elif rule in layout.PRESENTING_RULES:
            for output in outputs:
                output.write_text("Zoë")
    for name in layout.STUDY_COPIES:
        shutil.copy(f"results/studies/lab/{name}", name)
    write("results/studies/lab/pseudonyms.csv", "P1,Zoë")
    for log in (
        "results/logs/snakemake.log",
        ".snakemake/log/a.log",
        ".snakemake/slurm_logs/a/1.log",
    ):
        write(log, ascii("Zoë"))
    write(f"cache/features/lab/.{'0' * 32}.partial", "Zoë")
    write("cache/fingerprints/old.json", json.dumps({"/lab/Zoë/left.mp4": ["1", "2"]}))
    write("cache/.doctor-ab12/spec", "Zoë")
    write("rehearsal/REHEARSAL.txt")
    write("rehearsal/rehearsal.yaml", "only: [Zoë/left]")


@pytest.fixture(scope="module")
def acted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("acted")
    write_people(folder, PEOPLE)
    with chdir(folder):
        main([*STUDY, "--no-run"])
    with chdir(folder / "out"):
        act_out_the_jobs()
    return folder


@pytest.fixture
def out(acted, folder):
    return shutil.copytree(acted / "out", folder / "out")


def test_the_layout_that_erasing_knows_is_the_rules_own():
    for rule, (place, ending) in layout.COMPUTING_RULES.items():
        assert RULES[rule].outputs[0].startswith(f"{place}/{{name}}{ending}")
    for rule, endings in layout.PRESENTING_RULES.items():
        assert RULES[rule].outputs == [f"results/{{name}}{ending}" for ending in endings]
    without_clips = {"render", "download", "describe", "text_bank"}
    with_clips = {*layout.COMPUTING_RULES, *layout.PRESENTING_RULES, *layout.OTHER_CLIP_RULES}
    assert with_clips == set(RULES) - without_clips


@pytest.mark.parametrize("plan_is", ["whole", "damaged", "deleted"])
def test_no_byte_names_them_and_the_users_files_and_others_results_stay(out, capsys, plan_is):
    if plan_is == "damaged":
        (out / layout.PLAN).write_text("Zoë" * 1000)
    elif plan_is == "deleted":
        (out / layout.PLAN).unlink()
        shutil.rmtree(out / layout.SPECS)
    own = ["clips.csv", "results/logs/mine/a.log", "results/notes.csv", "results/runs/notes.npz"]
    for name in own:
        write(out / name, "Zoë")
    scores = sorted(out.glob("results/runs/*/*.npz"))
    of_others = [file for file in scores if "Zoë" not in " ".join(Scores.load(file).ids)]
    assert 0 < len(of_others) < len(scores)
    assert "results/studies/lab/summary.estimates.json" in naming(out)
    before = contents(out)

    main([*ERASE, "--dry-run"])
    assert contents(out) == before
    announced = capsys.readouterr().out
    main(ERASE)
    assert naming(out) == own
    assert sorted(out.glob("results/runs/*/*.npz")) == of_others
    gone = [Path(name).relative_to(out) for name in set(before) - set(contents(out))]
    listed = {Path(line.strip()) for line in announced.splitlines()}
    outside_store = [path for path in gone if "stores/lab" not in str(path)]
    unannounced = [path for path in outside_store if listed.isdisjoint([path, path.parent])]
    assert unannounced == ([layout.PLAN] if plan_is == "damaged" else [])


def test_a_vocabulary_goes_only_if_it_was_fitted_to_them(out):
    name = f"lab/flow-vocabulary-{'0' * 12}"
    planned_by_hand(out, "features", name, [["Bob/left", fingerprint_of(STORE, "Bob/left")]])
    innocent = out / f"cache/features/{name}.safetensors"
    save_file({"means": np.zeros(1)}, innocent)
    assert len(list(out.glob("cache/features/lab/flow-vocabulary-*"))) > 1
    main(ERASE)
    assert list(out.glob("cache/features/lab/flow-vocabulary-*")) == [innocent]


def fingerprint_of(store, clip):
    stream = next(iter(read_contents(store).streams.values()))
    return StreamReader(store, stream).fingerprint(clip)


def planned_by_hand(out, rule, name, rows):
    listing = f"cache/plan/listings/{name}.json"
    write(out / listing, json.dumps(rows))
    write(out / f"cache/plan/{rule}/{name}.spec.json", json.dumps({"listing": listing}))


def test_an_attacker_stays_without_their_name_and_a_checkpoint_goes(out, capsys):
    fingerprint = fingerprint_of(STORE, "Zoë/left")
    targets = {"person": "Zoë", "diagnosis": "rare-disease"}
    planned_by_hand(out, "train", "with", [["Zoë/left", fingerprint, None, targets]])
    planned_by_hand(out, "train", "without", [["Bob/left", "1-2"]])
    network = {"attributes": {"person": ["Bob", "Zoë"], "diagnosis": ["flu", "rare-disease"]}}
    model = write(out / "results/runs/with/model/model.json", json.dumps(network))
    write(out / "results/runs/with/run.json", json.dumps({"spec": {"network": network}}))
    runs = ("with", "without", "lost")
    checkpoints = {name: write(out / f"results/runs/{name}/checkpoint.pt") for name in runs}
    main(ERASE)
    assert naming(out) == []
    assert json.loads(model.read_text())["attributes"]["person"] == ["Bob", "erased 2"]
    assert [name for name in runs if checkpoints[name].exists()] == ["without", "lost"]
    assert "lost/checkpoint.pt stays, and may have been" in capsys.readouterr().out


def test_another_datasets_results_stay_though_it_has_the_same_short_id(folder):
    files = {}
    for seed, dataset in enumerate(["lab", "other"]):
        for name in ("7", "8"):
            write_video(folder / f"{dataset}/{name}.mp4", sliding(seed=10 * seed + int(name)))
        write_yaml(folder / "small.yaml", {"flow": None, "mhi": {"frames": 2, "size": 16}})
        store = f"results/stores/{dataset}.zarr"
        main(["extract", dataset, store, "--recipe", "small.yaml", "--workers", "1"])
        name = f"{dataset}-{'0' * 12}"
        planned_by_hand(folder, "evaluate", name, [["7", fingerprint_of(store, "7")]])
        scores = Path(f"results/runs/{name}.npz")
        Scores(["7"], {}, {}).save(scores)
        files[dataset] = [scores, write(f"results/logs/evaluate/{name}.log", "7")]
    main(["erase", "results/stores/lab.zarr", "7"])
    assert not any(file.exists() for file in files["lab"])
    assert all(file.exists() for file in files["other"])


@pytest.mark.parametrize("deletions", [1, 12, 50, 75])
def test_an_erasure_that_was_cut_short_goes_on(out, monkeypatch, deletions):
    unlink = Path.unlink
    done = []

    def unlink_until_killed(path, missing_ok=False):
        if len(done) == deletions:
            raise KeyboardInterrupt
        done.append(unlink(path, missing_ok))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", unlink_until_killed)
        with pytest.raises(SystemExit, match="130"):
            main(ERASE)
    main(ERASE)
    assert naming(out) == []


def test_what_an_earlier_release_left_of_an_erased_person_goes_with_the_next_call(out, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("motion.workdir.erase_everywhere.remove_traces", lambda *_: None)
        main(ERASE)
    with closing(sqlite3.connect(out / layout.PLAN)) as database, database:
        database.execute("pragma secure_delete = off")
        database.execute("delete from plan where key like '%seal%'")  # into free pages
    assert str(layout.PLAN) in naming(out)
    main(["erase", STORE, "--unlisted"])
    assert naming(out) == []


def test_nothing_is_erased_while_a_study_or_snakemake_runs(out):
    before = contents(out)
    with claimed_for_study(out), pytest.raises(SystemExit, match="`motion study` or `erase` is"):
        main(ERASE)
    with chdir(out):
        snakemake = announce_snakemake()
    with snakemake, pytest.raises(SystemExit, match="Snakemake is running"):
        main(ERASE)
    write(out / ".snakemake/locks/0.input.lock")
    with pytest.raises(SystemExit, match="snakemake --unlock"):
        main(ERASE)
    assert contents(out) == before


def test_a_folder_whose_results_are_a_link_is_found_from_within(out, folder):
    (out / "results").rename(folder / "big")
    (out / "results").symlink_to(folder / "big")
    with chdir(out):
        main(["erase", str(folder / "big/stores/lab.zarr"), *ERASE[2:]])
    assert naming(out) == []
    assert naming(folder / "big") == []


@pytest.mark.slow
def test_a_real_study_forgets_them_and_runs_again_on_the_stored_motion(folder):
    write_people(folder, PEOPLE)
    study = [sys.executable, "-m", "motion", *STUDY]
    run(*study, cwd=folder, **warm_jobs())
    assert len(naming("out")) > 20
    estimates = Path("out/results/studies/lab/summary.estimates.json")
    assert estimates.exists()
    main(ERASE)
    assert naming("out") == []
    assert not estimates.exists()

    shards = {path: path.stat().st_mtime_ns for path in Path(STORE).glob("*/c.*")}
    write_people(folder, ["Bob", "Cyd", "Dee"])
    run(*study, cwd=folder, **warm_jobs())
    assert {path: path.stat().st_mtime_ns for path in Path(STORE).glob("*/c.*")} == shards
    assert naming("out") == []
    assert len(json.loads(Path("out/model/model.json").read_text())["training_videos"]) == 6
    assert rows_of(folder / "out/summary.csv")
