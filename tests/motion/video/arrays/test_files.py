"""An array gives the frames that were saved, in any format, or a reason why not."""

import io
import pickle
import zipfile

import h5py
import numpy as np
import pytest
import tifffile
from PIL import Image
from scipy.io import savemat

from motion.datasets.footage.identity import with_fingerprints
from motion.datasets.footage.search import scan
from motion.video.arrays import stacks
from tests.footage import (
    clip_of,
    decode,
    extracted,
    greys,
    saved,
    skip_reason,
    sliding,
    write_images,
)

FRAMES = sliding(channels=1)
DEEP = FRAMES.astype(np.uint16) * 8 + 1000
EXACT = {"scaling": (1000, 1000 + 255 * 8)}


def write_hdf5(path, **arrays):
    with h5py.File(path, "w") as file:
        for name, array in arrays.items():
            file.create_dataset(name, data=array, compression="gzip")


def write_matlab_73(path, **arrays):
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, array in arrays.items():
            file.create_dataset(name, data=array.T).attrs["MATLAB_class"] = b"uint16"
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file")


def time_last(frames):
    return np.moveaxis(frames, 0, -1)


def as_cell(frames):
    cells = np.empty((1, len(frames)), object)
    for number, frame in enumerate(frames):
        cells[0, number] = frame
    return cells


def write_matlab_movie(path, frames):
    movie = np.array([(frame, []) for frame in frames], [("cdata", "O"), ("colormap", "O")])
    savemat(path, {"m": movie})


def write_pages(path, frames):
    with tifffile.TiffWriter(path) as file:
        for frame in frames:
            file.write(frame, compression="lzw")
        file.write(frames[0, ::4, ::4], subfiletype=1)  # a thumbnail


def write_with_pillow(path, frames):
    first, *rest = map(Image.fromarray, frames)
    first.save(path, save_all=True, append_images=rest)


def write_frame_arrays(path, frames):
    for number, frame in enumerate(frames):
        saved(path / f"depth_{number}.npy", frame)


