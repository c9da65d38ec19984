"""Which recipe `motion extract` fills a store by, and how it is found again."""

from pathlib import Path

import numpy as np
import pytest

import motion
from motion import InputError
from motion.cli import main
from motion.extraction import cpu
from motion.store.reading.metadata import read_contents
from motion.streams.recipe import load_legacy_recipe
from motion.video.framing import FootageStats
from tests.footage import LOSSLESS, saved, sliding, write_video
from tests.projects import write_yaml

TINY = {"flow": {"frames": 4, "size": 32}, "mhi": {"frames": 4, "size": 32}}


@pytest.fixture(autouse=True)
def lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_yaml(Path("tiny.yaml"), TINY)
    write_video(Path("videos/left/a.mkv"), sliding(dx=-2), fps=10, **LOSSLESS)


def extract(*options):
    """Bring the store up to date, and return its streams."""
    main(["extract", "videos", "s.zarr", "--workers", "1", *options])
    return list(read_contents("s.zarr").streams.values())


def extract_as_released(recipe):
    write_yaml(Path("released.yaml"), load_legacy_recipe(recipe).model_dump(mode="json"))
    return extract("--recipe", "released.yaml")


def test_action_at_the_edge_of_a_wide_picture_is_kept():
    frames = np.full((12, 72, 128, 3), 10, np.uint8)
    frames[:, 20:52, :20] = sliding(12, 32, 20, dx=0, dy=2)
    video = write_video(Path("videos/left/a.mkv"), frames, **LOSSLESS)
    extract()
    store = motion.open_store("s.zarr")
    for flow, mhi in (motion.extract(video), (store.flow("left/a"), store.mhi("left/a"))):
        assert flow.max() > 1
        assert mhi.any()
    _, tiny_mhi = motion.extract(video, TINY)
    assert tiny_mhi.any()
    _, cropped_mhi = motion.extract(video, "paper")
    assert not cropped_mhi[..., 20:].any()


def test_a_store_keeps_its_first_rate_and_brings_later_clips_to_it():
    first = extract("--recipe", "tiny.yaml")
    assert first[0].footage == FootageStats(
        fps=10, seconds=1.2, aspect=1.33, aspects=(1.33, 1.33), content="colour"
    )
    Path("videos/left/a.mkv").unlink()
    for name in "bc":
        frames = sliding(24, dx=-1)
        frames[-1, 0, 0] = ord(name)  # a frame that is not taken
        write_video(Path(f"videos/left/{name}.mkv"), frames, fps=20, **LOSSLESS)
    assert extract() == first
    assert extract("--recipe", "tiny.yaml") == first
    store = motion.open_store("s.zarr", recipe="tiny.yaml")
    np.testing.assert_array_equal(store.flow("left/b"), store.flow("left/a"))
    np.testing.assert_array_equal(store.mhi("left/b"), store.mhi("left/a"))


def test_clips_of_one_rate_are_stored_as_they_come():
    extract("--recipe", "tiny.yaml")
    wanted, _ = motion.extract("videos/left/a.mkv", TINY | {"footage": None})
    np.testing.assert_array_equal(motion.open_store("s.zarr").flow("left/a"), wanted)


def test_footage_that_states_no_rate_needs_no_option(capsys):
    Path("videos/left/a.mkv").unlink()
    saved(Path("videos/left/a.npy"), sliding(dx=-2))
    assert extract("--recipe", "tiny.yaml")[0].rate is None
    assert "warning" not in capsys.readouterr().err


@pytest.mark.parametrize("recipe", ["default", "fast", "private", "tiny.yaml", "timed.yaml"])
def test_an_earlier_releases_store_goes_on_in_its_own_recipe(recipe, monkeypatch):
    write_yaml(Path("timed.yaml"), TINY | {"fps": 20})
    held = extract_as_released(recipe)
    assert {stream.footage for stream in held} == {None}
    monkeypatch.delattr(cpu, "extract_clip")
    assert extract() == held
    assert extract("--recipe", recipe) == held
    assert motion.open_store("s.zarr", recipe=recipe).ids == ["left/a"]
    main(["pull", "s.zarr", "copy.zarr", "--recipe", recipe])
    assert list(read_contents("copy.zarr").streams.values()) == held


def test_mixed_rates_in_a_store_that_has_none_are_named_and_a_file_gives_it_one(capsys):
    write_video(Path("videos/left/b.mkv"), sliding(24), fps=20)
    extract_as_released("tiny.yaml")
    extract()
    assert "from 10 to 20 frames a second" in capsys.readouterr().err
    write_yaml(Path("timed.yaml"), {"footage": {}})
    streams = extract("--recipe", "timed.yaml")
    assert sorted(stream.rate or 0 for stream in streams) == [0, 0, 10, 10]
    assert {stream.size for stream in streams} == {(32, 32)}
    assert extract("--recipe", "timed.yaml") == streams


def test_a_file_changes_only_what_it_names_of_a_stores_recipe():
    first = extract("--recipe", "tiny.yaml")
    write_yaml(Path("delta.yaml"), {"mhi": {"delta": 10}})
    streams = extract("--recipe", "delta.yaml")
    (new,) = set(streams) - set(first)
    assert new.model_copy(update={"delta": 15}) in first
    assert extract("--recipe", "delta.yaml") == streams
    assert extract("--recipe", "tiny.yaml") == streams
    assert motion.open_store("s.zarr", recipe="delta.yaml").mhi("left/a").shape == (4, 32, 32)
    with pytest.raises(InputError, match="several of the store's recipes agree"):
        motion.open_store("s.zarr", recipe={"mhi": {"size": 32}})
    with pytest.raises(SystemExit, match="holds several recipes; choose one with --recipe"):
        extract()


def test_a_private_store_gains_no_raw_flow():
    extract("--recipe", "private")
    write_yaml(Path("rate.yaml"), {"source_fps": 30})
    extract("--strength", "2")
    assert [stream.protected for stream in extract("--recipe", "rate.yaml")] == [True] * 3


def test_another_sensor_gets_its_own_scale_in_a_stores_recipe():
    extract("--recipe", "tiny.yaml", "--sensor", "thermal")
    streams = extract("--sensor", "depth")
    scalings = {(stream.sensor, stream.scaling) for stream in streams}
    assert scalings == {("thermal", "running"), ("depth", "log")}
    assert {stream.size for stream in streams} == {(32, 32)}
