"""Stores behind proxies, passwords, tokens and busy servers, all on loopback."""

import json
import multiprocessing
import pickle
import time
from email.utils import formatdate

import flask
import fsspec
import pytest

import motion
from motion import InputError
from motion.core.addresses import censor
from motion.store.reading.remote import MAX_ATTEMPTS
from tests.footage import FLOW
from tests.servers import serving
from tests.stores import (
    HARMS,
    everything,
    files_of,
    run,
)

SECRET = "s3cr3t"
TOKEN = f"token={SECRET}%2F%2B%3d+::~&expires=1"


@pytest.fixture(autouse=True)
def _no_proxy_of_the_machine(monkeypatch):
    for name in ("http_proxy", "https_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_store_is_read_and_verified_over_http_even_after_a_fork(store):
    with files_of(store) as address:
        assert everything(address) == everything(store)
        run("verify", address)
        opened = motion.open_store(address)
        child = multiprocessing.get_context("fork").Process(target=opened.flow, args=["bob/c"])
        child.start()
        child.join(60)
        assert child.exitcode == 0
        HARMS["missing"](store / FLOW.name)
        with pytest.raises(InputError, match="is missing"):
            everything(address)


def answering(status, asked, headers=(), times=99):
    """Return a hook that refuses so many requests, and notes each path in `asked`."""

    def hook():
        asked.append(flask.request.path)
        return ("", status, dict(headers)) if len(asked) <= times else None

    return hook


@pytest.mark.parametrize(("scheme", "method"), [("http", "GET"), ("https", "CONNECT")])
def test_the_proxy_of_the_environment_is_asked_unless_no_proxy_names_the_host(
    store, monkeypatch, scheme, method
):
    asked = []

    def proxy(request, respond):
        asked.append((request["REQUEST_METHOD"], "HTTP_PROXY_AUTHORIZATION" in request))
        respond("407 Who are you", [("Content-Length", "0")])
        return []

    with serving(proxy) as between, files_of(store) as address:
        monkeypatch.setenv(f"{scheme.upper()}_PROXY", between.replace("//", f"//ann:{SECRET}@"))
        with pytest.raises(InputError, match=r"407.*HTTPS_PROXY") as error:
            motion.open_store(address.replace("http", scheme))
        assert asked == [(method, True)]
        assert SECRET not in str(error.value)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        assert everything(address) == everything(store)


@pytest.mark.parametrize("as_date", [False, True])
def test_a_busy_server_is_left_alone_for_as_long_as_it_asks(store, monkeypatch, caplog, as_date):
    caplog.set_level("INFO", "motion")
    pauses = []
    monkeypatch.setattr("tenacity.nap.time.sleep", pauses.append)
    after = formatdate(time.time() + 100, usegmt=True) if as_date else "100"
    with files_of(store, hook=answering(429, [], {"Retry-After": after}, 1)) as address:
        assert everything(address) == everything(store)
    assert pauses == [pytest.approx(85, abs=15)]
    assert "as the server asks" in caplog.text


@pytest.mark.parametrize(
    ("status", "headers", "attempts", "message"),
    [
        (401, {}, 1, "password or the token"),
        (403, {}, 1, "still holds"),
        (410, {}, 1, "410"),
        (503, {"Retry-After": "3600"}, 1, "wait 3,600 s"),
        (503, {"Retry-After": "soon"}, MAX_ATTEMPTS, "503"),
        (408, {}, MAX_ATTEMPTS, "408"),
    ],
)
def test_only_what_may_pass_is_tried_again(store, status, headers, attempts, message):
    asked = []
    hook = answering(status, asked, headers)
    with files_of(store, hook=hook) as address, pytest.raises(InputError, match=message):
        motion.open_store(address)
    assert len(asked) == attempts


def test_a_password_and_a_token_reach_the_server_as_written_and_no_message(store, tmp_path, capsys):
    def hook():
        known = flask.request.authorization.password == f"{SECRET}/@"
        return None if known and flask.request.query_string.decode() == TOKEN else ("", 401)

    moved = store.rename(tmp_path / "läb 1")
    with files_of(tmp_path, hook=hook) as server:
        address = server.replace("//", f"//ann:{SECRET}%2F%40@") + f"/läb 1/?{TOKEN}"
        opened = motion.open_store(address)
        assert everything(address) == everything(moved)
        assert pickle.loads(pickle.dumps(opened)).flow("bob/c").any()
        address = address.replace(" ", "%20")
        run("info", address)
        run("verify", address)
        run("pull", address, tmp_path / "pulled")
        run("export", address, tmp_path / "exported")
        output = [repr(opened), *capsys.readouterr()]
        for mistake in (
            ["show", address, "nobody"],
            ["export", address, tmp_path / "x", "--recipe", "paper"],
            ["info", address.replace("l%C3", "x").replace("lä", "x")],
            ["info", address.replace("%2F%40", "")],
            ["info", address.replace("%2F%40", "/#")],
            ["extract", address, tmp_path / "x"],
        ):
            with pytest.raises(SystemExit, match="error: ") as error:
                run(*mistake)
            output.append(str(error.value))
        for mistake in (["pull", moved], ["extract", moved], ["info", moved], ["erase"]):
            with pytest.raises(SystemExit, match="2"):
                run(*mistake, address)
            output += capsys.readouterr()
    assert not [text for text in output if SECRET in text]


def test_json_keeps_its_form_when_it_is_censored():
    text = json.dumps({"flow": f"https://ann:{SECRET}@lab/a.zarr?{TOKEN}", "rate": "a=b"})
    wanted = {"flow": "https://lab/a.zarr?token=...&expires=1", "rate": "a=b"}
    assert json.loads(censor(text)) == wanted


@pytest.fixture
def bucket(store, monkeypatch):
    """Serve the store as `s3://lab/public-read` and `s3://lab/private`, to a user with no key."""
    from moto.server import DomainDispatcherApplication, create_backend_app  # it is slow to import

    for name in ("ACCESS_KEY_ID", "SECRET_ACCESS_KEY", "PROFILE"):
        monkeypatch.delenv(f"AWS_{name}", raising=False)
    for name in ("SHARED_CREDENTIALS_FILE", "CONFIG_FILE"):
        monkeypatch.setenv(f"AWS_{name}", str(store / "none"))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    with serving(DomainDispatcherApplication(create_backend_app)) as address:
        monkeypatch.setenv("AWS_ENDPOINT_URL", address)
        owner = fsspec.filesystem("s3", key="a", secret="b")
        owner.mkdir("lab")
        for access in ("public-read", "private"):
            owner.put(str(store), f"lab/{access}", recursive=True, ACL=access)
        owner.clear_instance_cache()
        yield owner
        owner.clear_instance_cache()


@pytest.mark.slow
def test_only_a_private_store_in_s3_needs_credentials(store, bucket, tmp_path, monkeypatch):
    whole = everything(store)
    assert everything("s3://lab/public-read") == whole
    with pytest.raises(InputError, match="no credentials"):
        motion.open_store("s3://lab/private")

    bucket.clear_instance_cache()  # a connection looks for credentials only once
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "a")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "b")
    assert everything("s3://lab/private") == whole
    run("pull", "s3://lab/private", tmp_path / "copy")
    assert everything(tmp_path / "copy") == whole
