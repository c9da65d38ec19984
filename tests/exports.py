"""Stores of made-up flow, in which each person moves in a way of their own."""

from itertools import product

import numpy as np

from motion.core.clips import Clip
from motion.store.format.shards import compress
from motion.store.format.tables import ClipRow, SideTable
from motion.store.reading.metadata import read_contents
from motion.store.reading.stream import StreamReader
from motion.store.writing.locks import lock
from motion.store.writing.publish import publish_table
from motion.store.writing.sealing import seal
from motion.store.writing.writer import StreamWriter
from motion.streams.recipe import load_recipe

RAW = load_recipe({"fit": "pad", "flow": {"frames": 8, "size": 32}}).streams()["flow"]
PEOPLE = ["annabel", "boris", "chidi"]


def takes(count=6):
    """Return so many videos of each person."""
    return [
        Clip(
            id=f"ward9/{person}_2024-05-0{take}",
            label=["sit", "walk"][take % 2],
            splits=("train",),
            attributes={"person": person, "diagnosis": f"illness{number}"},
            path="somewhere",
            fingerprint=f"print{number}of{take}",
        )
        for (number, person), take in product(enumerate(PEOPLE), range(count))
    ]


def moving(clip, stream=RAW):
    """A block moves in the direction of the person in the clip's id, with noise of its own."""
    rng = np.random.default_rng(list(f"{clip.id}{clip.fingerprint}".encode()))
    angle = 2 * next((n for n, person in enumerate(PEOPLE) if person in clip.id), 0)
    stored = np.zeros(stream.shape, np.int8)
    block = stored[..., 8:22, 10:20]
    block[:] = 40 * np.array([np.cos(angle), np.sin(angle)])[:, None, None]
    block += rng.integers(-9, 10, block.shape, np.int8)
    return stored


def add_stream(store, clips, stream=RAW, secret=b""):
    with StreamWriter(store, stream, keyed=bool(secret)) as writer:
        for clip in clips:
            stored = stream.from_source(moving(clip, stream.source), secret)[0]
            writer.append(clip, compress(stored))
    seal(store, stream, clips)


def add_table(store, clips, view="clips", classes=("walk", "sit")):
    rows = {
        clip.id: ClipRow(clip.label, clip.splits, clip.attributes, clip.start, clip.end)
        for clip in clips
    }
    with lock(store):
        publish_table(store, view, SideTable(classes=classes, clips=rows))


def store_of(store, clips, stream=RAW, secret=b""):
    add_stream(store, clips, stream, secret)
    add_table(store, clips)
    return store


def chunks_in(store):
    """Return the bytes of each clip of an export, whatever its id."""
    (stream,) = read_contents(store).streams.values()
    reader = StreamReader(store, stream)
    return {reader.checked_chunk(name) for name in reader.rows}


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
