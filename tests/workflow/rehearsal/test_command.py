"""A rehearsal of Table 4, on downloads of which only a few videos are there."""

import pickle
import re
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from motion import InputError
from motion.core.files import read_yaml
from tests.footage import sliding, write_video
from tests.projects import TINY, rows_of, run, warm_jobs, write_yaml
from workflow.commands.failures import FailedJob
from workflow.config.layers import CONFIG, load_config, merged
from workflow.config.schema import Config
from workflow.layouts.table import TableLayout
from workflow.rehearsal import cuts, printing
from workflow.rehearsal.clips import ChosenClips, FullBenchmarks, choose_clips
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
SHORT_LAYOUT = TableLayout.parse(TABLE4 | {"rows": [{"method": "i3d_flow"}]}, "table4")
UCF_CLASSES = """Archery Basketball Biking Fencing GolfSwing HorseRiding PullUps Punch PushUps
RockClimbingIndoor RopeClimbing SoccerPenalty WalkingWithDog""".split()
HMDB_CLASSES = load_config(PAPER).benchmarks["hmdb12"].classes


def write_lines(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines))


def write_kinetics_lists(root):
    """List 100 training clips and 10 others. Return the paths of the first six."""
    heading = "label,youtube_id,time_start,time_end,split,is_cc"
    for side, count in (("train", 100), ("val", 10)):
        labels = ["archery", "yoga"] * (count // 2)
        rows = [f"{label},{side}{number:03},10,20,{side},0" for number, label in enumerate(labels)]
        write_lines(root / f"annotations/{side}.csv", [heading, *rows])
    return [root / f"train/train{number:03}_000010_000020.mp4" for number in range(6)]


def write_ucf_lists(root):
    """List a test clip and three training clips for each class. Return their paths."""
    names = []
    for label in UCF_CLASSES:
        names += [f"{label}/v_{label}_g0{group}_c01.avi" for group in range(4)]
    test = [name for name in names if "g00" in name]
    training = [name for name in names if "g00" not in name]
    lists = root / "ucfTrainTestlist"
    classes = [f"{number} {label}" for number, label in enumerate(UCF_CLASSES)]
    write_lines(lists / "classInd.txt", classes)
    for split in "123":
        write_lines(lists / f"testlist0{split}.txt", test)
        write_lines(lists / f"trainlist0{split}.txt", training)
    return [root / "UCF-101" / name for name in names]


def write_hmdb_lists(root):
    """List a test clip and three training clips for each class. Return their paths."""
    paths = []
    for label in HMDB_CLASSES:
        names = [f"film{film}_{label}_f_nm_np1_fr_med_0.avi" for film in range(4)]
        lines = [f"{names[0]} 2", *(f"{name} 1" for name in names[1:])]
        for split in "123":
            write_lines(root / f"testTrainMulti_7030_splits/{label}_test_split{split}.txt", lines)
        paths += [root / label / name for name in names]
    return paths


@pytest.fixture
def downloads(folder):
    """The lists of Table 4's three datasets, their privacy labels, and a few videos of each."""
    root = folder / "data"
    videos = write_kinetics_lists(root / "kinetics400/k400")
    (root / "stprivacy").mkdir()
    for dataset, write_lists in (("ucf101", write_ucf_lists), ("hmdb51", write_hmdb_lists)):
        paths = write_lists(root / dataset)
        labels = {path.name: np.full(5, number % 2) for number, path in enumerate(paths)}
        file = root / f"stprivacy/{dataset}_privacy_attribute_label.pickle"
        file.write_bytes(pickle.dumps(labels, protocol=4))
        videos += paths[:8]
    for seed, path in enumerate(videos):
        write_video(path, sliding(seed=seed))
    return root


class Planned(NamedTuple):
    full_jobs: list[CountedJob]
    choices: dict[str, ChosenClips]  # by benchmark
    cut_config: Config


def plan(user, size=cuts.ON_CPUS, layout=SHORT_LAYOUT):
    config = load_config(user)
    benchmarks = FullBenchmarks(config)
    jobs = plan_jobs(config, layout, "table4", benchmarks)
    choices = choose_clips(config, layout, benchmarks, size)
    cut_config = load_config(merged(user, cuts.cut_config(config, choices, size)))
    return Planned(jobs, {choice.benchmark: choice for choice in choices}, cut_config)


@pytest.mark.slow
def test_a_rehearsal_runs_every_rule_apart_from_the_real_run(folder, downloads):
    rows = [{"method": "majority"}, {"method": "i3d_flow"}, {"method": "strongest_flow"}]
    write_yaml(folder / "tables/table4.yaml", TABLE4 | {"rows": rows})
    write_yaml(folder / "config.yaml", SMALL)
    command = [sys.executable, "-m", "motion", "rehearse", "--cores", "2"]
    output = run(*command, "--config", "preset=paper", cwd=folder, **warm_jobs())
    names = {path.name for path in folder.iterdir()}
    assert names == {"config.yaml", "data", "rehearsal", "tables"}
    assert output.endswith((folder / "rehearsal/estimate.txt").read_text())
    assert "the full run would stop" in output
    assert "in batches of 2" in output

    lines = [re.split(r"  +", line) for line in output.splitlines()]
    table = {cells[0].removesuffix(" *"): cells[1:] for cells in lines if len(cells) > 3}
    # 40 epochs of 7 batches of 16.
    assert table["train pretrain i3d_flow"][:3] == ["1", "4,480", "280"]
    assert table["extract kinetics400 flow-mhi"][:2] == ["1", "110"]
    assert {"evaluate attack i3d_flow", "features describe", "Total"} < set(table)
    assert "evaluate strongest (2)" in " ".join(output.split())

    results = folder / "rehearsal/results"
    assert [path.name for path in results.glob("*.csv")] == ["not-a-result.csv"]
    for row in rows_of(results / "not-a-result.csv"):
        assert row["setting"].startswith("rehearsal/")
    assert "not a result" in (results / "not-a-result.md").read_text()

    # A store brings its own view of a benchmark, which must be cut as well.
    store = {"root": "nowhere", "store": str(results / "stores/hmdb51.zarr")}
    user = PAPER | {"datasets": {"hmdb51": store}}
    clips = FullBenchmarks(load_config(user)).listed("hmdb12").clips
    user["benchmarks"] = {"hmdb12": {"only": [clips[0].id]}}
    assert FullBenchmarks(load_config(user)).listed("hmdb12").clips == clips[:1]
    assert len(clips) > 1


def test_the_demo_can_be_rehearsed_too(folder):
    full, _, cut = plan({"preset": "demo"}, layout=LAYOUT)
    rehearsed = plan_jobs(cut, LAYOUT, "table4")
    assert {job.kind for job in rehearsed if job.clips} == {job.kind for job in full if job.clips}
    assert {job.clips for job in rehearsed if job.rule == "extract"} == {4, 6}


def test_every_kind_of_job_of_the_papers_table_is_rehearsed_at_its_own_size(downloads):
    full, _, cut = plan(PAPER, layout=LAYOUT)
    rehearsed = plan_jobs(cut, cuts.mark_as_rehearsal(LAYOUT), "table4")
    assert {job.kind for job in rehearsed} == {job.kind for job in full}
    paper = load_config(PAPER)
    assert cut.streams() == paper.streams()
    assert cut.crop == paper.crop
    assert cut.text == paper.text
    for name, model in cut.models.items():
        assert model.architecture == paper.models[name].architecture
    assert {(job.clips, job.steps) for job in rehearsed if job.rule == "train"} == {(8, 4)}
    # HMDB has 36 training clips. Each is drawn 4 times in 50 epochs, in batches of 32 or of 8.
    counts = {job.kind: (job.clips, job.steps) for job in full}
    assert counts["train attack-frame_rgb-hmdb12"] == (50 * 5 * 32, 50 * 5)
    assert counts["train attack-i3d_flow-hmdb12"] == (50 * 18 * 8, 50 * 18)


def test_a_gpu_keeps_the_batches(downloads):
    cut = plan(PAPER, cuts.ON_GPUS).cut_config
    assert cut.training.pretrain.batch == 16
    assert cut.training.attack.draws == 4
    assert cut.models["frame_rgb"].training["attack"] == {"batch": 32, "epochs": 4}


def test_clips_that_may_be_missing_are_not_counted(downloads):
    jobs, choices, _ = plan(PAPER | {"datasets": {"kinetics400": {"max_missing": 0.95}}})
    assert [job.clips for job in jobs if job.stage.startswith("extract kinetics400")] == [6]
    assert choices["kinetics400"].is_complete
    assert not choices["ucf12"].is_complete


def test_damaged_clips_are_passed_over_until_too_few_are_left(downloads):
    videos = sorted(downloads.glob("kinetics400/k400/train/*"))
    for path in videos[:4]:
        path.write_bytes(b"")
    choice = plan(PAPER).choices["kinetics400"]
    assert sorted(Path(clip.path).absolute() for clip in choice.training) == videos[4:]
    videos[4].write_bytes(b"")
    with pytest.raises(InputError, match=r"needs 2 training clips .* has 1\. .* cannot be read"):
        plan(PAPER)


def test_a_benchmark_keeps_only_the_named_clips_and_their_classes(downloads):
    def keep_only(*names):
        config = load_config(PAPER | {"benchmarks": {"ucf12": {"only": names}}})
        return FullBenchmarks(config).listed("ucf12")

    table = keep_only("v_Biking_g01_c01")
    assert [clip.id for clip in table.clips] == ["Biking/v_Biking_g01_c01"]
    assert table.classes == ["ride_bike"]
    with pytest.raises(InputError, match="not listed: v_Biking_g99_c01"):
        keep_only("v_Biking_g01_c01", "v_Biking_g99_c01")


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
    failed = [FailedJob("evaluate", [fine]), FailedJob("evaluate", [large]), killed]
    assert printing.format_failures(failed).splitlines()[1:] == [
        "evaluate run/large: CUDA out of memory.",
        f"  log: {folder / large}",
        "train never: JOB 7 CANCELLED DUE TO TIME LIMIT.",
        f"  log: {folder / slurm}",
    ]
