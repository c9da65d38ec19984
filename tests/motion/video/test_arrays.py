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
from tests.footage import clip_of, extracted, greys, reason, saved, sliding, write_images

FRAMES = sliding(channels=1)
DEEP = FRAMES.astype(np.uint16) * 8 + 1000
EXACT = {"scaling": (1000, 1000 + 255 * 8)}


def hdf5(path, **arrays):
    with h5py.File(path, "w") as file:
        for name, array in arrays.items():
            file.create_dataset(name, data=array, compression="gzip")


def matlab_73(path, **arrays):
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, array in arrays.items():
            file.create_dataset(name, data=array.T).attrs["MATLAB_class"] = b"uint16"
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file")


def time_last(frames):
    return np.moveaxis(frames, 0, -1)


def cell(frames):
    cells = np.empty((1, len(frames)), object)
    for number, frame in enumerate(frames):
        cells[0, number] = frame
    return cells


def page_by_page(path, frames):
    with tifffile.TiffWriter(path) as file:
        for frame in frames:
            file.write(frame, compression="lzw")
        file.write(frames[0, ::4, ::4], subfiletype=1)


def pillow_stack(path, frames):
    first, *rest = map(Image.fromarray, frames)
    first.save(path, save_all=True, append_images=rest)


def frame_arrays(path, frames):
    for number, frame in enumerate(frames):
        saved(path / f"depth_{number}.npy", frame)


