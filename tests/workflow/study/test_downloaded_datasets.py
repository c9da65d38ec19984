"""`motion study` and `motion doctor` on Kinetics as CVDF publishes it."""

import shutil

import pytest

from motion import InputError
from motion.core.files import read_yaml
from tests.footage import sliding, write_video
from workflow.commands.study import study
from workflow.config.layers import load_config
from workflow.doctor.inputs import PlannedRun

TARGET = "results/studies/k400/summary.csv"
HEADER = "label,youtube_id,time_start,time_end,split,is_cc\n"
REPLACEMENTS = "replacement/replacement_for_corrupted_k400"


@pytest.fixture
def download(folder):
    """Eight clips are listed. The first is damaged and replaced, and the second is lost."""
    root = folder / "k400"
    lists = {"train": HEADER, "val": HEADER}
    for number in range(8):
        part = "train" if number < 6 else "val"
        label = "run" if number % 2 else "jog"
        lists[part] += f"{label},{number:011},0,10,{part},0\n"
        name = f"{number:011}_000000_000010.mp4"
        if number == 0:
            (root / part).mkdir(parents=True)
            (root / part / name).write_text("damaged")
            write_video(root / REPLACEMENTS / name, sliding())
        elif number > 1:
            write_video(root / part / name, sliding(seed=number))
    (root / "annotations").mkdir()
    for part, text in lists.items():
        (root / f"annotations/{part}.csv").write_text(text)
    return root


def plan_study(source, out):
    study(str(source), str(out), 1, True, {}, recipe=None, learner=["descriptors"], size=32)


def test_a_study_takes_the_official_split_and_the_doctor_reads_its_clips(download, folder):
    plan_study(download, folder / "out")
    config = load_config(read_yaml(folder / "out/study.yaml"))
    assert config.datasets["k400"].format == "kinetics"
    assert config.studies["k400"].split
    planned = PlannedRun(config, [TARGET])
    assert [finding.level for finding in planned.check_datasets()] == ["ok"]
    assert REPLACEMENTS in planned.footage()["k400"][0].path


def test_a_study_and_the_doctor_say_that_the_lists_are_missing(download, folder):
    shutil.rmtree(download / "annotations")
    with pytest.raises(InputError, match=r"download of Kinetics.*annotations/train\.csv"):
        plan_study(download, folder / "out")
    assert not (folder / "out").exists()
    datasets = {"k400": {"format": "kinetics", "root": str(download)}}
    config = load_config({"datasets": datasets, "studies": {"k400": {"dataset": "k400"}}})
    (finding,) = PlannedRun(config, [TARGET]).check_datasets()
    assert finding.level == "problem"
    assert "annotations/train.csv or kinetics-400_train.csv is missing" in finding.text
