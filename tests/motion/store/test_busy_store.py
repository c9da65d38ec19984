"""A store that is added to, read and written at once, and commands that are stopped."""

import os
import signal
import subprocess
import sys

import numpy as np
import pytest

import motion
from motion.datasets.formats.store import stored_table
from motion.extraction import update
from motion.store.shards import compress
from motion.store.writer import StreamWriter, seal
from tests.footage import FLOW, MHI, sliding, write_video
from tests.motion.store.test_store import clips_named, content, fill, shards
from tests.stores import everything, extract, run
from workflow.jobs.environment import PROJECT


def second_table(folder, *more, rows="path,label,split\nd.mp4,sit,test\n"):
    write_video(folder / "more/d.mp4", sliding(seed=7))
    (folder / "more/clips.csv").write_text(rows)
    recipe = ["--recipe", folder / "recipe.yaml", "--workers", 1]
    run("extract", folder / "more", folder / "store", *recipe, *more)


def test_a_second_table_adds_its_clips_and_classes(store, tmp_path):
    first, table = everything(store), stored_table(str(store), "clips")
    second_table(tmp_path)
    extract(tmp_path)
    assert everything(store).items() > first.items()
    joined = stored_table(str(store), "clips")
    assert (joined.clips[:4], sorted(joined.classes)) == (table.clips, ["run", "sit", "walk"])


def test_a_second_table_with_no_split_is_unused_in_the_first_ones(store, tmp_path, capsys):
    second_table(tmp_path, rows="path,label\nd.mp4,sit\n")
    assert "1 clip(s) lack a split" in capsys.readouterr().err
    splits = {clip.id: clip.splits for clip in motion.open_store(store).clips()}
    assert (splits["d"], splits["bob/c"]) == (("unused",), ("test",))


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
    video, identify = tmp_path / "videos/new.mp4", update.with_fingerprints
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
    run("export", store, tmp_path / "out", "--as-is")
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
        ("motion study videos out", "workflow.commands.study", "numpy"),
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
