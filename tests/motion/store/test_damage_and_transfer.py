"""A store that is damaged, served over a network, pulled, or written under strain."""

import json
import multiprocessing
import resource
import shutil
import subprocess
import sys

import flask
import fsspec
import numpy as np
import pytest
from moto.server import DomainDispatcherApplication, create_backend_app
from PIL import Image

import motion
from motion import InputError
from motion.datasets.formats.store import stored_table
from motion.store import shards, verify
from tests.footage import FLOW, MHI
from tests.motion.store.test_store import clips_named, content, fill
from tests.servers import serving
from tests.stores import HARMS, everything, extract, files_of, run


@pytest.mark.parametrize("harm", HARMS)
def test_harm_is_an_error_everywhere_and_extraction_repairs_just_that(
    store, tmp_path, capsys, harm
):
    whole = everything(store)
    unharmed_shard = next((store / MHI.name).glob("c.*"))
    modified = unharmed_shard.stat().st_mtime_ns
    run("verify", store)
    HARMS[harm](store / FLOW.name)
    with pytest.raises(InputError, match=FLOW.name):
        everything(store)
    for command in (
        ["verify", store],
        ["export", store, tmp_path / "out"],
        ["pull", store, tmp_path / "copy"],
    ):
        with pytest.raises(SystemExit, match="error: "):
            run(*command)
    assert not (tmp_path / "out").exists()
    capsys.readouterr()
    extract(tmp_path)
    assert ("went through" in capsys.readouterr().err) == (harm not in ("unsealed", "garbled"))
    assert everything(store) == whole
    assert unharmed_shard.stat().st_mtime_ns == modified
    run("verify", store)


def test_verify_notices_bytes_added_to_a_shard_and_wrong_array_metadata(store, capsys):
    with next((store / FLOW.name).glob("c.*")).open("ab") as file:
        file.write(b"x")
    (store / MHI.name / "zarr.json").write_text("{}")
    with pytest.raises(SystemExit, match="2 fault"):
        run("verify", store)


def test_a_chunk_that_holds_less_than_a_clip_is_an_error():
    with pytest.raises(ValueError, match="does not hold one clip"):
        shards.decompress(shards.compress(np.zeros(300, np.int8)), FLOW)


@pytest.mark.slow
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


def test_a_server_without_ranges_is_named_as_the_cause_and_can_be_pulled_from(
    store, tmp_path, monkeypatch
):
    monkeypatch.setattr(verify, "PIECE_BYTES", 1000)
    with files_of(store, ranges=False) as address:
        with pytest.raises(InputError, match="HTTP Range"):
            everything(address)
        run("pull", address, tmp_path / "copy")
    assert everything(tmp_path / "copy") == everything(store)


@pytest.mark.slow
def test_a_store_is_read_and_pulled_from_s3(store, tmp_path, monkeypatch):
    with serving(DomainDispatcherApplication(create_backend_app)) as address:
        settings = {
            "ENDPOINT_URL": address,
            "ACCESS_KEY_ID": "a",
            "SECRET_ACCESS_KEY": "b",
            "EC2_METADATA_DISABLED": "true",
        }
        for name, value in settings.items():
            monkeypatch.setenv(f"AWS_{name}", value)
        bucket = fsspec.filesystem("s3")
        bucket.mkdir("lab")
        bucket.put(str(store), "lab/store", recursive=True)
        assert everything("s3://lab/store") == everything(store)
        run("pull", "s3://lab/store", tmp_path / "copy")
        bucket.clear_instance_cache()
    assert everything(tmp_path / "copy") == everything(store)


def test_a_pull_retries_and_resumes_where_it_stopped(store, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(verify, "PIECE_BYTES", 1000)
    asked = []
    state = {"down": True}

    def hook():
        span = flask.request.headers.get("Range")
        request = (flask.request.path, span)
        asked.append(request)
        if asked.count(request) == 1 or (state["down"] and span == "bytes=1000-1999"):
            flask.abort(503)

    with files_of(store, hook=hook) as address:
        with pytest.raises(SystemExit, match="503"):
            run("pull", address, tmp_path / "copy")
        with pytest.raises(InputError, match="not sealed"):
            motion.open_store(tmp_path / "copy")
        state["down"] = False
        asked.clear()
        run("pull", address, tmp_path / "copy")
        assert next(span for path, span in asked if "/flow" in path and span) == "bytes=1000-1999"
        HARMS["flipped"](tmp_path / "copy" / MHI.name)
        run("pull", address, tmp_path / "copy")
    assert "fetched 1 shard" in capsys.readouterr().out.splitlines()[-1]
    assert everything(tmp_path / "copy") == everything(store)
    assert stored_table(str(tmp_path / "copy"), "clips") == stored_table(str(store), "clips")


def test_a_pull_never_replaces_other_clips(store, tmp_path):
    mine = fill(tmp_path / "mine", clips_named([1]))
    with pytest.raises(SystemExit, match="has clips that the source lacks"):
        run("pull", store, mine)
    assert motion.open_store(mine).ids == ["class/001"]


@pytest.mark.parametrize("part", ["streams", "tables"])
def test_a_strangers_names_cannot_lead_out_of_the_target(store, tmp_path, part):
    root = json.loads((store / "zarr.json").read_text())
    contents = root["attributes"]["motionlab"]
    escaping = {
        "streams": {"../escaped": contents["streams"][FLOW.name]},
        "tables": ["../../escaped"],
    }
    contents[part] = escaping[part]
    (store / "zarr.json").write_text(json.dumps(root))
    with pytest.raises(SystemExit, match="damaged"):
        run("pull", store, tmp_path / "deep/copy")
    assert not list(tmp_path.rglob("escaped*"))


def test_a_manifest_that_points_at_another_clip_is_an_error(store):
    path = store / FLOW.name / "manifest.json"
    manifest = json.loads(path.read_text())
    manifest["rows"]["bob/c"] = 0
    path.write_text(json.dumps(manifest))
    with pytest.raises(InputError, match="damaged at 'bob/c'"):
        motion.open_store(store).flow("bob/c")


def test_show_writes_flow_and_history_side_by_side(store, tmp_path):
    run("show", store, "ann/a", "-o", tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as image:
        assert image.size == (512, 256)
        assert image.is_animated
        red, green, blue = image.convert("RGB").getpixel((128, 128))
    assert red > 200 > 100 > max(green, blue)  # the hue of motion to the right


@pytest.mark.slow
def test_a_full_disk_is_one_line_and_running_again_gives_the_unbroken_result(store, tmp_path):
    whole = everything(store)
    shutil.rmtree(store)
    arguments = "-m motion extract videos store --recipe recipe.yaml --workers 1"
    command = [sys.executable, *arguments.split()]

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2300, 2300))

    ended = subprocess.run(
        command, cwd=tmp_path, preexec_fn=limit, capture_output=True, text=True, check=False
    )
    assert ended.returncode == 1
    assert "Traceback" not in ended.stderr
    extract(tmp_path)
    assert everything(store) == whole
    run("verify", store)


@pytest.mark.slow
def test_processes_that_write_and_seal_the_same_clips_at_once_leave_a_whole_store(tmp_path):
    clips = clips_named(range(300))
    context = multiprocessing.get_context("fork")
    writers = [context.Process(target=fill, args=(tmp_path / "store", clips)) for _ in range(3)]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert [writer.exitcode for writer in writers] == [0, 0, 0]
    run("verify", tmp_path / "store")
    store = motion.open_store(tmp_path / "store")
    assert all(np.allclose(store.mhi(clip.id), content(clip, MHI) / 5) for clip in clips)
