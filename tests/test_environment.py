"""`envs/run`, in a project whose torch is an empty package from a folder."""

import ipaddress
import os
import runpy
import shutil
import ssl
import subprocess
import sys
import threading
import zipfile
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from flask import Flask, abort, request, send_from_directory
from werkzeug.serving import make_server

from workflow.jobs.environment import PROJECT

SCRIPT = runpy.run_path(PROJECT / "envs/run")
SHOW = """
import importlib.metadata, pathlib, importlib.util
print(importlib.metadata.distribution("torch").read_text("INSTALLER").strip())
print(pathlib.Path(importlib.util.find_spec("torch").cached).exists())
import torch, torchvision, pip
"""
BACKEND = """
import shutil
def build_editable(folder, *_, **__):
    return shutil.copy("lab-1-py3-none-any.whl", folder).rpartition("/")[2]
"""


def write_wheel(folder, name, version):
    """Write a package that prints its version, with the page that an index has for it."""
    folder.mkdir(parents=True, exist_ok=True)
    info = f"{name}-{version}.dist-info"
    file = f"{name}-{version}-py3-none-any.whl"
    with zipfile.ZipFile(folder / file, "w") as wheel:
        wheel.writestr(f"{name}.py", f"print('{version}')")
        wheel.writestr(
            f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}"
        )
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr(f"{info}/RECORD", "")
    (folder / "index.html").write_text(f'<!DOCTYPE html><a href="{file}">{file}</a>')


@pytest.fixture(scope="module")
def uv_wheel(tmp_path_factory):
    """Return a folder with the pinned uv."""
    folder = tmp_path_factory.mktemp("uv")
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", folder, SCRIPT["UV"]]
    subprocess.run(download, check=True)
    return folder


@pytest.fixture
def run(tmp_path):
    """Write a project and two indexes. Return a function that runs `SHOW` by its `envs/run`."""
    for name in ("torch", "torchvision"):
        write_wheel(tmp_path / "usual" / name, name, "2")
        write_wheel(tmp_path / "mirror/cpu" / name, name, "2+cpu")
    write_wheel(tmp_path / "usual/sympy", "sympy", "2")
    write_wheel(tmp_path / "mirror/cpu/sympy", "sympy", "1")  # PyTorch's index has old ones too
    write_wheel(tmp_path, "lab", "1")
    (tmp_path / "backend.py").write_text(BACKEND)
    (tmp_path / "pyproject.toml").write_text(
        '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]'
    )
    (tmp_path / "envs").mkdir()
    (tmp_path / "envs/requirements.txt").write_text("sympy==2\ntorch==2\ntorchvision==2\n")
    script = shutil.copy(PROJECT / "envs/run", tmp_path / "envs")
    # This machine's own sources, certificates and proxies stay out of it.
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path / "home")}
    environment["PIP_CONFIG_FILE"] = os.devnull
    environment["PIP_INDEX_URL"] = (tmp_path / "usual").as_uri()

    def run(build="", **variables):
        command = [sys.executable, script, "python", "-c", SHOW]
        env = environment | {"MOTIONLAB_TORCH": build} | variables
        return subprocess.run(command, env=env, capture_output=True, text=True, check=False)

    return run


@contextmanager
def serving_index(folder, allows=lambda: True, tls=None):
    """Serve a folder as a package index on loopback, and yield its address."""
    index = Flask(__name__)

    @index.route("/<name>/")
    @index.route("/<name>/<file>")
    def serve(name, file="index.html"):
        return send_from_directory(folder / name, file) if allows() else abort(403)

    server = make_server("127.0.0.1", 0, index, threaded=True, ssl_context=tls)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield f"{'https' if tls else 'http'}://127.0.0.1:{server.port}"
    finally:
        server.shutdown()


def write_certificates(folder):
    """Write a site's own `authority.pem`, and `host.pem`: a key for loopback that it signed."""
    authority_key = ec.generate_private_key(ec.SECP256R1())
    host_key = ec.generate_private_key(ec.SECP256R1())
    now = datetime.now(UTC)

    def sign(name, key, *extensions):
        builder = x509.CertificateBuilder(
            issuer_name=x509.Name.from_rfc4514_string("CN=site"),
            subject_name=x509.Name.from_rfc4514_string(f"CN={name}"),
            public_key=key.public_key(),
            serial_number=x509.random_serial_number(),
            not_valid_before=now - timedelta(days=1),
            not_valid_after=now + timedelta(days=1),
        )
        for extension in extensions:
            builder = builder.add_extension(extension, critical=False)
        return builder.sign(authority_key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)

    is_authority = x509.BasicConstraints(ca=True, path_length=None)
    (folder / "authority.pem").write_bytes(sign("site", authority_key, is_authority))
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    private = host_key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    (folder / "host.pem").write_bytes(sign("host", host_key, loopback) + private)


