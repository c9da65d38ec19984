"""Whatever a lab does, in whatever order, no clip is lost, stale or wrongly exported.

The lab below keeps its own account of what the store should hold, and checks it after each step.
Its videos are uncompressed, and all begin and end alike.
"""

import itertools
import multiprocessing
import os
import random
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
import pytest

import motion
from motion.core.clips import Clip
from motion.store.reading.metadata import read_side_table
from motion.store.writing.locks import lock
from motion.streams.extractor import compute_streams
from motion.streams.recipe import load_recipe
from tests.footage import SMALL
from tests.projects import write_yaml
from tests.stores import (
    all_bytes,
    chunks_of,
    found_in,
    readers,
    run,
    write_raw,
)

SEQUENCES = int(os.environ.get("MOTION_TEST_SEQUENCES", 8))
STEPS = 40
NAMES = [f"walk/{number}" for number in range(7)]
TABLES = ["day1", "day2"]  # these sources have a clip table
FOLDER = "day3"  # and this one has class folders
RECIPES = {
    name: {"flow": SMALL["flow"], "mhi": SMALL["mhi"] | {"delta": delta}}
    for name, delta in [("a.yaml", 15), ("b.yaml", 9)]
}
STREAMS = {
    name: list(load_recipe(recipe | {"fit": "pad"}).streams().values())
    for name, recipe in RECIPES.items()
}
STORE = Path("store")
KILLED = 137
MOTION_BY_SEED = {}  # all labs film the same videos, so they share this


class Expected(NamedTuple):
    """What the store should hold of a clip."""

    source: str
    footage: int  # the seed of its video
    recipes: frozenset[str]


def killed_at(count, *arguments):
    """Run a command, and kill it before it renames or removes a file for the `count`th time."""

    def command():
        left = itertools.count(count, -1)

        def hook(event, _):
            if event in ("os.rename", "os.remove") and not next(left):
                os._exit(KILLED)

        sys.addaudithook(hook)
        run(*arguments)

    # Writing a video leaves PyAV a scaler with threads, for which a fork would wait for ever. This
    # replaces it by one with none.
    av.VideoFrame(2, 2, "rgb24").reformat(format="gray", threads=1)
    child = multiprocessing.get_context("fork").Process(target=command, daemon=True)
    child.start()
    child.join(timeout=60)
    assert child.exitcode is not None, "the command hangs"


def compute_motion(video):
    """Return what each stream of each recipe should hold of a video."""
    by_stream = {}
    for streams in STREAMS.values():
        arrays = compute_streams(Clip("", path=str(video)), streams)
        by_stream.update(zip(streams, arrays, strict=True))
    return by_stream


