"""A damaged store is an error wherever it is read, and extraction repairs it."""

import json
import resource
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import motion
from motion import InputError
from motion.store.format import shards
from tests.footage import FLOW, MHI
from tests.stores import (
    HARMS,
    everything,
    extract,
    run,
)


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
    has_decoded = "went through" in capsys.readouterr().err
    assert has_decoded == (harm not in ("unsealed", "garbled"))  # a manifest has a spare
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
