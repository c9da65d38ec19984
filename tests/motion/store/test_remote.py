"""Stores behind proxies, passwords, tokens and busy servers, all on loopback."""

import json
import pickle
import time
from email.utils import formatdate

import flask
import fsspec
import pytest
from moto.server import DomainDispatcherApplication, create_backend_app

import motion
from motion import InputError
from motion.core.addresses import censor
from motion.store import access
from tests.servers import serving
from tests.stores import everything, files_of, run

SECRET = "s3cr3t"
TOKEN = f"token={SECRET}%2F%2B%3d+::~&expires=1"


@pytest.fixture(autouse=True)
def _no_proxy_of_the_machine(monkeypatch):
    for name in ("http_proxy", "https_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


def answering(status, asked, headers=(), times=99):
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
        assert (asked, SECRET in str(error.value)) == ([(method, True)], False)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        assert everything(address) == everything(store)


@pytest.mark.parametrize("as_date", [False, True])
def test_a_busy_server_is_left_alone_for_as_long_as_it_asks(store, monkeypatch, as_date):
    monkeypatch.setattr("tenacity.nap.time.sleep", (pauses := []).append)
    after = formatdate(time.time() + 100, usegmt=True) if as_date else "100"
    with files_of(store, hook=answering(429, [], {"Retry-After": after}, 1)) as address:
        assert everything(address) == everything(store)
    assert pauses == [pytest.approx(85, abs=15)]


@pytest.mark.parametrize(
    ("status", "headers", "attempts", "said"),
    [
        (401, {}, 1, "password or the token"),
        (403, {}, 1, "still holds"),
        (410, {}, 1, "410"),
        (503, {"Retry-After": "3600"}, 1, "wait 3,600 s"),
        (503, {"Retry-After": "soon"}, access.ATTEMPTS, "503"),
        (408, {}, access.ATTEMPTS, "408"),
    ],
)
def test_only_what_may_pass_is_tried_again(store, status, headers, attempts, said):
    hook = answering(status, asked := [], headers)
    with files_of(store, hook=hook) as address, pytest.raises(InputError, match=said):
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
        for command in (["info"], ["verify"], ["pull"], ["export"]):
            run(*command, address, *[tmp_path / command[0]] * (command[0] in ("pull", "export")))
        said = [repr(opened), *capsys.readouterr()]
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
            said.append(str(error.value))
        for mistake in (["pull", moved], ["extract", moved], ["info", moved], ["erase"]):
            with pytest.raises(SystemExit, match="2"):
                run(*mistake, address)
            said += capsys.readouterr()
    assert not [text for text in said if SECRET in text]


def test_json_keeps_its_form_when_it_is_censored():
    text = json.dumps({"flow": f"https://ann:{SECRET}@lab/a.zarr?{TOKEN}", "rate": "a=b"})
    wanted = {"flow": "https://lab/a.zarr?token=...&expires=1", "rate": "a=b"}
    assert json.loads(censor(text)) == wanted


def test_a_public_bucket_needs_no_credentials_and_a_private_one_says_so(store, monkeypatch):
    with serving(DomainDispatcherApplication(create_backend_app)) as address:
        for name in ("ACCESS_KEY_ID", "SECRET_ACCESS_KEY", "PROFILE"):
            monkeypatch.delenv(f"AWS_{name}", raising=False)
        for name in ("SHARED_CREDENTIALS_FILE", "CONFIG_FILE"):
            monkeypatch.setenv(f"AWS_{name}", str(store / "none"))
        monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        monkeypatch.setenv("AWS_ENDPOINT_URL", address)
        owner = fsspec.filesystem("s3", key="a", secret="b")
        owner.mkdir("open")
        for name in ("public-read", "private"):
            owner.put(str(store), f"open/{name}", recursive=True, ACL=name)
        owner.clear_instance_cache()
        try:
            assert everything("s3://open/public-read") == everything(store)
            with pytest.raises(InputError, match="no credentials"):
                motion.open_store("s3://open/private")
        finally:
            owner.clear_instance_cache()