@pytest.mark.slow
def test_another_torch_build_is_installed_remembered_and_kept_through_a_mistake(
    tmp_path, run, uv_wheel
):
    installed = run((tmp_path / "mirror/cpu").as_uri(), PIP_FIND_LINKS=str(uv_wheel))
    assert "Building" in installed.stderr
    assert installed.stdout.split() == ["uv", "True", "2+cpu", "2+cpu"]
    assert not (tmp_path / "home/.cache/uv").exists()

    mistyped = run("cuda 12")
    assert mistyped.returncode == 1
    assert "Building" not in mistyped.stderr
    assert not mistyped.stdout

    missing = run((tmp_path / "mirror/cu126").as_uri(), PIP_FIND_LINKS=str(uv_wheel))
    assert missing.returncode == 1
    assert "Building" in missing.stderr
    assert not missing.stdout

    remembered = run()
    assert remembered.returncode == 0
    assert "Building" not in remembered.stderr
    assert remembered.stdout == installed.stdout


@pytest.mark.slow
def test_where_a_sites_sources_lack_uv_pip_installs_and_the_user_is_told(run):
    installed = run()
    assert "Trying pip" in installed.stderr
    assert installed.stdout.split() == ["pip", "True", "2", "2"]


@pytest.mark.slow
def test_uv_takes_a_mirror_its_certificates_and_a_folder_from_pips_config(tmp_path, run, uv_wheel):
    write_certificates(tmp_path)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "host.pem")
    tls.load_verify_locations(tmp_path / "authority.pem")
    tls.verify_mode = ssl.CERT_REQUIRED
    shutil.move(tmp_path / "usual/sympy", tmp_path / "wheels")

    def has_password():
        return request.authorization and request.authorization.password == "secret"

    with serving_index(tmp_path / "usual", has_password, tls) as mirror:
        lines = [
            "[global]",
            f"index-url = {(tmp_path / 'overridden').as_uri()}",
            f"cert = {tmp_path / 'authority.pem'}",
            f"client_cert = {tmp_path / 'host.pem'}",
            f"find-links =\n  {uv_wheel}\n  {tmp_path / 'wheels'}",
            "quiet = 1",
            # pip reads the machine's own config before this file.
            f"extra-index-url = {(tmp_path / 'envs').as_uri()}",
            f"constraint = {tmp_path / 'envs/requirements.txt'}",
            "[install]",
            f"index-url = {mirror.replace('://', '://lab:secret@')}",
        ]
        (tmp_path / "pip.conf").write_text("\n".join(lines))
        installed = run(PIP_CONFIG_FILE=str(tmp_path / "pip.conf"), PIP_INDEX_URL="")
    assert installed.stdout.split() == ["uv", "True", "2", "2"], installed.stderr
    assert "secret" not in installed.stderr


@pytest.mark.slow
def test_uv_takes_a_proxy_and_a_further_index_from_pips_variables(tmp_path, run, uv_wheel):
    """The index refuses to be asked directly. The proxy answers for it."""
    shutil.move(tmp_path / "usual/sympy", tmp_path / "outside/sympy")
    with (
        serving_index(tmp_path / "outside", allows=lambda: False) as outside,
        serving_index(tmp_path / "outside") as proxy,
    ):
        installed = run(PIP_EXTRA_INDEX_URL=outside, PIP_PROXY=proxy, PIP_FIND_LINKS=str(uv_wheel))
    assert installed.stdout.split() == ["uv", "True", "2", "2"], installed.stderr


@pytest.mark.parametrize(("value", "offline"), [("yes", True), ("1", True), ("false", False)])
def test_a_pip_that_may_ask_no_index_keeps_uv_from_asking_one(value, offline):
    assert ("--no-index" in SCRIPT["uv_options"]({"no-index": value})) == offline
