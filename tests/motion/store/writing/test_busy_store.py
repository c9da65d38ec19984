"""A store that is added to, read and written at once, and commands that are stopped."""

import multiprocessing
import os
import signal
import subprocess

import numpy as np
import pytest

import motion
from motion.datasets.formats.store import stored_table
from motion.extraction import update
from motion.store.format.shards import compress
from motion.store.writing import export
from motion.store.writing.sealing import seal
from motion.store.writing.writer import StreamWriter
from tests.footage import FLOW, MHI, sliding, write_video
from tests.stores import (
    everything,
    extract,
    fill,
    flow_shards,
    noise,
    numbered_clips,
    run,
)
from workflow.jobs.environment import PROJECT


def second_table(folder, rows="path,label,split\nd.mp4,sit,test\n"):
    write_video(folder / "more/d.mp4", sliding(seed=7))
    (folder / "more/clips.csv").write_text(rows)
    extract(folder, source="more")


def test_a_second_table_adds_its_clips_and_classes(store, tmp_path):
    first = everything(store)
    table = stored_table(str(store), "clips")
    second_table(tmp_path)
    extract(tmp_path)
    assert everything(store).items() > first.items()
    joined = stored_table(str(store), "clips")
    assert joined.clips[:4] == table.clips
    assert sorted(joined.classes) == ["run", "sit", "walk"]


def test_a_second_table_with_no_split_is_unused_in_the_first_ones(store, tmp_path, capsys):
    second_table(tmp_path, rows="path,label\nd.mp4,sit\n")
    assert "1 clip(s) lack a split" in capsys.readouterr().err
    splits = {clip.id: clip.splits for clip in motion.open_store(store).clips()}
    assert splits["d"] == ("unused",)
    assert splits["bob/c"] == ("test",)


def test_two_additions_at_once_keep_each_others_clips(store, tmp_path, monkeypatch):
    def after_the_other(*arguments):
        monkeypatch.undo()
        second_table(tmp_path)
        return seal_source(*arguments)

    seal_source = update.SourceUpdate.seal
    monkeypatch.setattr(update.SourceUpdate, "seal", after_the_other)
    extract(tmp_path)
    assert len(motion.open_store(store).clips()) == 5


def test_a_second_extraction_of_the_same_clips_leaves_the_shards_that_a_reader_has(tmp_path):
    clips = numbered_clips(range(3))
    with StreamWriter(tmp_path, FLOW) as slower:
        for clip in clips:
            slower.append(clip, compress(noise(clip, FLOW)))
        opened = motion.open_store(fill(tmp_path, clips))
        before = flow_shards(tmp_path)
    seal(tmp_path, FLOW, clips)
    assert flow_shards(tmp_path) == before
    np.testing.assert_allclose(opened.flow(clips[0].id), noise(clips[0], FLOW) / 6.35, 1e-6)


@pytest.mark.parametrize("backend", ["numba", pytest.param("torch", marks=pytest.mark.slow)])
def test_a_video_that_is_replaced_during_a_run_is_not_stored_as_the_old_one(
    store, tmp_path, monkeypatch, backend
):
    video = tmp_path / "videos/new.mp4"
    identify = update.with_fingerprints
    old = write_video(video, sliding(seed=5)).read_bytes()
    (tmp_path / "videos/clips.csv").write_text("path,label\nnew.mp4,walk\n")

    def then_replace(*arguments):
        clips = identify(*arguments)
        write_video(video, sliding(dx=-2))
        return clips

    with monkeypatch.context() as patch:
        patch.setattr(update, "with_fingerprints", then_replace)
        extract(tmp_path, "--max-failed", "1", "--backend", backend)
    assert "changed during the run" in motion.open_store(store).skipped["new"]
    video.write_bytes(old)
    extract(tmp_path)
    assert np.median(motion.open_store(store).flow("new")[:, 0]) > 0


@pytest.mark.slow
def test_processes_that_write_and_seal_the_same_clips_at_once_leave_a_whole_store(tmp_path):
    clips = numbered_clips(range(300))
    context = multiprocessing.get_context("fork")
    writers = [context.Process(target=fill, args=(tmp_path / "store", clips)) for _ in range(3)]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert [writer.exitcode for writer in writers] == [0, 0, 0]
    run("verify", tmp_path / "store")
    store = motion.open_store(tmp_path / "store")
    assert all(np.allclose(store.mhi(clip.id), noise(clip, MHI) / 5) for clip in clips)


def start_export(store, signal_number):
    """Start an export in a fork, which gets a signal when it has written its streams."""

    def export_until_signalled():
        export.publish_table = lambda *_: os.kill(os.getpid(), signal_number)
        run("export", store, store.parent / "out", "--as-is")

    process = multiprocessing.get_context("fork").Process(target=export_until_signalled)
    process.start()
    return process


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_stopped_export_is_cleared_at_once_or_by_the_next_but_not_while_it_lives(store, tmp_path):
    def partials():
        return list(tmp_path.glob(".*.partial"))

    terminated = start_export(store, signal.SIGTERM)
    terminated.join()
    assert terminated.exitcode == 128 + signal.SIGTERM
    assert not partials()

    paused = start_export(store, signal.SIGSTOP)
    try:
        os.waitpid(paused.pid, os.WUNTRACED)
        run("export", store, tmp_path / "other", "--as-is")
        assert len(partials()) == 1
    finally:
        paused.kill()
        paused.join()
    run("export", store, tmp_path / "out", "--as-is")
    assert not partials()
    assert not list((tmp_path / "out").glob(".*"))
    assert (tmp_path / "out" / MHI.name).is_dir()


# Python runs this first, in each process. It presses Ctrl-C when one of them loads a module.
PRESS = """
import os, signal, sys
def press(event, arguments):
    if event == "import" and arguments[0] == {module!r} and {process!r} in " ".join(sys.orig_argv):
        os.killpg(0, signal.SIGINT)
sys.addaudithook(press)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "process", "module"),
    [
        ("motion info store", "info", "numpy"),
        ("motion extract videos new --workers 2", "spawn_main", "numpy"),
        ("motion study videos out", "workflow.commands.study", "numpy"),
        ("motion-predict model videos", "predict", "typer"),
    ],
)
def test_ctrl_c_during_start_up_gives_no_traceback(store, tmp_path, command, process, module):
    (tmp_path / "sitecustomize.py").write_text(PRESS.format(module=module, process=process))
    ended = subprocess.run(
        command.split(),
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": f"{tmp_path}:{PROJECT}"},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # `&` would ignore it
        capture_output=True,
        text=True,
        check=False,
        timeout=120,
    )
    assert ended.returncode in (130, -signal.SIGINT)  # each of two workers presses
    assert "Traceback" not in ended.stderr
