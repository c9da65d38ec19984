"""A folder's clips are found among all that cameras and exporters leave beside them."""

import cv2
import numpy as np
import pytest
import tifffile

from motion.datasets.read import read_path
from motion.video.folders.order import sort_frames
from tests.footage import (
    decode,
    frame_numbers,
    greys,
    numbered,
    saved,
    skip_reason,
    sliding,
    write_images,
    write_video,
)

FRAMES = numbered(12)
SMALL = FRAMES[::2, ::2, ::2]


def write_footage(root, name):
    """Write a file, or with {} a series of them. A name that starts with - is a small copy."""
    frames = SMALL if name.startswith("-") else FRAMES
    path = root / name.lstrip("-")
    path.parent.mkdir(parents=True, exist_ok=True)
    if "{" in name and name.endswith(".npy"):
        for number, frame in enumerate(frames):
            saved(path.with_name(path.name.format(number)), frame[..., 0])
    elif "{" in name:
        write_images(path.parent, frames, path.name)
    elif path.suffix.lower() in (".jpg", ".png"):
        cv2.imwrite(str(path), frames[0])
    elif path.suffix == ".npy":
        saved(path, np.ones((12, 17, 3)) if "pose" in name else frames)
    elif path.suffix == ".tif":
        tifffile.imwrite(path, frames)
    elif path.suffix in (".csv", ".txt"):
        path.write_text("x,y,t,p\n1,2,3,1\n" if "events" in name else "10,20,30,40\n")
    else:
        write_video(path, frames, format="mp4")


@pytest.mark.parametrize(
    "beside",
    [
        "-thumbnail_32x24.jpg",
        "-preview.mp4",
        "preview.mp4",
        "-movie.mp4",
        "-frame_{:03}_thumb.jpg",
        "thumb_{:03}.jpg",
        "frame_003 (1).png",
        "-thumbs/{}.jpg",
        "-Preview/clip.mp4",
        "poses.npy",
        "boxes.txt",
    ],
)
def test_frames_are_the_clip_whatever_lies_beside_them(tmp_path, beside):
    for name in ("frame_{:03}.png", beside):
        write_footage(tmp_path / "clip", name)
    (clip,) = read_path(tmp_path).clips
    assert clip.path == str(tmp_path / "clip")
    assert frame_numbers(greys(tmp_path / "clip")) == list(range(12))


@pytest.mark.parametrize(
    ("files", "clips"),
    [
        ("GX010001.MP4 -GL010001.LRV -GX010001.JPG", "GX010001"),
        ("DJI_0001.MP4 -DJI_0001.LRF", "DJI_0001"),
        ("VID_1_00.insv VID_1_10.insv -LRV_1_11.insv", "VID_1_00 VID_1_10"),
        ("CLIP/C1.MP4 -SUB/C1S03.MP4 -THMBNL/C{}T01.JPG", "CLIP/C1"),
        ("a.mp4 -a_proxy.mp4 -a_proxy_360p.mp4 a.gif -Proxies/a.mp4 -preview.mp4", "a"),
        ("-GL010001.LRV", "GL010001"),
        ("up.mp4 thumbs_up.mp4 thumb.mp4", "thumb thumbs_up up"),
        ("index/a.mp4 proxy/a.mp4 thumb/a.mp4", "index/a proxy/a thumb/a"),
        ("-IMG_0100.MOV IMG_{:04}.JPG", "IMG_0100"),
        ("a.mp4 frame{}.png", "a"),
        ("a.mp4 a.npy b_pose.npy boxes.txt flow/a.npy", "a"),
        ("a.mp4 b.npy c.tif d/{}.png e/{}.npy", "a b c d e"),
        ("trial1.tif trial2.tif", "trial1 trial2"),
        ("take1.npy take2.npy notes.txt", "take1 take2"),
        ("events1.csv events2.txt boxes.csv", "events1 events2"),
    ],
)
def test_previews_and_annotations_are_not_clips(tmp_path, files, clips):
    for name in files.split():
        write_footage(tmp_path, name)
    assert [clip.id for clip in read_path(tmp_path).clips] == clips.split()


@pytest.mark.parametrize(
    ("left", "right", "key"),
    [
        ("left_{}.png", "right_{}.png", "right"),
        ("cam0_{:02}.png", "cam1_{:02}.png", "cam1"),
        ("take1_rgb_{}.png", "take1_depth_{}.png", "depth"),
        ("0_{:02}.png", "1_{:02}.png", "1"),
        ("north_{}.png", "south_{}.png", "south"),
    ],
)
def test_two_lenses_frames_are_never_mixed(tmp_path, left, right, key):
    write_images(tmp_path, FRAMES, left)
    write_images(tmp_path, FRAMES[::-1], right)
    assert [clip.path for clip in read_path(tmp_path).clips] == [str(tmp_path)]
    assert f"{key}_#.png" in skip_reason(tmp_path)
    assert frame_numbers(greys(tmp_path, recipe={"key": key})) == list(range(12))[::-1]


