"""Copy a store with `motion pull`."""

import json

import flask
import pytest

import motion
from motion import InputError
from motion.datasets.formats.store import stored_table
from motion.store.maintenance import verify
from motion.store.reading.stream import StreamReader
from tests.footage import FLOW, MHI, SMALL, sliding, write_video
from tests.projects import write_yaml
from tests.stores import (
    HARMS,
    everything,
    extract,
    files_of,
    fill,
    numbered_clips,
    run,
)


def test_a_server_without_ranges_is_named_as_the_cause_and_can_be_pulled_from(
    store, tmp_path, monkeypatch
):
    monkeypatch.setattr(verify, "PIECE_BYTES", 1000)
    with files_of(store, ranges=False) as address:
        with pytest.raises(InputError, match="HTTP Range"):
            everything(address)
        run("pull", address, tmp_path / "copy")
    assert everything(tmp_path / "copy") == everything(store)


def test_a_pull_retries_and_resumes_where_it_stopped(store, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(verify, "PIECE_BYTES", 1000)
    asked = []
    is_down = True

    def hook():
        span = flask.request.headers.get("Range")
        request = (flask.request.path, span)
        asked.append(request)
        if asked.count(request) == 1 or (is_down and span == "bytes=1000-1999"):
            flask.abort(503)

    with files_of(store, hook=hook) as address:
        with pytest.raises(SystemExit, match="503"):
            run("pull", address, tmp_path / "copy")
        with pytest.raises(InputError, match="not sealed"):
            motion.open_store(tmp_path / "copy")
        is_down = False
        asked.clear()
        run("pull", address, tmp_path / "copy")
        assert next(span for path, span in asked if "/flow" in path and span) == "bytes=1000-1999"
        HARMS["flipped"](tmp_path / "copy" / MHI.name)
        run("pull", address, tmp_path / "copy")
    assert "fetched 1 shard" in capsys.readouterr().out.splitlines()[-1]
    assert everything(tmp_path / "copy") == everything(store)
    assert stored_table(str(tmp_path / "copy"), "clips") == stored_table(str(store), "clips")


def test_a_pull_never_replaces_other_clips(store, tmp_path):
    mine = fill(tmp_path / "mine", numbered_clips([1]))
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


def test_a_pull_of_one_recipe_leaves_no_replaced_clip_in_another(store, tmp_path):
    run("pull", store, tmp_path / "copy")
    write_video(tmp_path / "videos/ann/a.mp4", sliding(seed=7))
    write_yaml(tmp_path / "flow.yaml", SMALL | {"mhi": None})
    extract(tmp_path)
    run("pull", store, tmp_path / "copy", "--recipe", tmp_path / "flow.yaml")
    assert "ann/a" not in StreamReader(tmp_path / "copy", MHI).rows


def test_a_pull_does_not_bring_erased_clips_back(store, tmp_path):
    run("pull", store, tmp_path / "copy")
    run("erase", tmp_path / "copy", "bob/c")
    with pytest.raises(SystemExit, match="were erased"):
        run("pull", store, tmp_path / "copy")