class Lab:
    """Does random things to its videos and its store, and knows what the store should hold."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.seeds = itertools.count()
        self.videos = {source: {} for source in [*TABLES, FOLDER]}  # each video's seed, by id
        self.rows = {source: set() for source in TABLES}
        self.held = {}  # an `Expected` for each id
        self.erased = set()  # the seeds of videos
        for name, recipe in RECIPES.items():
            write_yaml(Path(name), recipe)
        for source in self.videos:
            self.add(source)
        self.extract()

    def film(self, source, name):
        seed = self.videos[source][name] = next(self.seeds)
        path = write_raw(Path(source, f"{name}.avi"), seed)
        if seed not in MOTION_BY_SEED:
            MOTION_BY_SEED[seed] = compute_motion(path)

    def add(self, source=None):
        source = source or self.random.choice(list(self.videos))
        taken = {name for videos in self.videos.values() for name in videos} | set(self.held)
        fresh = [name for name in NAMES if name not in taken]
        may_clash = self.random.random() < 0.15
        name = self.random.choice(NAMES if may_clash or not fresh else fresh)
        self.film(source, name)
        if source in TABLES:
            self.rows[source].add(name)

    def some_video(self):
        videos = [(source, name) for source, names in self.videos.items() for name in names]
        return self.random.choice(videos) if videos else (None, None)

    def edit(self):
        source, name = self.some_video()
        if source:
            self.film(source, name)

    def delete_video(self):
        source, name = self.some_video()
        held = self.held.get(name)
        # A video that the store does not have yet would be lost by the lab's own doing.
        if held and held.source == source:
            Path(source, f"{name}.avi").unlink()
            del self.videos[source][name]

    def remove_row(self):
        rows = self.rows[self.random.choice(TABLES)]
        if len(rows) > 1:
            rows.remove(self.random.choice(sorted(rows)))

    def after_extracting(self, source, recipe):
        """Return what the store should hold then, or None if the command should be refused."""
        videos = self.videos[source]
        held = dict(self.held)
        listed = self.rows[source] if source in TABLES else set(videos)
        found = 0
        for name in listed:
            before = held.get(name)
            if videos.get(name) in self.erased:
                continue
            if before and before.source != source:
                return None
            if name in videos:
                same = before and before.footage == videos[name]
                recipes = before.recipes if same else frozenset()
                held[name] = Expected(source, videos[name], recipes | {recipe})
            found += name in held
        if source in TABLES:
            for name in held.keys() - listed:
                if held[name].source == source:
                    del held[name]
        return held if found else None

    def extraction(self):
        """Return a random `motion extract`, and what the store should hold after it."""
        source = self.random.choice(list(self.videos))
        recipe = self.random.choice(list(RECIPES))
        if source in TABLES:
            # A row whose video is gone stays only for as long as the store has its clip.
            self.rows[source] &= self.videos[source].keys() | self.held.keys()
            rows = [f"{name}.avi,{source}\n" for name in sorted(self.rows[source])]
            Path(source, "clips.csv").write_text("path,label\n" + "".join(rows))
        options = ["--recipe", recipe, "--workers", 1, "--max-failed", 1]
        return ["extract", source, STORE, *options], self.after_extracting(source, recipe)

    def extract(self):
        command, expected = self.extraction()
        if expected is None:
            with pytest.raises(SystemExit):
                run(*command)
        else:
            run(*command)
            self.held = expected

    def kill_extraction(self):
        """Afterwards the store is as it was, or as the whole command leaves it."""
        command, expected = self.extraction()
        killed_at(self.random.randrange(40), *command)
        with lock(STORE):
            pass
        with suppress(AssertionError):
            if expected is not None:
                self.check(expected)
                self.held = expected

    def erase(self, kill=False):
        if len(self.held) < 2:
            return
        name = self.random.choice(sorted(self.held))
        command = ["erase", STORE, name]
        if self.random.randrange(2):
            command.append("--unlisted")
        chunks = chunks_of(STORE, [name])
        gone = self.held.pop(name)
        self.erased.add(gone.footage)
        if kill:
            killed_at(self.random.randrange(50), *command)
        if not kill or name.encode() in all_bytes(STORE):
            run(*command)
        assert not found_in(STORE, [name.encode(), *chunks])
        for source, videos in self.videos.items():  # as the docs ask
            if videos.get(name) is not None and self.random.random() < 0.7:
                Path(source, f"{name}.avi").unlink()
                del videos[name]
            elif name in videos and videos[name] != gone.footage:
                self.film(source, name)

    def kill_erasure(self):
        self.erase(kill=True)

    def export(self):
        shutil.rmtree("out", ignore_errors=True)
        if self.held:
            run("export", STORE, "out", "--as-is")
            self.check(self.held, Path("out"))
            shutil.rmtree("out")
            run("export", STORE, "out")
            assert len(motion.open_store("out").ids) == len(self.held)
            assert b"walk/" not in all_bytes(Path("out"))

    def check(self, held, store=STORE):
        opened = {reader.stream.with_footage(None): reader for reader in readers(store)}
        for name, clip in held.items():
            for stream in (stream for recipe in clip.recipes for stream in STREAMS[recipe]):
                assert stream in opened, f"{stream.name} is lost"
                assert name in opened[stream].rows, f"{name} is lost"
        for stream, reader in opened.items():
            for name in reader.rows:
                assert name in held, f"{name} should have left"
                expected = MOTION_BY_SEED[held[name].footage][stream]
                assert np.array_equal(reader.read(name), expected), f"{name} is stale"
        rows = read_side_table(store, "clips").clips
        assert rows.keys() == held.keys()
        for name, clip in held.items():
            assert rows[name].label == (clip.source if clip.source in TABLES else "walk")


WEIGHTS = {
    Lab.extract: 8,
    Lab.add: 4,
    Lab.edit: 3,
    Lab.delete_video: 3,
    Lab.remove_row: 2,
    Lab.kill_extraction: 3,
    Lab.erase: 1,
    Lab.kill_erasure: 1,
    Lab.export: 2,
}


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("seed", range(SEQUENCES))
def test_no_clip_is_lost_stale_or_wrongly_exported(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lab = Lab(seed)
    for step in lab.random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS):
        print(step.__name__)
        step(lab)
        lab.check(lab.held)
    run("verify", STORE)
