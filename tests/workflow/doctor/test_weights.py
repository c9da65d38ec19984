"""The doctor looks for weights in caches and on a stand-in for the hub."""

from types import SimpleNamespace

import flask
import pytest
from huggingface_hub import constants
from huggingface_hub.utils import _cache_manager

from motion.core.files import write_text
from tests.projects import LAB, write_lab
from tests.servers import serving
from workflow.config.layers import load_config
from workflow.doctor import weights
from workflow.doctor.inputs import PlannedRun

ENCODER = "lab/encoder"
COMMIT = "1" * 40


@pytest.fixture
def hub(folder, monkeypatch):
    """A server that notes each request in `requests`, and answers with `status`."""
    state = SimpleNamespace(requests=[], status=200, headers={"ETag": "1", "X-Repo-Commit": COMMIT})
    application = flask.Flask("hub")

    @application.route("/<path:name>")
    def answer(name):
        state.requests.append(f"{flask.request.method} {name.partition('/resolve')[0]}")
        return "{}", state.status, state.headers

    with serving(application) as state.address:
        template = state.address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", state.address)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(_cache_manager, "HF_HUB_CACHE", str(folder / "hub"))
        monkeypatch.setenv("TORCH_HOME", str(folder / "torch"))
        yield state


def check_encoder():
    """Return the one finding on a run that needs nothing but a text encoder."""
    specs = {
        "text_bank": [{"encoder": {"library": "transformers", "name": ENCODER, "weights": None}}]
    }
    planned = SimpleNamespace(specs=lambda rule, pending_only: specs.get(rule, []))
    (finding,) = weights.check_weights(planned)
    return finding


def test_a_plans_weights_are_looked_for_and_not_fetched(folder, hub):
    write_lab(folder)
    planned = PlannedRun(load_config(LAB), ["results/leak.csv"])
    list(planned.check_datasets())
    assert [finding.level for finding in weights.check_weights(planned)] == ["ok"]
    assert [line.split()[0] for line in hub.requests if "all-MiniLM" in line] == ["HEAD"]


def test_a_model_that_the_hub_refuses_is_a_problem(hub):
    hub.status = 401
    finding = check_encoder()
    assert finding.level == "problem"
    assert finding.text.startswith(f"cannot get {ENCODER}")


def test_a_repository_needs_no_config_file(hub):
    hub.status = 404
    hub.headers["X-Error-Code"] = "EntryNotFound"
    assert check_encoder().level == "ok"


@pytest.mark.parametrize(("file", "n_requests"), [("model.safetensors", 0), ("config.json", 1)])
def test_the_hub_is_asked_unless_its_cache_has_the_weights(folder, hub, file, n_requests):
    write_text(folder / f"hub/models--lab--encoder/snapshots/{COMMIT}/{file}", "")
    assert check_encoder().level == "ok"
    assert len(hub.requests) == n_requests


@pytest.mark.parametrize(("status", "level"), [(200, "ok"), (404, "problem")])
def test_weights_at_an_address_are_looked_for_there(hub, monkeypatch, status, level):
    monkeypatch.setattr(weights, "_find_source", lambda model: f"{hub.address}/weights.pth")
    hub.status = status
    assert check_encoder().level == level
    assert hub.requests == ["HEAD weights.pth"]