WRITERS = {
    "a.npy": saved,
    "fortran.npy": lambda path, x: saved(path, np.asfortranarray(x)),
    "big_endian.npy": lambda path, x: saved(path, x.astype(">u2")),
    "channel.npy": lambda path, x: saved(path, x[..., None]),
    "batch.npy": lambda path, x: saved(path, x[None]),
    "planes.npy": lambda path, x: saved(path, x[:, None].repeat(3, 1).astype("f4")),
    "a.npz": lambda path, x: np.savez_compressed(path, x=x, pose=np.ones((12, 4, 4)), note=[None]),
    "a.mat": lambda path, x: savemat(path, {"d": time_last(x), "joints": np.ones((20, 3, 12))}),
    "colour.mat": lambda path, x: savemat(path, {"d": time_last(x[..., None].repeat(3, -1))}),
    "struct.mat": lambda path, x: savemat(path, {"s": {"d": time_last(x), "name": "a"}}),
    "cell.mat": lambda path, x: savemat(path, {"c": cell(x)}, do_compression=True),
    "movie.mat": lambda path, x: savemat(
        path, {"m": np.array([(f, []) for f in x], [("cdata", "O"), ("colormap", "O")])}
    ),
    "v73.mat": lambda path, x: matlab_73(path, d=time_last(x)),
    "a.h5": lambda path, x: hdf5(path, **{"cam/frames": x, "cam/t": np.arange(12)}),
    "a.tif": tifffile.imwrite,
    "doubles.TIFF": lambda path, x: tifffile.imwrite(path, x.astype(float), bigtiff=True),
    "imagej.tif": lambda path, x: tifffile.imwrite(path, x, imagej=True, truncate=True),
    "pages.tif": page_by_page,
    "pillow.tif": pillow_stack,
    "pngs": write_images,
    "pgms": lambda path, x: write_images(path, x, "{}.pgm"),
    "tiffs": lambda path, x: write_images(path, x, "{}.tif"),
    "colour_pngs": lambda path, x: write_images(path, x[..., None].repeat(3, -1)),
    "npys": frame_arrays,
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_frames(tmp_path, monkeypatch, name):
    monkeypatch.setattr(stacks, "BLOCK_BYTES", DEEP[:5].nbytes)
    WRITERS[name](path := tmp_path / name, DEEP)
    np.testing.assert_array_equal(greys(path, recipe=EXACT, flaws=(flaws := set())), FRAMES)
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
    matlab_73(tmp_path / "first73.mat", d=FRAMES)
    saved(tmp_path / "last.npy", time_last(FRAMES))
    for name, axis in [("first.mat", "first"), ("first73.mat", "first"), ("last.npy", "last")]:
        np.testing.assert_array_equal(greys(tmp_path / name, recipe={"time_axis": axis}), FRAMES)


def test_time_that_seems_to_lie_on_the_other_axis_is_reported(tmp_path):
    greys(saved(tmp_path / "a.npy", np.ones((96, 128, 9), np.uint8)), flaws=(flaws := set()))
    assert flaws == {"time_axis"}


@pytest.mark.parametrize("name", ["a.npz", "a.h5", "a.mat"])
def test_several_arrays_are_listed_and_a_key_chooses(tmp_path, name):
    def write(path, **arrays):
        if name == "a.mat":
            return savemat(path, {key: time_last(x) for key, x in arrays.items()})
        return (np.savez if name == "a.npz" else hdf5)(path, **arrays)

    write(path := tmp_path / name, left=FRAMES, right=FRAMES[::-1])
    assert all(word in reason(path) for word in ("left (", "right (", "`key`"))
    np.testing.assert_array_equal(greys(path, recipe={"key": "right"}), FRAMES[::-1])
    assert "under the key 'rihgt', only: left" in reason(path, {"key": "rihgt"})


def test_a_key_chooses_a_tiffs_channel(tmp_path):
    both = np.stack([FRAMES, FRAMES[::-1]], axis=1)
    tifffile.imwrite(path := tmp_path / "a.tif", both, imagej=True, metadata={"axes": "TCYX"})
    assert list(scan(tmp_path)) == ["a"]
    assert "`key`" in reason(path)
    np.testing.assert_array_equal(greys(path, recipe={"key": 1}), FRAMES[::-1])


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (self.path, "w")


def test_nothing_is_unpickled(tmp_path):
    objects = np.full((2, 8, 8), Trap(str(sprung := tmp_path / "sprung")))
    np.savez(tmp_path / "a.npz", x=objects)
    (tmp_path / "bare.npy").write_bytes(pickle.dumps(objects))
    for recipe in ({}, {"sensor": "events"}):
        assert "never unpickled" in reason(saved(tmp_path / "a.npy", objects), recipe)
        assert "never unpickled" in reason(tmp_path / "a.npz", recipe)
        assert "cannot be read" in reason(tmp_path / "bare.npy", recipe)
    assert not sprung.exists()


def test_hdf5_opens_no_other_file(tmp_path):
    hdf5(tmp_path / "other.h5", x=FRAMES)
    (tmp_path / "raw").write_bytes(FRAMES.tobytes())
    with h5py.File(tmp_path / "link.h5", "w") as file:
        file["x"] = h5py.ExternalLink(str(tmp_path / "other.h5"), "x")
    with h5py.File(tmp_path / "raw.h5", "w") as file:
        file.create_dataset("x", FRAMES.shape, "u1", external=str(tmp_path / "raw"))
    assert "holds no frames" in reason(tmp_path / "link.h5")
    assert "other files" in reason(tmp_path / "raw.h5")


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
        assert "past the limit" in (why := reason(tmp_path / name))
        assert limit in why


@pytest.mark.parametrize("name", ["a.npy", "a.npz", "a.mat", "a.h5", "a.tif", "pillow.tif"])
def test_a_cut_off_or_false_file_is_skipped(tmp_path, name):
    WRITERS[name](path := tmp_path / name, DEEP)
    for data in (path.read_bytes()[: path.stat().st_size // 2], b"<html>Not found</html>" * 20):
        path.write_bytes(data)
        assert reason(path).startswith(("cannot be read", "the file is cut off"))


def test_an_array_that_is_no_clip_says_what_it_is(tmp_path):
    assert "only: its array (48 x 64)" in reason(saved(tmp_path / "a.npy", FRAMES[0]))
    assert "--sensor events" in reason(saved(tmp_path / "a.npy", np.ones((100, 4))))


def test_arrays_that_differ_only_in_the_middle_are_told_apart(tmp_path):
    empty = np.zeros((20, 240, 320), np.uint16)
    walked = empty.copy()
    walked[10, 100:140, 100:120] = 900
    clips = [clip_of(saved(tmp_path / f"{n}.npy", x)) for n, x in enumerate([empty, walked])]
    assert len({clip.fingerprint for clip in with_fingerprints(clips)}) == 2
