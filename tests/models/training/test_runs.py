"""What a run starts from, and what it records."""

import json

import torch

from models.networks.network import Network
from models.training.runs import initial_network
from motion.core.files import digest
from tests import runs
from tests.stores import files_of
from tests.training import read_record, same_weights, train


def test_a_run_starts_from_the_pretrained_encoder_with_a_fresh_class_head(tmp_path):
    train("pretrain", runs.compact_spec("pretrain", tmp_path, epochs=1), tmp_path / "run")
    spec = runs.compact_spec("adapt", tmp_path / "next")
    started = initial_network(runs.changed(spec, start=tmp_path / "run/model"))
    pretrained = Network.load(tmp_path / "run/model")

    def is_taken_over(part):
        weights = started.get_submodule(part).state_dict()
        return same_weights(weights, pretrained.get_submodule(part).state_dict())

    assert is_taken_over("encoder")
    assert is_taken_over("text_head.project")
    assert not is_taken_over("class_head")


def test_a_model_records_its_source_and_target_videos_and_those_of_its_start(tmp_path):
    def from_video(source, fingerprint):
        examples = [example._replace(fingerprint=fingerprint) for example in source.examples()]
        return runs.listing(source, examples)

    first = runs.spec("pretrain", tmp_path / "first", epochs=1)
    train("pretrain", runs.changed(first, source=from_video(first.source, "a")), tmp_path)
    second = runs.spec("adapt", tmp_path / "second", epochs=1)
    second = runs.changed(
        second,
        source=from_video(second.source, "b"),
        target=from_video(second.target, "c"),
        start=tmp_path / "model",
    )
    train("adapt", second, tmp_path / "run")
    recorded = json.loads((tmp_path / "run/model/model.json").read_text())["training_videos"]
    assert recorded == sorted(digest(fingerprint) for fingerprint in "abc")


def test_a_runs_record_has_its_versions_and_no_token_of_its_store(tmp_path):
    spec = runs.spec("attack", tmp_path, epochs=1)
    source = runs.listing(spec.source, spec.source.examples()[:6])
    with files_of(tmp_path / "store") as address:
        stores = dict.fromkeys(source.stores, f"{address}?token=secret")
        train("attack", runs.changed(spec, source=runs.changed(source, stores=stores)), tmp_path)
    record = read_record(tmp_path)
    assert set(record["spec"]["source"]["stores"].values()) == {f"{address}?token=..."}
    assert record["versions"]["torch"] in torch.__version__
