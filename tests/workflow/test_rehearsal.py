import json
import pickle
import re
import sys
from pathlib import Path

import numpy as np
import pytest

from motion import InputError
from motion.core.files import read_yaml
from motion.core.job import run_job
from motion.core.progress import progress
from motion.core.settings import Settings
from motion.core.timings import VARIABLE, Step, Timings, timings_file
from tests.footage import sliding, write_video
from tests.projects import TINY, rows_of, run, warm_jobs, write_yaml
from workflow.commands.progress import FailedJob
from workflow.config.layers import CONFIG, load_config, merged
from workflow.layouts.table import TableLayout
from workflow.rehearsal import cuts, folders, printing
from workflow.rehearsal.__main__ import _failures, rehearse
from workflow.rehearsal.clips import FullBenchmarks, choose_clips
from workflow.rehearsal.estimate import estimate_stages, estimate_stores, pass_rate
from workflow.rehearsal.jobs import CountedJob, plan_jobs

PAPER = {"preset": "paper"}
DEMO = read_yaml(CONFIG / "presets/demo.yaml")
SMALL = {key: TINY[key] for key in ("recipe", "frames", "crop")} | {
    "models": {"i3d_flow": DEMO["models"]["i3d_flow"]},
    "text": DEMO["text"],
    "audit": {"attackers": ["background"]},
    "compute": {"gpus": 0},
    "resources": DEMO["resources"],
}
TABLE4 = read_yaml(CONFIG / "tables/table4.yaml")
LAYOUT = TableLayout.parse(TABLE4, "table4")
UCF_CLASSES = """Archery Basketball Biking Fencing GolfSwing HorseRiding PullUps Punch PushUps
RockClimbingIndoor RopeClimbing SoccerPenalty WalkingWithDog""".split()
HMDB_CLASSES = load_config(PAPER).benchmarks["hmdb12"].classes


def write_downloads(root):
    """Write the three datasets of Table 4. Only some of the listed videos are there.

    Kinetics lists 100 training clips. UCF and HMDB list three and a test clip for each class.
    """

    def write(name, lines):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("".join(f"{line}\n" for line in lines))

    for side, count in (("train", 100), ("val", 10)):
        rows = [f"{['archery', 'yoga'][n % 2]},{side}{n:03},10,20,{side},0" for n in range(count)]
        heading = "label,youtube_id,time_start,time_end,split,is_cc"
        write(f"kinetics400/k400/annotations/{side}.csv", [heading, *rows])
    videos = [f"kinetics400/k400/train/train{n:03}_000010_000020.mp4" for n in range(6)]
    ucf = [f"{x}/v_{x}_g0{n}_c01.avi" for x in UCF_CLASSES for n in range(4)]
    hmdb = [f"{x}/film{n}_{x}_f_nm_np1_fr_med_0.avi" for x in HMDB_CLASSES for n in range(4)]
    write("ucf101/ucfTrainTestlist/classInd.txt", [f"{n} {x}" for n, x in enumerate(UCF_CLASSES)])
    for split in "123":
        write(f"ucf101/ucfTrainTestlist/testlist0{split}.txt", ucf[::4])
        write(f"ucf101/ucfTrainTestlist/trainlist0{split}.txt", [x for x in ucf if "g00" not in x])
        for label in HMDB_CLASSES:
            names = [Path(x).name for x in hmdb if x.startswith(f"{label}/")]
            lines = [f"{name} {1 if n else 2}" for n, name in enumerate(names)]
            write(f"hmdb51/testTrainMulti_7030_splits/{label}_test_split{split}.txt", lines)
    (root / "stprivacy").mkdir()
    for dataset, inner, names in (("ucf101", "UCF-101", ucf), ("hmdb51", ".", hmdb)):
        values = {Path(x).name: np.full(5, n % 2) for n, x in enumerate(names)}
        path = root / f"stprivacy/{dataset}_privacy_attribute_label.pickle"
        path.write_bytes(pickle.dumps(values, protocol=4))
        videos += [f"{dataset}/{inner}/{name}" for name in names[:8]]
    for seed, name in enumerate(videos):
        write_video(root / name, sliding(seed=seed))


@pytest.fixture
def downloads(folder):
    write_downloads(folder / "data")
    return folder / "data"


def planned(user, size=cuts.ON_CPUS):
    """Return the full run's jobs, the rehearsal's clips by benchmark, and its config."""
    config = load_config(user)
    benchmarks = FullBenchmarks(config)
    jobs = plan_jobs(config, LAYOUT, "table4", benchmarks)
    choices = choose_clips(config, LAYOUT, benchmarks, size)
    cut = load_config(merged(user, cuts.cut_config(config, choices, size)))
    return jobs, {choice.benchmark: choice for choice in choices}, cut


