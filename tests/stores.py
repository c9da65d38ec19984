"""Make small stores, read them, harm them and serve them."""

from pathlib import Path

import flask
import numpy as np

import motion
from motion.cli import main
from motion.core.clips import Clip
from motion.store.format.shards import compress
from motion.store.reading.metadata import read_contents
from motion.store.reading.stream import StreamReader
from motion.store.writing.sealing import seal
from motion.store.writing.writer import StreamWriter
from tests.footage import FLOW, MHI, sliding, write_video
from tests.servers import serving

# The clip table of the `store` fixture.
ROWS = """path,label,split,start,end,person,age
ann/a.mp4,walk,train,,,Ann,30
ann/b.mp4,run,train,0,0.6,Ann,30
ann/b.mp4,walk,train,0.6,1.2,Ann,30
bob/c.mp4,run,test,,,Bob,
"""
ROWS_WITHOUT_BOB = ROWS.replace("bob/c.mp4,run,test,,,Bob,\n", "")


def run(*arguments):
    """Run a `motion` command in this process."""
    main([str(argument) for argument in arguments])


def extract(folder, *options, source="videos"):
    """Extract a `source` in a folder into its `store`, by its `recipe.yaml`."""
    recipe = folder / "recipe.yaml"
    run("extract", folder / source, folder / "store", "--recipe", recipe, "--workers", 1, *options)


def add(source, *options, store="store"):
    """Extract a source into a store, by the `recipe.yaml` of the current folder."""
    run("extract", source, store, "--recipe", "recipe.yaml", "--workers", 1, *options)


def as_released(store):
    """Take away what a store of the first release lacks."""
    for name in ("sources.json", "checksums.json"):
        (Path(store) / ".work" / name).unlink()


def faded(seed):
    """Return frames whose first and last 64 KB are black when they are not compressed."""
    black = np.zeros((10, 48, 64, 3), np.uint8)
    middle = sliding(6, seed=seed)
    middle[:, :, 16 + 2 * (seed % 24) :] = 0
    return np.concatenate([black, middle, black])


def write_raw(path, seed):
    """Write a video that differs from those of other seeds only in its middle."""
    return write_video(path, faded(seed), codec="rawvideo", pixels="bgr24")


def numbered_clips(numbers, fingerprint="a"):
    """Return clips for `fill`. They have no video."""
    return [
        Clip(f"class/{number:03}", path="somewhere", fingerprint=fingerprint) for number in numbers
    ]


def noise(clip, stream):
    """Return what `fill` stores for a clip. It follows from the clip's id and fingerprint."""
    rng = np.random.default_rng(list(f"{clip.id}{clip.fingerprint}".encode()))
    low, high = (-127, 128) if stream == FLOW else (0, 6)
    return rng.integers(low, high, stream.shape).astype(stream.dtype)


def append(store, clips, stream):
    """Append the noise of the clips that a stream lacks, and do not seal it."""
    with StreamWriter(store, stream) as writer:
        for clip in filter(writer.lacks, clips):
            writer.append(clip, compress(noise(clip, stream)))


def fill(store, clips, streams=(FLOW, MHI)):
    """Append the noise of some clips, and seal the streams with just those. Return the store."""
    for stream in streams:
        append(store, clips, stream)
        seal(store, stream, clips)
    return store


def everything(location):
    """Return the bytes of each clip's flow and MHI, by id."""
    store = motion.open_store(location)
    return {name: (store.flow(name).tobytes(), store.mhi(name).tobytes()) for name in store.ids}


def readers(store):
    """Return a reader of each stream."""
    return [StreamReader(store, stream) for stream in read_contents(store).streams.values()]


def chunks_of(store, ids):
    """Return the compressed bytes of some clips, from each stream that lists them."""
    chunks = []
    for reader in readers(store):
        chunks += [reader.checked_chunk(clip_id) for clip_id in ids if clip_id in reader.rows]
    return chunks


def flow_shards(store):
    """Return the bytes of each shard of flow, by its file's name."""
    return {path.name: path.read_bytes() for path in (store / FLOW.name).glob("c.*")}


def all_bytes(folder):
    """Return the bytes of all files under a folder."""
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def found_in(folder, traces):
    """Return those of some byte strings that are in a file under a folder."""
    data = all_bytes(folder)
    return [trace for trace in traces if trace in data]


def flip_a_byte(path):
    """Damage a file. In a shard, this hits the first clip."""
    data = bytearray(path.read_bytes())
    data[40] ^= 1
    path.write_bytes(data)


def _cut_short(path):
    path.write_bytes(path.read_bytes()[:-9])


def _a_shard(folder):
    return next(folder.glob("c.*"))


# Each takes a stream's folder.
HARMS = {
    "flipped": lambda folder: flip_a_byte(_a_shard(folder)),
    "cut": lambda folder: _cut_short(_a_shard(folder)),
    "missing": lambda folder: _a_shard(folder).unlink(),
    "unsealed": lambda folder: (folder / "manifest.json").unlink(),
    "garbled": lambda folder: (folder / "manifest.json").write_text("{"),
}


def files_of(folder, *, ranges=True, hook=lambda: None):
    """Serve a folder over HTTP, in a `with` block that gets the address.

    `hook` is called before each request, and may return the response to give in its place.
    """
    application = flask.Flask("store")
    application.before_request(hook)

    @application.route("/<path:name>")
    def send(name):
        return flask.send_from_directory(folder, name, conditional=ranges)

    return serving(application)
