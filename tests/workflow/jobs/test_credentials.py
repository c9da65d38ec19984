"""A store's password and token reach its server, and no file that others can read."""

import json
import os
import sqlite3
import stat
import zipfile
from contextlib import chdir, closing
from pathlib import Path

import flask
import pytest
import yaml

from motion.cli import main
from motion.core import addresses, layout
from motion.core.files import write_text
from motion.store.reading.metadata import read_contents
from tests.projects import jobs_in, run, warm_jobs, write_lab, write_yaml
from tests.stores import files_of
from workflow.config.changes import apply_changes
from workflow.config.layers import load_config
from workflow.jobs.graph import Graph

SECRETS = [b"passw0rd", b"t0ken"]
SMALL = {"flow": {"frames": 4, "size": 32}, "mhi": None}
OPTIONS = ["--learner", "descriptors", "--group", "person", "--cores", "2"]


def files_with(folder, secrets):
    """Return the files under a folder whose path or bytes, unzipped too, hold any secret."""
    found = []
    for path in sorted(Path(folder).rglob("*")):
        if not path.is_file():
            continue
        name = path.relative_to(folder)
        data = bytes(name) + path.read_bytes()
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                data += b"".join(map(archive.read, archive.namelist()))
        if any(secret in data for secret in secrets):
            found.append(str(name))
    return found


@pytest.fixture(autouse=True)
def nothing_remembered(monkeypatch):
    monkeypatch.setenv(addresses.VARIABLE, "{}")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Yield a function from a token to the address of a store. Only the last token holds."""
    folder = write_lab(tmp_path_factory.mktemp("server"))
    valid = []
    write_yaml(folder / "small.yaml", SMALL)
    with chdir(folder):
        main(["extract", "data/lab", "lab.zarr", "--recipe", "small.yaml", "--workers", "1"])

    def check():
        password = flask.request.authorization and flask.request.authorization.password
        token = flask.request.query_string.decode()
        return None if password == "passw0rd" and token == valid[-1] else ("", 401)

    def address(token):
        valid.append(token)
        return f"{host.replace('//', '//ann:passw0rd@')}/lab.zarr?{token}"

    with files_of(folder, hook=check) as host:
        yield address


@pytest.mark.slow
def test_snakemake_goes_on_from_one_private_file_and_a_new_token_reruns_nothing(server, folder):
    main(["study", server("key=t0ken1"), "out", *OPTIONS, "--no-run"])
    run("snakemake", "--cores", "2", cwd=folder / "out", **warm_jobs())
    assert (folder / "out/summary.csv").exists()
    assert files_with("out", SECRETS) == ["credentials.json"]
    assert stat.S_IMODE(os.stat("out/credentials.json").st_mode) == 0o600

    main(["study", server("t0ken2"), "out", *OPTIONS])
    assert not jobs_in((folder / "out" / layout.SNAKEMAKE_LOG).read_text())
    assert files_with("out", [b"t0ken1"]) == []
    assert files_with("out", SECRETS) == ["credentials.json"]


@pytest.mark.slow
def test_an_address_on_snakemakes_command_line_is_in_no_log_and_no_jobs_command(server, folder):
    main(["init", "."])
    with Path("Snakefile").open("a") as snakefile:
        snakefile.write(
            "\nrule read:\n    output: 'done'\n    run:\n"
            "        from motion.store.reading.metadata import read_contents\n"
            "        read_contents(plan.config.datasets['lab'].store)\n"
            "        open('done', 'w').write(repr(workflow.config_settings.config_args))\n"
        )
    datasets = json.dumps({"lab": {"store": server("key=t0ken")}})
    run("snakemake", "done", "--cores", "1", "--config", f"datasets={datasets}", cwd=folder)
    assert list(folder.glob(".snakemake/log/*"))
    assert files_with(folder, SECRETS) == []


def test_config_keeps_no_secret_and_each_address_gets_its_own_back(server, folder):
    address = server("key=t0ken")
    endpoint = "https://ann:passw0rd@llm.invalid/v1?key=t0ken"
    stores = {"a": address, "b": address + "b", "c": "s3://bucket/day=1/c.zarr"}
    user = {"datasets": {name: {"store": store} for name, store in stores.items()}}
    config = load_config(user | {"text": {"writer": {"model": "m", "endpoint": endpoint}}})
    changed = apply_changes(config, {"text.writer.endpoint": endpoint}, {}, "a table")
    for secret in SECRETS:
        assert secret not in changed.model_dump_json().encode()
    assert addresses.with_secrets(config.text.writer.endpoint) == endpoint
    for name, store in stores.items():
        assert addresses.with_secrets(config.datasets[name].store) == store
    assert read_contents(config.datasets["a"].store).streams


def test_a_folder_of_the_release_loses_its_copies_and_keeps_its_times(folder):
    address = "https://ann:passw0rd@lab.invalid/a.zarr?key=t0ken2"
    older = address.replace("t0ken2", "t0ken1")
    options = {"datasets": {"a": {"store": address}}, "studies": {"a": {"dataset": "a"}}}
    write_text(Path("study.yaml"), layout.STUDY_HEADER + yaml.safe_dump(options))
    spec = json.dumps({"stores": {"flow": older}})
    spec_file = Path("cache/plan/train/a.spec.json")
    files = {
        spec_file: spec,
        Path("results/runs/a/run.json"): spec,
        Path(".snakemake/log/a.log"): f"Command: snakemake --config store='{older}'",
    }
    for file, text in files.items():
        write_text(file, text)
    times = [file.stat().st_mtime_ns for file in files]
    with closing(sqlite3.connect(layout.PLAN)) as plan, plan:
        plan.execute("pragma secure_delete = off")
        plan.execute("create table plan (key text primary key, text text)")
        plan.executemany("insert into plan values (?, ?)", [("a", spec), ("gone", spec * 200)])
        plan.execute("delete from plan where key = 'gone'")

    assert Graph().listed("any") == []
    assert files_with(folder, SECRETS) == ["credentials.json"]
    assert [file.stat().st_mtime_ns for file in files] == times
    assert json.loads(spec_file.read_text()) == {"stores": {"flow": "https://lab.invalid/a.zarr"}}
    os.environ[addresses.VARIABLE] = "{}"
    config = load_config(yaml.safe_load(Path("study.yaml").read_text()))
    assert addresses.with_secrets(config.datasets["a"].store) == address
