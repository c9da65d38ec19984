"""Extract a small lab's store, read it, harm it and serve it."""

import flask
import numpy as np

import motion
from motion.cli import main
from tests.footage import sliding, write_video
from tests.servers import serving

ROWS = """path,label,split,start,end,person,age
ann/a.mp4,walk,train,,,Ann,30
ann/b.mp4,run,train,0,0.6,Ann,30
ann/b.mp4,walk,train,0.6,1.2,Ann,30
bob/c.mp4,run,test,,,Bob,
"""


def run(*arguments):
    main(list(map(str, arguments)))


def extract(folder, *more):
    run(
        "extract",
        folder / "videos",
        folder / "store",
        "--recipe",
        folder / "recipe.yaml",
        "--workers",
        1,
        *more,
    )


def faded(seed):
    """Return frames whose first and last 64 KB are black when they are not compressed."""
    black = np.zeros((10, 48, 64, 3), np.uint8)
    middle = sliding(6, seed=seed)
    middle[:, :, 16 + 2 * (seed % 24) :] = 0
    return np.concatenate([black, middle, black])


def write_raw(path, seed):
    """Write a video that differs from those of other seeds only in its middle."""
    return write_video(path, faded(seed), codec="rawvideo", pixels="bgr24")


def everything(location):
    store = motion.open_store(location)
    return {name: (store.flow(name).tobytes(), store.mhi(name).tobytes()) for name in store.ids}


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[40] ^= 1
    path.write_bytes(data)


HARMS = {
    "flipped": lambda folder: flip_a_byte(next(folder.glob("c.*"))),
    "cut": lambda folder: (x := next(folder.glob("c.*"))).write_bytes(x.read_bytes()[:-9]),
    "missing": lambda folder: next(folder.glob("c.*")).unlink(),
    "unsealed": lambda folder: (folder / "manifest.json").unlink(),
    "garbled": lambda folder: (folder / "manifest.json").write_text("{"),
}


def files_of(folder, *, ranges=True, hook=lambda: None):
    application = flask.Flask("store")
    application.before_request(hook)
    application.route("/<path:name>")(
        lambda name: flask.send_from_directory(folder, name, conditional=ranges)
    )
    return serving(application)