WRITERS = {
    "a.npy": saved,
    "fortran.npy": lambda path, frames: saved(path, np.asfortranarray(frames)),
    "big_endian.npy": lambda path, frames: saved(path, frames.astype(">u2")),
    "channel.npy": lambda path, frames: saved(path, frames[..., None]),
    "batch.npy": lambda path, frames: saved(path, frames[None]),
    "planes.npy": lambda path, frames: saved(path, frames[:, None].repeat(3, 1).astype("f4")),
    "a.npz": lambda path, frames: np.savez_compressed(
        path, x=frames, pose=np.ones((12, 4, 4)), note=[None]
    ),
    "a.mat": lambda path, frames: savemat(
        path, {"d": time_last(frames), "joints": np.ones((20, 3, 12))}
    ),
    "colour.mat": lambda path, frames: savemat(
        path, {"d": time_last(frames[..., None].repeat(3, -1))}
    ),
    "struct.mat": lambda path, frames: savemat(path, {"s": {"d": time_last(frames), "name": "a"}}),
    "cell.mat": lambda path, frames: savemat(path, {"c": as_cell(frames)}, do_compression=True),
    "movie.mat": write_matlab_movie,
    "v73.mat": lambda path, frames: write_matlab_73(path, d=time_last(frames)),
    "a.h5": lambda path, frames: write_hdf5(path, **{"cam/frames": frames, "cam/t": np.arange(12)}),
    "a.tif": tifffile.imwrite,
    "doubles.TIFF": lambda path, frames: tifffile.imwrite(path, frames.astype(float), bigtiff=True),
    "imagej.tif": lambda path, frames: tifffile.imwrite(path, frames, imagej=True, truncate=True),
    "pages.tif": write_pages,
    "pillow.tif": write_with_pillow,
    "pngs": write_images,
    "pgms": lambda path, frames: write_images(path, frames, "{}.pgm"),
    "tiffs": lambda path, frames: write_images(path, frames, "{}.tif"),
    "colour_pngs": lambda path, frames: write_images(path, frames[..., None].repeat(3, -1)),
    "npys": write_frame_arrays,
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_frames(tmp_path, monkeypatch, name):
    monkeypatch.setattr(stacks, "BLOCK_BYTES", DEEP[:5].nbytes)
    path = tmp_path / name
    WRITERS[name](path, DEEP)
    frames, flaws = decode(path, recipe=EXACT)
    np.testing.assert_array_equal(frames, FRAMES)
    assert not flaws


def test_eight_bit_arrays_give_what_the_same_images_do(tmp_path):
    colour = sliding()
    images = extracted(write_images(tmp_path / "a", colour[..., ::-1]))
    for ours, theirs in zip(extracted(saved(tmp_path / "a.npy", colour)), images, strict=True):
        np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_tiffs_orientation_is_applied_as_pillow_does(tmp_path, orientation):
    path = tmp_path / "a.tif"
    tifffile.imwrite(path, FRAMES, extratags=[(274, "H", 1, orientation, False)])
    with Image.open(io.BytesIO(path.read_bytes())) as image:
        shown = np.asarray(image)
    np.testing.assert_array_equal(greys(path, shown.shape)[0], shown)


def test_a_tiffs_palette_and_inverted_grey_are_followed(tmp_path):
    palette = np.tile(np.arange(255, -1, -1, dtype=np.uint16) * 257, (3, 1))
    tifffile.imwrite(tmp_path / "a.tif", 255 - FRAMES, colormap=palette)
    tifffile.imwrite(tmp_path / "b.tif", 255 - FRAMES, photometric="miniswhite")
    for name in ("a.tif", "b.tif"):
        np.testing.assert_array_equal(greys(tmp_path / name), FRAMES)


def test_the_recipe_may_put_time_on_the_other_axis(tmp_path):
    savemat(tmp_path / "first.mat", {"d": FRAMES})
    write_matlab_73(tmp_path / "first73.mat", d=FRAMES)
    saved(tmp_path / "last.npy", time_last(FRAMES))
    for name, axis in [("first.mat", "first"), ("first73.mat", "first"), ("last.npy", "last")]:
        np.testing.assert_array_equal(greys(tmp_path / name, recipe={"time_axis": axis}), FRAMES)


def test_time_that_seems_to_lie_on_the_other_axis_is_reported(tmp_path):
    path = saved(tmp_path / "a.npy", np.ones((96, 128, 9), np.uint8))
    assert decode(path).flaws == {"time_axis"}


@pytest.mark.parametrize("name", ["a.npz", "a.h5", "a.mat"])
def test_several_arrays_are_listed_and_a_key_chooses(tmp_path, name):
    path = tmp_path / name
    if name == "a.mat":
        savemat(path, {"left": time_last(FRAMES), "right": time_last(FRAMES[::-1])})
    else:
        write = np.savez if name == "a.npz" else write_hdf5
        write(path, left=FRAMES, right=FRAMES[::-1])
    reason = skip_reason(path)
    assert "left (" in reason
    assert "right (" in reason
    assert "`key`" in reason
    np.testing.assert_array_equal(greys(path, recipe={"key": "right"}), FRAMES[::-1])
    assert "under the key 'rihgt', only: left" in skip_reason(path, {"key": "rihgt"})


def test_a_key_chooses_a_tiffs_channel(tmp_path):
    both = np.stack([FRAMES, FRAMES[::-1]], axis=1)
    path = tmp_path / "a.tif"
    tifffile.imwrite(path, both, imagej=True, metadata={"axes": "TCYX"})
    assert list(scan(tmp_path)) == ["a"]
    assert "`key`" in skip_reason(path)
    np.testing.assert_array_equal(greys(path, recipe={"key": 1}), FRAMES[::-1])


class Trap:
    """Makes a file if it is unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (self.path, "w")


def test_nothing_is_unpickled(tmp_path):
    sprung = tmp_path / "sprung"
    objects = np.full((2, 8, 8), Trap(str(sprung)))
    np.savez(tmp_path / "a.npz", x=objects)
    (tmp_path / "bare.npy").write_bytes(pickle.dumps(objects))
    for recipe in ({}, {"sensor": "events"}):
        assert "never unpickled" in skip_reason(saved(tmp_path / "a.npy", objects), recipe)
        assert "never unpickled" in skip_reason(tmp_path / "a.npz", recipe)
        assert "cannot be read" in skip_reason(tmp_path / "bare.npy", recipe)
    assert not sprung.exists()


def test_hdf5_opens_no_other_file(tmp_path):
    write_hdf5(tmp_path / "other.h5", x=FRAMES)
    (tmp_path / "raw").write_bytes(FRAMES.tobytes())
    with h5py.File(tmp_path / "link.h5", "w") as file:
        file["x"] = h5py.ExternalLink(str(tmp_path / "other.h5"), "x")
    with h5py.File(tmp_path / "raw.h5", "w") as file:
        file.create_dataset("x", FRAMES.shape, "u1", external=str(tmp_path / "raw"))
    assert "holds no frames" in skip_reason(tmp_path / "link.h5")
    assert "other files" in skip_reason(tmp_path / "raw.h5")


@pytest.mark.parametrize(
    ("shape", "limit"),
    [((2_000_000, 8, 8), "frames"), ((2, 9000, 9000), "8K"), ((100_000, 480, 640), "16 GB")],
)
def test_an_array_past_a_limit_is_refused_from_its_header(tmp_path, shape, limit):
    header = io.BytesIO()
    fields = {"descr": "<u2", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(header, fields)
    (tmp_path / "a.npy").write_bytes(header.getvalue())
    with zipfile.ZipFile(tmp_path / "a.npz", "w") as file:
        file.writestr("x.npy", header.getvalue())
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.create_dataset("x", shape, "u2", chunks=True)
    for name in ("a.npy", "a.npz", "a.h5"):
        reason = skip_reason(tmp_path / name)
        assert "past the limit" in reason
        assert limit in reason


@pytest.mark.parametrize("name", ["a.npy", "a.npz", "a.mat", "a.h5", "a.tif", "pillow.tif"])
def test_a_cut_off_or_false_file_is_skipped(tmp_path, name):
    path = tmp_path / name
    WRITERS[name](path, DEEP)
    first_half = path.read_bytes()[: path.stat().st_size // 2]
    error_page = b"<html>Not found</html>" * 20
    for data in (first_half, error_page):
        path.write_bytes(data)
        assert skip_reason(path).startswith(("cannot be read", "the file is cut off"))


def test_an_array_that_is_no_clip_says_what_it_is(tmp_path):
    assert "only: its array (48 x 64)" in skip_reason(saved(tmp_path / "a.npy", FRAMES[0]))
    assert "--sensor events" in skip_reason(saved(tmp_path / "a.npy", np.ones((100, 4))))


def test_arrays_that_differ_only_in_the_middle_are_told_apart(tmp_path):
    empty = np.zeros((20, 240, 320), np.uint16)
    walked = empty.copy()
    walked[10, 100:140, 100:120] = 900
    paths = [saved(tmp_path / "empty.npy", empty), saved(tmp_path / "walked.npy", walked)]
    first, second = with_fingerprints([clip_of(path) for path in paths])
    assert first.fingerprint != second.fingerprint
