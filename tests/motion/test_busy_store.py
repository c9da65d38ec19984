"""A store that is added to, read and written at once, and commands that are stopped."""

import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

import motion
from motion.commands import extract as commands
from motion.datasets.stored import stored_table
from motion.store.shards import compress
from motion.store.writer import StreamWriter, seal
from tests.footage import FLOW, MHI, clip_of, sliding, write_video
from tests.motion.test_store import clips_named, content, fill, shards
from tests.stores import everything, extract, run
from workflow.rules.environment import PROJECT


def second_table(folder, *more, rows="path,label,split\nd.mp4,sit,test\n"):
    write_video(folder / "more/d.mp4", sliding(seed=7))
    (folder / "more/clips.csv").write_text(rows)
    recipe = ["--recipe", folder / "recipe.yaml", "--workers", 1]
    run("extract", folder / "more", folder / "store", *recipe, *more)


def test_a_second_table_says_how_many_clips_go_and_add_brings_them_back(store, tmp_path, capsys):
    first, table = everything(store), stored_table(str(store), "clips")
    second_table(tmp_path)
    said = capsys.readouterr().err
    assert ("warning: 4 clip(s)" in said, "--add" in said) == (True, True)
    assert motion.open_store(store).ids == ["d"]
    extract(tmp_path, "--add")
    said = capsys.readouterr().err
    assert ("went through" in said, "warning: 1 clip" in said) == (False, False)
    assert list(everything(store)) == [*first, "d"]
    joined = stored_table(str(store), "clips")
    assert (joined.clips[:4], sorted(joined.classes)) == (table.clips, ["run", "sit", "walk"])


def test_adding_warns_of_a_taken_id_and_of_a_missing_split(store, tmp_path, capsys):
    write_video(tmp_path / "more/ann/a.mp4", sliding(seed=8))
    second_table(tmp_path, "--add", rows="path,label\nd.mp4,sit\nann/a.mp4,sit\n")
    said = capsys.readouterr().err
    assert "1 clip(s) replace others of the same id: ann/a" in said
    assert "2 clip(s) lack a split" in said
    splits = {clip.id: clip.splits for clip in motion.open_store(store).clips()}
    assert (splits["d"], splits["bob/c"]) == (("unused",), ("test",))


def test_two_additions_at_once_keep_each_others_clips(store, tmp_path, monkeypatch):
    def after_the_other(*arguments):
        monkeypatch.undo()
        second_table(tmp_path, "--add")
        return seal(*arguments)

    monkeypatch.setattr(commands, "seal", after_the_other)
    extract(tmp_path, "--add")
    assert len(motion.open_store(store).clips()) == 5


def test_a_video_of_the_same_size_and_time_is_still_told_from_the_one_before(tmp_path):
    (video := tmp_path / "a.mp4").write_bytes(b"old")
    clips, before = [clip_of(video)], video.stat()
    old = commands.with_fingerprints(clips, tmp_path / "known")
    time.sleep(0.02)  # a file's times tick with the kernel
    video.write_bytes(b"new")
    os.utime(video, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert commands.with_fingerprints(clips, tmp_path / "known") != old


def test_a_second_extraction_of_the_same_clips_leaves_the_shards_that_a_reader_has(tmp_path):
    clips = clips_named(range(3))
    with StreamWriter(tmp_path, FLOW) as slower:
        for clip in clips:
            slower.append(clip, compress(content(clip, FLOW)))
        opened, before = motion.open_store(fill(tmp_path, clips)), shards(tmp_path)
    seal(tmp_path, FLOW, clips)
    assert shards(tmp_path) == before
    np.testing.assert_allclose(opened.flow(clips[0].id), content(clips[0], FLOW) / 6.35, 1e-6)


@pytest.mark.parametrize("backend", ["numba", "torch"])
def test_a_video_that_is_replaced_during_a_run_is_not_stored_as_the_old_one(
    store, tmp_path, monkeypatch, backend
):
    video, identify = tmp_path / "videos/bob/c.mp4", commands.with_fingerprints
    old = write_video(video, sliding(seed=5)).read_bytes()

    def then_replace(clips):
        clips = identify(clips)
        write_video(video, sliding(dx=-2))
        return clips

    with monkeypatch.context() as patch:
        patch.setattr(commands, "with_fingerprints", then_replace)
        extract(tmp_path, "--max-failed", "1", "--backend", backend)
    assert "changed during the run" in motion.open_store(store).skipped["bob/c"]
    video.write_bytes(old)
    extract(tmp_path)
    assert np.median(motion.open_store(store).flow("bob/c")[:, 0]) > 0


STOPPED_EXPORT = """
import os, sys
from motion.cli import main
from motion.store import export
export.publish_table = lambda *_: os.kill(os.getpid(), int(sys.argv[1]))
main(["export", "store", "out"])
"""


def test_a_stopped_export_is_cleared_at_once_or_by_the_next_but_not_while_it_lives(store, tmp_path):
    def start(number):
        return subprocess.Popen([sys.executable, "-c", STOPPED_EXPORT, str(number)], cwd=tmp_path)

    def partials():
        return len(list(tmp_path.glob(".*.partial")))

    assert (start(signal.SIGTERM.value).wait(), partials()) == (143, 0)
    paused = start(signal.SIGSTOP.value)
    try:
        os.waitpid(paused.pid, os.WUNTRACED)
        run("export", store, tmp_path / "other")
        assert partials() == 1
    finally:
        paused.kill()
        paused.wait()
    run("export", store, tmp_path / "out")
    assert (partials(), list((tmp_path / "out").glob(".*"))) == (0, [])
    assert (tmp_path / "out" / MHI.name).is_dir()


# Python runs this first, in each process. It presses Ctrl-C when one of them loads a module.
PRESS = """
import os, signal, sys
def press(event, arguments):
    if event == "import" and arguments[0] == {module!r} and {process!r} in " ".join(sys.orig_argv):
        os.killpg(0, signal.SIGINT)
sys.addaudithook(press)
"""


@pytest.mark.parametrize(
    ("command", "process", "module"),
    [
        ("motion info store", "info", "numpy"),
        ("motion extract videos new --workers 2", "spawn_main", "numpy"),
        ("motion study videos out", "workflow.command", "numpy"),
        ("motion-predict model videos", "predict", "argparse"),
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
