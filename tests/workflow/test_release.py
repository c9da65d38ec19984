"""What each release made, with its own code from git, still works."""

import json
import shutil
import subprocess

import numpy as np
import pytest

import motion
from models.cdtd.model import Cdtd
from motion.cli import main
from motion.cli import predict_main as predict
from motion.extraction import cpu
from tests.projects import (
    jobs_in,
    rows_of,
    run,
    study,
    warm_jobs,
    warm_python,
    write_lab,
    write_yaml,
)
from workflow.config.layers import merged
from workflow.jobs.environment import PROJECT

pytestmark = pytest.mark.slow

RELEASES = ["4a15292", "5793ffb"]
LEARNERS = ["probe", "cdtd", "i3d"]
MODELS = [f"results/studies/{learner}/model" for learner in LEARNERS]
SNAKEMAKE = ["snakemake", "--cores", "2", "--nocolor", "--show-failed-logs"]
EXTRACT = ["extract", "data/lab", "lab.zarr", "--recipe", "demo", "--workers", "1"]
PREDICT = ["data/lab", "--format", "json", "--top", "9"]
# Run by the release. A first-phase CDTD model has no command of its own.
RECORD = """
import sys, pathlib, numpy, torch, motion
from models.cdtd.model import Cdtd
assert motion.__file__.startswith(sys.argv[1])
store = motion.open_store("lab.zarr")
model = Cdtd.load(next(pathlib.Path().glob("results/runs/classifier-*/model")))
features = torch.randn(5, 4, len(model.representation.mean))
logits = model.classifier(model.representation.latents(features), torch.empty(0)).detach()
arrays = {kind: [getattr(store, kind)(clip) for clip in store.ids] for kind in ("flow", "mhi")}
numpy.savez("recorded", ids=store.ids, features=features, logits=logits, **arrays)
"""


@pytest.fixture(scope="module", params=RELEASES)
def released(request, tmp_path_factory):
    """A `motion init` folder, with all that the release made and said in it."""
    code, folder = tmp_path_factory.mktemp("release"), tmp_path_factory.mktemp("lab")
    archive = subprocess.run(
        ["git", "archive", request.param], cwd=PROJECT, capture_output=True, check=False
    )
    if archive.returncode:
        pytest.skip(f"needs a clone with its history: {archive.stderr.decode()}")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=code, check=True)

    def python(*arguments):
        return run(*warm_python(), *arguments, cwd=folder, source=code)

    python("-m", "motion", "init", ".")
    config = merged(study(), {"roles": {"pretraining": "none"}})
    del config["audit"], config["report"]  # later keys
    config["study_input"] |= {"crop.flow": 32, "crop.mhi": 32}  # which the first release needed
    config["studies"] = {x: config["studies"]["lab"] | {"learners": [x]} for x in LEARNERS}
    write_yaml(write_lab(folder) / "config.yaml", config)
    python("-m", "motion", *EXTRACT)
    targets = ["results/leak.csv", *(f"{model}/model.json" for model in MODELS)]
    run(*SNAKEMAKE, *targets, cwd=folder, source=code, **warm_jobs())
    python("-c", RECORD, code)
    for model in MODELS:
        said = python("-c", "from models.use.cli import main; main()", model, *PREDICT)
        (folder / model).with_name("said.json").write_text(said)
    return folder


@pytest.fixture
def lab(released, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(released, tmp_path / "lab"))
    return tmp_path / "lab"


def test_its_store_gives_the_same_arrays_and_no_clip_is_decoded_again(lab, monkeypatch):
    def fail(clip, *_):
        raise AssertionError(f"{clip.id} was decoded again")

    monkeypatch.setattr(cpu, "extract_clip", fail)
    described = {path: path.read_bytes() for path in lab.glob("lab.zarr/**/*.json")}
    main([*EXTRACT, "--backend", "numba"])
    main(["verify", "lab.zarr"])
    assert {path: path.read_bytes() for path in described} == described
    store, recorded = motion.open_store("lab.zarr"), np.load("recorded.npz")
    assert store.ids == recorded["ids"].tolist() != []
    np.testing.assert_array_equal([store.flow(clip) for clip in store.ids], recorded["flow"])
    np.testing.assert_array_equal([store.mhi(clip) for clip in store.ids], recorded["mhi"])


@pytest.mark.parametrize("model", MODELS)
def test_its_models_predict_the_same_scores_before_and_after_an_upgrade(lab, capsys, model):
    def scores(text):
        return {(r["video"], x["label"]): x["score"] for r in json.loads(text) for x in r["top"]}

    predict([model, *PREDICT])
    said = scores((lab / model).with_name("said.json").read_text())
    assert len(said) == 12 * 3
    assert scores(capsys.readouterr().out) == pytest.approx(said, abs=1e-4)

    # The graph is exported anew, so it is held to the same scores, and not to the same bytes.
    before = {path: path.read_bytes() for path in (lab / model).iterdir() if path.suffix != ".onnx"}
    predict(["--upgrade", model])
    assert {path: path.read_bytes() for path in before} == before
    loaded, videos = motion.load_model(model), {video for video, _ in said}
    found = {(video, k): x for video in videos for k, x in loaded.predict(video).items()}
    assert found == pytest.approx(said, abs=2e-3)


def test_its_cdtd_model_gives_the_same_logits(lab):
    import torch

    model = Cdtd.load(next(lab.glob("results/runs/classifier-*/model")))
    recorded = np.load("recorded.npz")
    logits = model(torch.from_numpy(recorded["features"]), torch.empty(0)).detach()
    np.testing.assert_allclose(logits, recorded["logits"], atol=1e-5)


def test_each_kind_of_model_is_described_as_it_described_it(lab):
    from models.cdtd.settings import CdtdConfig
    from models.export.settings import RecogniserConfig
    from models.networks.settings import NetworkConfig

    kinds = {"network": NetworkConfig, "cdtd": CdtdConfig, "frozen_features": RecogniserConfig}
    described = {path: json.loads(path.read_text()) for path in lab.rglob("model.json")}
    assert {values["kind"] for values in described.values()} == set(kinds)
    for path, values in described.items():
        assert json.loads(kinds[values["kind"]].read(path.parent).model_dump_json()) == values


def test_the_workflow_extracts_nothing_again_for_the_stores_that_it_made(lab):
    (lab / "results/leak.csv").unlink()
    jobs = jobs_in(run(*SNAKEMAKE, "--dry-run", "results/leak.csv", cwd=lab))
    assert "table leak" in jobs
    assert not [job for job in jobs if job.startswith("extract")]


def test_its_network_stands_in_for_pretraining(lab):
    shutil.copytree("results/studies/i3d/model", "saved")
    described = json.loads((lab / "saved/model.json").read_text())
    described.pop("training_videos", None)  # they hold the test's, for which it would be refused
    (lab / "saved/model.json").write_text(json.dumps(described))
    roles = {"pretraining": {"i3d_flow_mhi": "saved"}}
    write_yaml(lab / "saved.yaml", {"roles": roles, "report": {"min_fit": 0}})
    options = ["--configfile", "saved.yaml"]
    run(*SNAKEMAKE, "results/leak.csv", *options, cwd=lab, **warm_jobs())
    row = rows_of(lab / "results/leak.csv")[-1]
    assert row["source"] == "measured"
    assert row["data"].startswith("lab + saved model")
    assert "does not record all its videos" in (lab / "results/leak.md").read_text()
