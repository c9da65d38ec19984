"""Whatever lies in a folder is a clip, or is counted in a note."""

import logging
import os

import av
import cv2
import numpy as np
import pytest
from PIL import Image

from motion.cli.sources import open_videos
from motion.datasets.footage import videos
from motion.datasets.footage.search import scan
from motion.datasets.formats.class_folders import ClassFolders
from motion.datasets.read import read_path
from tests.footage import frame_numbers, greys, numbered, write_images, write_video
from tests.motion.datasets.helpers import touch

FRAMES = numbered(12)


def write_animation(path, **options):
    first, *rest = map(Image.fromarray, FRAMES)
    first.save(path, save_all=True, append_images=rest, duration=100, lossless=True, **options)
    return path


def write_sound_with_cover(path):
    with av.open(str(path), "w", format="mp3") as file:
        sound = file.add_stream("mp3", 8000, layout="mono")
        cover = file.add_stream("mjpeg", width=64, height=48, pix_fmt="yuvj420p")
        file.mux(cover.encode(av.VideoFrame.from_ndarray(FRAMES[5]).reformat(format="yuvj420p")))
        samples = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.int16), "s16p", "mono")
        samples.sample_rate = 8000
        file.mux([*sound.encode(samples), *sound.encode()])


@pytest.mark.parametrize("suffix", ["", ".3gpp", ".bin", ".dat", ".txt", ".jpg", ".mp3", ".zip"])
@pytest.mark.parametrize("container", ["mp4", "mpegts"])
def test_a_video_is_a_clip_whatever_its_suffix(tmp_path, suffix, container):
    paths = [write_video(tmp_path / f"a{n}{suffix}", FRAMES, format=container) for n in (1, 2)]
    table = read_path(tmp_path)
    assert [clip.id for clip in table.clips] == ["a1", "a2"]
    assert not table.notes
    assert frame_numbers(greys(paths[0])) == list(range(12))


@pytest.mark.parametrize("suffix", [".png", ".apng", ".webp"])
def test_numbered_animations_are_clips_with_their_own_times(tmp_path, suffix):
    path, _ = (write_animation(tmp_path / f"clip{n}{suffix}") for n in (1, 2))
    assert list(scan(tmp_path)) == ["clip1", "clip2"]
    assert frame_numbers(greys(path)) == list(range(12))
    assert frame_numbers(greys(path, start=0.4, end=0.8)) == [4, 5, 6, 7]


def test_what_ffmpeg_would_play_is_no_video_unless_it_moves(tmp_path):
    write_video(tmp_path / "a.mp4")
    (tmp_path / "text.nfo").write_bytes(b"\x1b[1m notes \x01\n" * 2000)
    (tmp_path / "zeros.bin").write_bytes(bytes(16000))
    (tmp_path / "noise.raw").write_bytes(np.random.default_rng(0).bytes(64000))
    (tmp_path / "photo.mpo").write_bytes(cv2.imencode(".jpg", FRAMES[5])[1].tobytes() * 2)
    Image.fromarray(FRAMES[5]).save(tmp_path / "still", "PNG")
    write_video(tmp_path / "still.heic", FRAMES[:1], format="mp4")
    write_sound_with_cover(tmp_path / "song.mp3")
    stream = write_video(tmp_path / "stored.rar", format="mpegts")
    stream.write_bytes(b"Rar!\x1a\x07\0" + stream.read_bytes())
    os.mkfifo(tmp_path / "pipe.txt")
    table = read_path(tmp_path)
    assert [clip.id for clip in table.clips] == ["a"]
    assert table.notes[0].startswith("9 file(s)")


def test_all_else_is_counted_by_kind_in_one_note(tmp_path, monkeypatch, caplog):
    write_video(tmp_path / "walk/a.mp4")
    write_images(tmp_path / "walk/b", FRAMES)
    touch(tmp_path, "walk/broken.avi", "1.seq", "2.seq", "walk/3.seq", "walk/a.txt", "README")
    touch(tmp_path, "walk/a.jpg", "walk/b/plot.png", "walk/a.npy", "walk/a_thumb.jpg", "x.rar")
    touch(tmp_path, "walk/thumbnails/a.jpg", ".old/a.mp4", ".DS_Store", "locked/a.mp4")
    (tmp_path / "run").symlink_to("nowhere")
    (tmp_path / "walk/loop").symlink_to(tmp_path)
    scandir = os.scandir

    def refuse_locked(path):  # permissions do not hold for root
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse_locked)
    note = (
        "15 file(s) or folder(s) were left out: 2 stray images (such as walk/a.jpg), "
        "1 archive to unpack (x.rar), 1 array taken for annotations (walk/a.npy), "
        "1 broken link (run), 1 folder of previews (walk/thumbnails), "
        "1 folder that cannot be read (locked), 1 hidden (.old), "
        "1 link to a folder above (walk/loop), 1 preview (walk/a_thumb.jpg), "
        "1 with no suffix (README), 3 .seq (such as 1.seq), 1 .txt (walk/a.txt)"
    )
    table = ClassFolders(tmp_path).read()
    assert [clip.id for clip in table.clips] == ["walk/a", "walk/b", "walk/broken"]
    assert table.notes == (note,)
    with caplog.at_level(logging.INFO):
        assert len(open_videos([str(tmp_path)])) == 3
    assert note in caplog.text


def test_few_files_are_opened_among_many(tmp_path, monkeypatch):
    touch(tmp_path, *(f"walk/v{n}.{suffix}" for n in range(50) for suffix in ("mp4", "json")))
    touch(tmp_path, *(f"run/a/{n}.{suffix}" for n in range(50) for suffix in ("jpg", "xml")))
    opened = []
    monkeypatch.setattr(videos, "_is_video", lambda folder, name: opened.append(name))
    assert len(scan(tmp_path)) == 51
    assert sorted(opened) == ["0.jpg", "0.xml", "9.jpg", "9.xml"]


def test_grids_of_numbers_beside_videos_are_annotations(tmp_path):
    write_video(tmp_path / "walk/a.mp4")
    (tmp_path / "walk/a_keypoints").mkdir()
    for number, values in enumerate(np.random.default_rng(0).random((12, 4, 13))):
        np.savetxt(tmp_path / f"walk/a_keypoints/{number:06}.txt", values)
    table = read_path(tmp_path)
    assert [clip.id for clip in table.clips] == ["walk/a"]
    assert "a_keypoints" in table.notes[0]