@pytest.mark.slow
def test_a_rehearsal_runs_every_rule_apart_from_the_real_run(folder, downloads):
    rows = [{"method": "majority"}, {"method": "i3d_flow"}, {"method": "strongest_flow"}]
    write_yaml(folder / "tables/table4.yaml", TABLE4 | {"rows": rows})
    write_yaml(folder / "config.yaml", SMALL)
    command = [sys.executable, "-m", "motion", "rehearse", "--cores", "2"]
    said = run(*command, "--config", "preset=paper", cwd=folder, **warm_jobs())
    assert {path.name for path in folder.iterdir()} == {
        "config.yaml",
        "data",
        "rehearsal",
        "tables",
    }
    assert said.endswith((folder / "rehearsal/estimate.txt").read_text())
    assert "the full run would stop" in said
    assert "in batches of 2" in said

    lines = [re.split(r"  +", line) for line in said.splitlines()]
    table = {cells[0].removesuffix(" *"): cells[1:] for cells in lines if len(cells) > 3}
    # 40 epochs of 7 batches of 16.
    assert table["train pretrain i3d_flow"][:3] == ["1", "4,480", "280"]
    assert table["extract kinetics400 flow-mhi"][:2] == ["1", "110"]
    assert {"evaluate attack i3d_flow", "features describe", "Total"} < set(table)
    assert "evaluate strongest (2)" in " ".join(said.split())

    results = folder / "rehearsal/results"
    assert [path.name for path in results.glob("*.csv")] == ["not-a-result.csv"]
    assert all(x["setting"].startswith("rehearsal/") for x in rows_of(results / "not-a-result.csv"))
    assert "not a result" in (results / "not-a-result.md").read_text()

    # A store brings its own view of a benchmark, which must be cut as well.
    store = {"root": "nowhere", "store": str(results / "stores/hmdb51.zarr")}
    user = PAPER | {"datasets": {"hmdb51": store}}
    clips = FullBenchmarks(load_config(user)).listed("hmdb12").clips
    user["benchmarks"] = {"hmdb12": {"only": [clips[0].id]}}
    assert FullBenchmarks(load_config(user)).listed("hmdb12").clips == clips[:1] != clips


def test_the_demo_can_be_rehearsed_too(folder):
    full, _, cut = planned({"preset": "demo"})
    rehearsed = plan_jobs(cut, LAYOUT, "table4")
    assert {job.kind for job in rehearsed if job.clips} == {job.kind for job in full if job.clips}
    assert {job.clips for job in rehearsed if job.rule == "extract"} == {4, 6}


def test_every_kind_of_job_of_the_papers_table_is_rehearsed_at_its_own_size(downloads):
    full, _, cut = planned(PAPER)
    rehearsed = plan_jobs(cut, cuts.marked(LAYOUT), "table4")
    assert {job.kind for job in rehearsed} == {job.kind for job in full}
    paper = load_config(PAPER)
    assert (cut.streams(), cut.crop, cut.text) == (paper.streams(), paper.crop, paper.text)
    assert all(x.architecture == paper.models[name].architecture for name, x in cut.models.items())
    assert {(job.clips, job.steps) for job in rehearsed if job.rule == "train"} == {(8, 4)}
    # HMDB has 36 training clips. Each is drawn 4 times in 50 epochs, in batches of 32 or of 8.
    counts = {job.kind: (job.clips, job.steps) for job in full}
    assert counts["train attack-frame_rgb-hmdb12"] == (50 * 5 * 32, 50 * 5)
    assert counts["train attack-i3d_flow-hmdb12"] == (50 * 18 * 8, 50 * 18)


def test_a_gpu_keeps_the_batches(downloads):
    *_, cut = planned(PAPER, cuts.ON_GPUS)
    assert (cut.training.pretrain.batch, cut.training.attack.draws) == (16, 4)
    assert cut.models["frame_rgb"].training["attack"] == {"batch": 32, "epochs": 4}


def test_clips_that_may_be_missing_are_not_counted(downloads):
    jobs, choices, _ = planned(PAPER | {"datasets": {"kinetics400": {"max_missing": 0.95}}})
    assert [job.clips for job in jobs if job.stage.startswith("extract kinetics400")] == [6]
    assert (choices["kinetics400"].complete, choices["ucf12"].complete) == (True, False)


def test_damaged_clips_are_passed_over_until_too_few_are_left(downloads):
    videos = sorted(downloads.glob("kinetics400/k400/train/*"))
    for path in videos[:4]:
        path.write_bytes(b"")
    choice = planned(PAPER)[1]["kinetics400"]
    assert sorted(Path(clip.path).name for clip in choice.training) == [x.name for x in videos[4:]]
    videos[4].write_bytes(b"")
    with pytest.raises(InputError, match=r"needs 2 training clips .* has 1\. .* cannot be read"):
        planned(PAPER)


def test_a_benchmark_keeps_only_the_named_clips_and_their_classes(downloads):
    def kept(*names):
        config = load_config(PAPER | {"benchmarks": {"ucf12": {"only": names}}})
        table = FullBenchmarks(config).listed("ucf12")
        return [clip.id for clip in table.clips], table.classes

    assert kept("v_Biking_g01_c01") == (["Biking/v_Biking_g01_c01"], ["ride_bike"])
    with pytest.raises(InputError, match="not listed: v_Biking_g99_c01"):
        kept("v_Biking_g01_c01", "v_Biking_g99_c01")


