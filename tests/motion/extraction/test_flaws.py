"""Extraction says when its result is useless, and the store keeps that."""

import numpy as np
import pytest
import yaml
from scipy.ndimage import shift

import motion
from motion.cli import main
from tests.footage import SMALL, footage_flaws, saved, sliding, write_video

FRAMES = sliding(40, dx=2)


@pytest.mark.parametrize(("filmed", "saved_at"), [(10, 20), (5, 30), (25, 30), (9, 27), (3, 30)])
def test_frames_repeated_to_fill_a_higher_rate_are_reported(tmp_path, filmed, saved_at):
    frames = FRAMES[np.arange(45) * filmed // saved_at]
    assert footage_flaws(write_video(tmp_path / "a.mp4", frames, fps=saved_at)) == {"repeated"}


@pytest.mark.parametrize("sensor", ["depth", "thermal"])
def test_a_sensor_that_sends_each_frame_three_times_is_reported(tmp_path, sensor):
    frames = FRAMES[:12, ::6, ::8, 0] + 1000.0
    plain = saved(tmp_path / "plain.npy", frames)
    repeating = saved(tmp_path / "repeating.npy", frames.repeat(3, 0))
    assert not footage_flaws(plain, {"sensor": sensor})
    assert footage_flaws(repeating, {"sensor": sensor}) == {"repeated"}


def test_the_advised_rate_ends_the_repeats(tmp_path):
    path = write_video(tmp_path / "a.mp4", FRAMES.repeat(2, 0), fps=20)
    assert not footage_flaws(path, {"fps": 10})


@pytest.mark.parametrize(
    "places",
    [[0] * 40, [*range(10), *[10] * 20, *range(10, 20)], 6 * np.sin(np.arange(60) / 2)],
    ids=["a still scene", "a pause", "turning back"],
)
def test_standing_still_is_no_repeat(tmp_path, places):
    frames = np.stack([shift(FRAMES[0], (0, at, 0), order=1, mode="grid-wrap") for at in places])
    assert not footage_flaws(write_video(tmp_path / "a.mp4", frames))


@pytest.mark.parametrize("codec", ["libx264", "mpeg2video", "libx265"])
def test_lost_packets_are_reported_in_the_segments_that_they_smear(tmp_path, codec):
    def prepare(stream):
        stream.codec_context.gop_size = 8
        if codec == "libx265":
            stream.options = {"x265-params": "log-level=none:pools=none:open-gop=0:min-keyint=8"}

    frames = sliding(60, 96, 128, dx=2)
    path = write_video(tmp_path / "a.ts", frames, codec=codec, fps=25, prepare=prepare)
    assert not footage_flaws(path)
    packets = np.fromfile(path, np.uint8).reshape(-1, 188)
    starts_a_picture = packets[:, 1] == 0x41
    has_adaptation_field = packets[:, 3] & 0x20 > 0
    is_random_access = packets[:, 5] == 0x50
    key_frames = np.flatnonzero(starts_a_picture & has_adaptation_field & is_random_access)
    np.delete(packets, key_frames[1] + [4, 5], axis=0).tofile(path)
    assert "concealed" in footage_flaws(path)
    assert not footage_flaws(path, start=1.6)


@pytest.fixture
def extract(tmp_path, capsys):
    """Return a function that extracts `clips` into `store`, and returns the warnings."""

    def extract(*options, **recipe):
        (tmp_path / "recipe.yaml").write_text(yaml.safe_dump(SMALL | recipe))
        paths = [tmp_path / "clips", tmp_path / "store", "--recipe", tmp_path / "recipe.yaml"]
        main(["extract", *map(str, paths), "--workers", "1", *options])
        lines = capsys.readouterr().err.splitlines()
        return [line for line in lines if line.startswith("warning:")]

    return extract


def test_a_warning_counts_the_clips_names_a_few_and_outlives_the_run(tmp_path, extract, capsys):
    write_video(tmp_path / "clips/good.mp4", FRAMES)
    for number in range(5):
        write_video(
            tmp_path / f"clips/still{number}.mp4", FRAMES[[0] * 4], codec="ffv1", format="nut"
        )
    blank, zero = extract()
    assert "5 of 6 clips have a blank MHI: still0, still1, still2 and 2 more" in blank
    assert "`mhi.delta`" in blank
    assert "5 of 6 clips have flow that is nearly all zero" in zero
    assert extract() == [blank, zero]

    store, pulled, given = (str(tmp_path / name) for name in ("store", "pulled", "given"))
    main(["pull", store, pulled])
    main(["export", pulled, given, "--as-is", "--replace-ids"])
    main(["info", pulled])
    assert blank in capsys.readouterr().out
    main(["info", given])
    info = capsys.readouterr().out
    assert "5 of 6 clips have a blank MHI" in info
    assert "still" not in info

    for number in range(5):
        write_video(tmp_path / f"clips/still{number}.mp4", FRAMES)
    assert not extract()


@pytest.mark.parametrize(("limit", "problem"), [(0.5, "often clipped"), (1000, "nearly all zero")])
def test_a_limit_that_does_not_suit_the_flow_is_named(tmp_path, extract, limit, problem):
    write_video(tmp_path / "clips/a.mp4", FRAMES)
    (warning,) = extract(flow={"size": 32, "frames": 4, "limit": limit})
    assert problem in warning
    assert "`flow.limit`" in warning


def test_a_limit_that_suits_the_flow_gets_no_warning(tmp_path, extract):
    write_video(tmp_path / "clips/a.mp4", FRAMES)
    assert not extract(flow={"size": 32, "frames": 4, "limit": 4})


def test_a_frozen_picture_has_zero_flow_whatever_is_found_at_its_edges(tmp_path, extract):
    saved(tmp_path / "clips/a.npy", sliding(3, 240, 320, dx=0))
    (warning,) = extract(fit="pad", flow={"size": 224, "frames": 2, "limit": 2}, mhi=None)
    assert "nearly all zero" in warning


def test_the_advised_scaling_gives_dim_footage_its_mhi(tmp_path, extract):
    saved(tmp_path / "clips/a.npy", FRAMES[..., 0] // 8)
    assert any("scaling: running" in warning for warning in extract())
    assert not extract(scaling="running")


@pytest.mark.slow
def test_every_back_end_stores_a_small_sensors_motion_and_its_flaws(tmp_path, extract):
    saved(tmp_path / "clips/tiny.npy", FRAMES[:12, ::6, ::8, 0] / 10)
    saved(tmp_path / "clips/still.npy", FRAMES[[0, 0, 0], ..., 0] / 10)
    warnings = {}
    flows = {}
    for backend in ("numba", "torch"):
        options = ["--sensor", "thermal", "--backend", backend]
        warnings[backend] = extract(*options, flow={"size": 64, "frames": 4})
        flows[backend] = motion.open_store(tmp_path / "store").flow("tiny")
        (tmp_path / "store").rename(tmp_path / backend)
    assert warnings["numba"]
    assert warnings["torch"] == warnings["numba"]
    np.testing.assert_array_equal(flows["torch"], flows["numba"])