@pytest.mark.parametrize(
    "name",
    [
        lambda n: f"frame{n}.png",
        lambda n: f"t={n / 4}s.png",
        lambda n: f"{n:03}_{'fall' if n > 8 else 'stand'}.png",
        lambda n: f"{n}.{'bmp' if n > 8 else 'png'}",
        lambda n: f"{'31-01' if n < 6 else '01-02'}-2024_{n}.png",
        lambda n: f"{1600000000 + n / 25}.png",
        lambda n: f"take1.{n}.png",
        lambda n: f"12-00-{n // 3:02}_{n % 3}.png",
        lambda n: f"{1305031102.9 + n / 30:.6f}.png",
        lambda n: f"{5 * n}.{'PNG' if n % 2 else 'png'}",
        lambda n: f"IMG_{(9994 + n) % 9999 + 1:04}.png",
        lambda n: f"{(998 + n) % 1000:03}.png",
        lambda n: f"f{(65525 + n) % 65536}.png",
        lambda n: f"{(240 + 2 * n) % 256}.png",
        lambda n: f"2024_{(9995 + n) % 10000:04}_{1600000000 + n}.png",
        lambda n: f"{100 + (n > 5)}_{(9994 + n) % 10000:04}.png",
        lambda n: f"{'23-59-59' if n < 6 else '00-00-00'}_{n % 6}.png",
    ],
)
def test_frames_are_read_in_the_order_of_their_numbers(tmp_path, name):
    for number, frame in enumerate(FRAMES):
        cv2.imwrite(str(tmp_path / name(number)), frame)
    (tmp_path / "._frame3.png").write_bytes(b"a Mac's note")
    frames, flaws = decode(tmp_path)
    assert frame_numbers(frames) == list(range(12))
    assert not flaws


@pytest.mark.parametrize(
    "numbers",
    [range(1000), [*range(500), *range(510, 1000)], [*range(20), *range(900, 920)], [0, 500, 999]],
)
def test_a_counter_that_did_not_wrap_keeps_its_order(numbers):
    names = [f"{number:03}.png" for number in numbers]
    assert sort_frames(names[::-1]) == names


def test_frames_that_are_left_out_are_reported(tmp_path):
    write_images(tmp_path, FRAMES, "f{}.png")
    write_images(tmp_path, FRAMES[:3], "f-{}.png")
    frames, flaws = decode(tmp_path)
    assert len(frames) == 12
    assert flaws == {"other_frames"}


def test_a_missing_frame_is_reported(tmp_path):
    (write_images(tmp_path, FRAMES) / "004.png").unlink()
    assert decode(tmp_path).flaws == {"missing_frames"}


@pytest.mark.parametrize("suffix", ["jpg", "tif"])
def test_a_damaged_frame_is_named(tmp_path, suffix):
    damaged = write_images(tmp_path, sliding(), "{:03}." + suffix) / f"004.{suffix}"
    assert len(greys(tmp_path)) == 12
    damaged.write_bytes(damaged.read_bytes()[:1200])
    assert f"004.{suffix} cannot be read" in skip_reason(tmp_path)


def test_two_exports_with_the_same_numbers_are_not_interleaved(tmp_path):
    write_images(tmp_path, FRAMES, "frame_{}.png")
    write_images(tmp_path, FRAMES, "frame_{:04}.png")
    assert "have one number" in skip_reason(tmp_path)


@pytest.mark.parametrize(
    "name",
    [
        lambda second: f"{1_700_000_000 + second:.6f}.png",
        lambda second: f"2024-01-01_12-{second // 60:02.0f}-{second % 60:06.3f}.png",
    ],
)
def test_frames_whose_times_leap_are_not_joined_without_a_word(tmp_path, name):
    for leap in (0, 5, 600):
        (tmp_path / str(leap)).mkdir()
        for number, frame in enumerate(FRAMES):
            second = number / 5 + leap * (number >= 6)
            cv2.imwrite(str(tmp_path / str(leap) / name(second)), frame)
    assert not decode(tmp_path / "0").flaws
    assert decode(tmp_path / "5").flaws == {"missing_frames"}
    assert "several takes, since the times in its frames' names leap by 600 s" in skip_reason(
        tmp_path / "600"
    )
