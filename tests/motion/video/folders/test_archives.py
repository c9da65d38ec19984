"""A tar or a zip of one clip's frames is a clip."""

import gzip
import io
import tarfile
import zipfile

import cv2
import numpy as np
import pytest

import motion
from motion import InputError
from motion.cli import main
from motion.cli.sources import open_videos
from motion.datasets.read import read_path
from motion.video.folders import archives
from motion.video.probe import stated_rates
from tests.footage import (
    clip_of,
    frame_numbers,
    greys,
    numbered,
    skip_reason,
    sliding,
    write_video,
)

FRAMES = numbered(12)
SUFFIXES = ["tar", "tar.gz", "tgz", "tar.bz2", "tar.xz", "zip"]


def encoded(frame, suffix):
    file = io.BytesIO()
    if suffix == "npy":
        np.save(file, frame)
    elif suffix == "csv":
        np.savetxt(file, frame[..., 0], "%d", ";")
    else:
        file.write(cv2.imencode(f".{suffix}", frame)[1])
    return file.getvalue()


def members_of(name="{}.png", frames=FRAMES):
    suffix = name.rpartition(".")[2]
    return {name.format(number): encoded(frame, suffix) for number, frame in enumerate(frames)}


def pack(path, members):
    """Write an archive with its members in a shuffled order."""
    names = np.random.default_rng(0).permutation(list(members)).tolist()
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name in names:
                archive.writestr(name, members[name])
        return path
    compression = {".tar": "", ".tgz": "gz"}.get(path.suffix, path.suffix[1:])
    with tarfile.open(path, f"w:{compression}") as archive:
        for name in names:
            member = tarfile.TarInfo(name)
            member.size = len(members[name])
            archive.addfile(member, io.BytesIO(members[name]))
    return path


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_frames_are_read_in_order_among_litter_and_nothing_is_written(
    tmp_path, monkeypatch, suffix
):
    monkeypatch.setattr(archives, "BATCH_BYTES", 1000)
    litter = {f"__MACOSX/clip/._{n}.png": b"a Mac's note" for n in range(12)}
    litter |= {"clip/._3.png": b"", "README.txt": b"", "clip/preview.mp4": b""}
    litter |= {f"labels/{n}.txt": b"0 1 2 3 4" for n in range(12)}
    path = pack(tmp_path / f"a.{suffix}", members_of("clip/{}.png") | litter)
    assert [(clip.id, clip.path) for clip in read_path(tmp_path).clips] == [("a", str(path))]
    assert frame_numbers(greys(path)) == list(range(12))
    assert [source.name for source in open_videos([str(path)])] == [str(path)]
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("suffix", ["jpg", "bmp", "tif", "npy", "csv"])
def test_each_kind_of_frame_reads_as_it_does_in_a_folder(tmp_path, suffix):
    members = members_of("f{}." + suffix, sliding())
    (tmp_path / "folder").mkdir()
    for name, data in members.items():
        (tmp_path / "folder" / name).write_bytes(data)
    packed = greys(pack(tmp_path / "a.tgz", members))
    assert len(packed) == 12
    np.testing.assert_array_equal(packed, greys(tmp_path / "folder"))


def test_a_frame_that_is_a_link_to_another_is_read(tmp_path):
    path = pack(tmp_path / "a.tar", members_of(frames=FRAMES[:3]))
    with tarfile.open(path, "a") as archive:
        link = tarfile.TarInfo("3.png")
        link.type = tarfile.LNKTYPE
        link.linkname = "1.png"
        archive.addfile(link)
    assert frame_numbers(greys(path)) == [0, 1, 2, 1]


def test_seconds_cut_an_archive_at_the_recipes_rate_and_not_at_one_of_ffmpegs(tmp_path):
    path = pack(tmp_path / "a.tar", members_of("{}.jpg"))
    segment = greys(path, start=0.4, end=0.8, recipe={"source_fps": 10})
    assert frame_numbers(segment) == [4, 5, 6, 7]
    assert stated_rates([clip_of(path)]) == {}


def test_a_tables_segments_of_an_archive_outlive_it(tmp_path):
    path = pack(tmp_path / "a.tar.gz", members_of(frames=sliding()))
    table = tmp_path / "clips.csv"
    table.write_text("path,label,start_frame,end_frame\na.tar.gz,sit,0,5\na.tar.gz,walk,5,12\n")
    (tmp_path / "recipe.yaml").write_text("{flow: null, mhi: {size: 16}}")
    store = tmp_path / "a.zarr"
    for _ in range(2):
        main(["extract", str(table), str(store), "--recipe", str(tmp_path / "recipe.yaml")])
        assert [clip.label for clip in motion.open_store(store).clips()] == ["sit", "walk"]
        path.unlink(missing_ok=True)


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"walk/a.mp4": b"", "walk/b.mp4": b""}, "an archive of videos"),
        (members_of("a/{}.png") | members_of("b/{}.png"), "an archive of several clips"),
        (members_of("take1_{}.png") | members_of("take2_{}.png"), "several clips: take1, take2"),
        ({"a1.zip": b"", "a2.zip": b""}, "an archive of archives"),
        ({f"clip{n}.npy": encoded(FRAMES, "npy") for n in (1, 2)}, "no numbered frames"),
        ({"list1.txt": b"a 1", "list2.txt": b"b 2"}, "no numbered frames"),
    ],
)
@pytest.mark.parametrize("suffix", ["zip", "tgz"])
def test_an_archive_of_anything_else_is_to_be_unpacked(tmp_path, members, cause, suffix):
    path = pack(tmp_path / f"a.{suffix}", members)
    reason = skip_reason(path)
    assert cause in reason
    assert reason.endswith("Unpack it")
    with pytest.raises(InputError, match=rf"no videos.*1 archive to unpack \(a.{suffix}\)"):
        read_path(tmp_path)


def test_an_archive_beside_its_unpacked_footage_is_no_second_clip(tmp_path):
    write_video(tmp_path / "a.mp4")
    pack(tmp_path / "a.tar.gz", members_of())
    table = read_path(tmp_path)
    assert [clip.id for clip in table.clips] == ["a"]
    assert "1 archive beside what was unpacked (a.tar.gz)" in table.notes[0]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_cut_off_archive_is_never_a_shorter_clip(tmp_path, suffix):
    path = pack(tmp_path / f"a.{suffix}", members_of(frames=sliding()))
    end = path.stat().st_size - 4
    if suffix == "tar":  # between two members, where tarfile itself sees no fault
        with tarfile.open(path) as archive:
            end = archive.getmembers()[8].offset
    path.write_bytes(path.read_bytes()[:end])
    assert "cut off or damaged" in skip_reason(path)
    with pytest.raises(InputError, match="1 damaged archive"):
        read_path(tmp_path)


def test_a_huge_member_is_refused_by_its_header(tmp_path):
    member = tarfile.TarInfo("1.png")
    member.size = 2**30
    (tmp_path / "a.tgz").write_bytes(gzip.compress(member.tobuf()))
    assert "1.png is past the limit of 512 MB" in skip_reason(tmp_path / "a.tgz")


@pytest.mark.parametrize(
    ("limit", "cause"), [("MAX_FRAMES", "10 files"), ("MAX_UNPACKED_BYTES", "when unpacked")]
)
def test_an_archive_past_a_limit_is_refused(tmp_path, monkeypatch, limit, cause):
    monkeypatch.setattr(archives, limit, 5)
    assert cause in skip_reason(pack(tmp_path / "a.tgz", members_of()))