def test_hours_are_the_full_runs_clips_over_the_warm_rate(folder):
    def job(rule, name, clips, **more):
        return CountedJob(rule, name, kind=rule, stage=rule, spec=Path(name), clips=clips, **more)

    stream = folder / "k.zarr/flow"
    stream.mkdir(parents=True)
    (stream / "0").write_bytes(bytes(4000))
    rehearsed = [job("train", "t", 8), job("extract", "e", 4, streams=(stream,))]
    steps = [Step(1, 60), Step(1, 0.5), Step(1, 0.5), Step(1, 0.5)]
    for name, timings in {
        "t": Timings(threads=16, gpus=2, steps=[]),
        "e": Timings(threads=8, gpus=0, steps=steps),
    }.items():
        timings_file(folder, Path(name)).write_text(timings.model_dump_json())
    (folder / "results/runs/t").mkdir(parents=True)
    (folder / "results/runs/t/curve.csv").write_text("epoch,clips_per_second\n1,0.1\n2,10\n")
    full = [job("train", "T", 360_000, steps=9), job("seal", "S", 0)]
    full += [job("extract", name, 3_600_000, streams=(stream,)) for name in "EF"]

    stages = estimate_stages(full, rehearsed, folder)
    said = printing.report(stages, estimate_stores(full, rehearsed), 2, gpus=2)
    lines = [" ".join(line.split()) for line in said.splitlines()]
    assert "extract 2 7,200,000 2 0.00 8,000.00" in lines
    assert "train 1 360,000 9 10 20.00 160.00" in lines
    assert "Total 3 20.00 8,160.00" in lines
    assert "takes 500.0 hours: extract" in said
    assert "take 7.2 GB" in said
    assert "not in the total: seal (1)." in said
    assert pass_rate([Step(16, 4)]) == 4


def test_a_job_times_its_clips_only_when_asked(folder, monkeypatch):
    def main(spec, context):
        list(progress(range(2), 2))
        list(progress(range(5), 5, "epoch"))
        with progress(None, 16) as bar:
            bar.update(16)

    Path("spec.json").write_text("{}")
    monkeypatch.setattr(sys, "argv", ["job", "spec.json", "out", "--threads", "3"])
    run_job(Settings, main)
    assert [path.name for path in folder.iterdir()] == ["spec.json"]
    monkeypatch.setenv(VARIABLE, "timings")
    run_job(Settings, main)
    record = json.loads(timings_file(Path("timings"), Path("spec.json")).read_text())
    assert (record["threads"], [clips for clips, _ in record["steps"]]) == (3, [1, 1, 16])


def test_a_failure_names_the_job_at_fault_and_its_log(folder):
    logs = {
        "results/logs/evaluate/run/fine.log": "scored 2 clips\n",
        "results/logs/evaluate/run/large.log": "torch.OutOfMemoryError: CUDA out of memory.\n",
        "slurm.log": "slurmstepd-n1: error: JOB 7 CANCELLED DUE TO TIME LIMIT\n",
    }
    for name, text in logs.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    fine, large, slurm = map(Path, logs)
    killed = FailedJob("train", [Path("results/logs/train/never.log"), slurm])
    said = _failures([FailedJob("evaluate", [fine]), FailedJob("evaluate", [large]), killed])
    assert said.splitlines()[1:] == [
        "evaluate run/large: CUDA out of memory.",
        f"  log: {folder / large}",
        "train never: JOB 7 CANCELLED DUE TO TIME LIMIT.",
        f"  log: {folder / slurm}",
    ]


def test_only_a_rehearsals_own_files_are_ever_deleted(folder):
    real = folder / "results/table4.csv"
    real.parent.mkdir()
    real.touch()
    with pytest.raises(InputError, match="is no rehearsal's"):
        rehearse(None, [], [], None, ".")
    place = folder / "rehearsal"
    with folders.emptied(place):
        (place / "results").symlink_to(real.parent)
        (place / "cache").mkdir()
        with pytest.raises(InputError, match="another rehearsal"), folders.emptied(place):
            pass
    with folders.emptied(place):
        assert not any((place / name).exists() for name in ("results", "cache"))
    assert real.exists()


def test_relative_paths_still_lead_to_the_users_files(folder):
    for name in ("k.zarr", "saved", "encoder", "transformers"):
        Path(name).mkdir()
    Path("words.yaml").touch()
    user = PAPER | {
        "datasets": {"kinetics400": {"store": "k.zarr"}},
        "roles": {"pretraining": {"i3d_flow": "saved"}},
        "text": {
            "encoder": {"library": "transformers", "name": "encoder"},
            "descriptions": {"ucf101": "words.yaml"},
        },
    }
    config = load_config(merged(user, folders.absolute_paths(load_config(user))))
    assert config.data_root == folder / "data"
    assert config.datasets["kinetics400"].store == str(folder / "k.zarr")
    assert config.roles.pretraining == {"i3d_flow": folder / "saved"}
    assert config.text.encoder.name == str(folder / "encoder")
    assert config.text.descriptions == {"ssv2": Path("none"), "ucf101": folder / "words.yaml"}
    assert (config.models, config.features) == (
        load_config(user).models,
        load_config(user).features,
    )
