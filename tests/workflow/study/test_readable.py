"""A study opens one clip of each kind before any job."""

from contextlib import chdir

import numpy as np
import pytest

from motion import InputError
from motion.core.layout import STUDY_OPTIONS
from tests.footage import saved, sliding, write_images, write_video
from workflow.commands import study as command


@pytest.fixture
def lab(tmp_path):
    for seed in range(6):
        write_video(tmp_path / f"lab/{'ab'[seed % 2]}/{seed}.mp4", sliding(4, seed=seed))
    return tmp_path / "lab"


def study(lab, *, no_run=True, **options):
    with chdir(lab.parent):
        options = {"recipe": None, "learner": ["descriptors"], "folds": 2} | options
        command.main(source="lab", folder="out", cores=1, no_run=no_run, dataset_keys={}, **options)


@pytest.mark.parametrize("no_run", [True, False])
def test_a_kind_that_cannot_be_read_stops_it_before_any_job(lab, monkeypatch, no_run):
    monkeypatch.setattr(command, "run_snakemake", pytest.fail)
    np.savez(lab / "a/two.npz", rgb=sliding(), depth=sliding(seed=1))
    write_images(lab / "b/stereo", sliding(), "left_{}.png")
    write_images(lab / "b/stereo", sliding(), "right_{}.png")
    causes = r"\.npz files .*two.npz: several of its arrays.* \.png frames .*more than one series"
    with pytest.raises(InputError, match=causes):
        study(lab, no_run=no_run)
    assert "datasets" not in (lab.parent / "out" / STUDY_OPTIONS).read_text()


def test_files_are_read_as_the_recipe_says(lab, capsys):
    np.savez(lab / "a/two.npz", rgb=sliding(), depth=sliding(seed=1))
    (lab.parent / "recipe.yaml").write_text("key: rgb")
    study(lab, recipe="recipe.yaml")
    assert "made out" in capsys.readouterr().out


def test_a_broken_file_among_good_ones_of_its_kind_does_not_stop_it(lab, capsys):
    (lab / "a/0.mp4").write_bytes(b"broken")
    study(lab)
    assert "made out" in capsys.readouterr().out


def test_a_kind_that_extraction_may_skip_gets_a_warning(lab, caplog):
    for seed in range(14):
        saved(lab / f"{'ab'[seed % 2]}/array{seed}.npy", sliding(4, seed=seed))
    (lab / "a/old.avi").write_bytes(b"broken")
    study(lab)
    assert "1 clip(s) in .avi files cannot be read" in caplog.text
