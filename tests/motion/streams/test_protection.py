"""The private recipe: what it drops, what it keeps, and the ways to make it."""

import shutil
import stat

import numpy as np
import pytest

import motion
from motion.cli import main
from motion.core.errors import InputError
from motion.core.flaws import Flaw
from motion.store.format.paths import SECRET
from motion.store.reading.metadata import read_contents, read_side_table
from motion.streams.recipe import load_recipe
from tests.footage import write_video
from tests.projects import rows_of


def private(strength):
    return load_recipe("private").at_strength(strength).streams()["flow"]


def protect(stored, strength, secret=b""):
    """Return the private recipe's stream of some raw flow."""
    protected, _ = private(strength).from_source(stored, secret)
    return protected


def arm(top=40, left=60, height=60, width=24, speed=30, steps=range(32), flicker=0):
    """Return the flow of a block whose top moves right, and whose bottom moves down, then up."""
    stored = np.random.default_rng(0).integers(-flicker, flicker + 1, (32, 2, 224, 224), np.int8)
    for number, step in enumerate(steps):
        block = stored[step, :, top : top + height, left : left + width]
        block[0, : height // 2] = speed
        block[1, height // 2 :] = speed if number < len(steps) / 2 else -speed
    return stored


def likeness(first, second):
    return np.corrcoef(first.ravel(), second.ravel())[0, 1]


@pytest.mark.parametrize(
    "change",
    [
        {"top": 120, "left": 150},
        {"height": 100},
        {"width": 48},
        {"speed": 90},
        {"steps": range(10, 26)},
        {"flicker": 1},
    ],
    ids=str,
)
def test_place_build_speed_length_and_scene_are_gone_even_with_no_random_change(change):
    usual = protect(arm(), strength=0)
    changed = protect(arm(**change), strength=0)
    assert likeness(usual, changed) > 0.97
    assert changed.std() == pytest.approx(usual.std(), rel=0.03)


def test_directions_and_their_order_are_kept():
    stored = protect(arm(), strength=1)
    across, down = stored.sum(axis=(2, 3)).T
    assert across.min() > 0
    assert down[0] > 0
    assert down[-1] < 0


def test_a_body_that_travels_is_followed():
    walking = np.stack([arm(left=20 + 5 * step)[step] for step in range(32)])
    assert likeness(protect(walking, strength=0), protect(arm(), strength=0)) > 0.9


def test_greater_strength_moves_a_clip_further():
    likenesses = {0.5: [], 1: [], 2: []}
    for speed in range(30, 50):
        clip = arm(speed=speed)
        unmoved = protect(clip, strength=0)
        for strength, values in likenesses.items():
            values.append(likeness(unmoved, protect(clip, strength)))
    weak, medium, strong = map(np.mean, likenesses.values())
    assert 0.99 > weak > medium > strong


def test_the_same_flow_gives_the_same_stream():
    np.testing.assert_array_equal(protect(arm(), strength=1), protect(arm(), strength=1))


def test_two_strengths_of_a_clip_do_not_share_their_draws():
    """If they did, these two would be all but equal, and any two would give the draws away."""
    likenesses = []
    for speed in range(30, 35):
        clip = arm(speed=speed)
        likenesses.append(likeness(protect(clip, 1, b"secret"), protect(clip, 1.001, b"secret")))
    assert np.mean(likenesses) < 0.9


def test_a_still_scenes_flicker_is_not_enlarged_into_a_body():
    assert not protect(arm(steps=[], flicker=1), strength=1).any()


@pytest.mark.parametrize(
    ("stored", "flaws"),
    [
        (arm(flicker=1), set()),
        (arm(20, 40, 180, 130), set()),
        (arm() + np.int8(20), {Flaw.MOVING_CAMERA}),
        (arm(left=20) + arm(left=180), {Flaw.SEVERAL_PEOPLE}),
    ],
)
def test_footage_that_breaks_an_assumption_is_flagged(stored, flaws):
    _, found = private(1).from_source(stored)
    assert found == flaws


def test_an_mhi_beside_protected_flow_and_a_strength_without_it_are_refused():
    with pytest.raises(InputError, match="an MHI would show"):
        load_recipe({"flow": {"protection": {"strength": 2}}})
    with pytest.raises(InputError, match="needs a protected recipe"):
        load_recipe("study").at_strength(1)


@pytest.fixture
def lab(tmp_path, monkeypatch):
    """The working folder. It has three videos of a box that moves right, and their raw store."""
    monkeypatch.chdir(tmp_path)
    rows = ["path,label,person"]
    for number, person in enumerate(["ann", "=bo", "ann"]):
        box = np.random.default_rng(number).integers(99, 255, (40, 16, 1))
        frames = np.zeros((8, 96, 96, 3), np.uint8)
        for step, frame in enumerate(frames):
            left = 10 + 3 * step
            frame[20:60, left : left + 16] = box
        write_video(tmp_path / f"{number}.mp4", frames)
        rows.append(f"{number}.mp4,walk,{person}")
    (tmp_path / "clips.csv").write_text("\n".join(rows))
    main(["extract", "clips.csv", "raw.zarr", "--recipe", "study", "--workers", "1"])
    return tmp_path


@pytest.mark.parametrize("backend", ["numba", pytest.param("torch", marks=pytest.mark.slow)])
def test_extraction_stores_nothing_else_and_an_export_makes_the_same_stream(lab, backend):
    options = ["--recipe", "private", "--strength", "1.5", "--workers", "1", "--backend", backend]
    main(["extract", "clips.csv", "direct.zarr", *options])
    shutil.copy(lab / "direct.zarr" / SECRET, lab / "raw.zarr" / SECRET)
    main(["export", "raw.zarr", "given.zarr", "--strength", "1.5", "--key", "key.csv"])
    main(["verify", "given.zarr"])
    (stream,) = read_contents("direct.zarr").streams.values()
    assert stream.protection == private(1.5).protection
    for name in ("direct.zarr", "given.zarr"):
        assert [path.name for path in (lab / name).glob("[fm]*-*")] == [stream.name]
    direct = motion.open_store("direct.zarr")
    given = motion.open_store("given.zarr")
    assert direct.flow("0")[:, 0].mean() > 0
    key = rows_of(lab / "key.csv")
    np.testing.assert_array_equal(
        [direct.flow(row["original_id"]) for row in key], [given.flow(row["id"]) for row in key]
    )


def test_any_flow_can_be_protected_but_only_once(lab):
    main(["extract", "clips.csv", "raw.zarr", "--recipe", "demo", "--workers", "1"])
    main(["export", "raw.zarr", "given.zarr", "--protect", "--recipe", "demo"])
    (stream,) = read_contents("given.zarr").streams.values()
    assert stream.source == load_recipe("demo").streams()["flow"]
    assert stream.shape == (32, 2, 24, 24)
    with pytest.raises(SystemExit, match="protected already, at strength 1"):
        main(["export", "given.zarr", "again.zarr", "--strength", "2"])


def test_pseudonyms_keep_people_apart_and_only_the_owner_can_read_their_key(lab):
    options = ["--replace-ids", "--pseudonymise", "Person", "--key", "key.csv"]
    main(["export", "raw.zarr", "given.zarr", *options])
    clips = read_side_table("given.zarr", "clips").clips
    given = {clip_id: row.attributes["person"] for clip_id, row in clips.items()}
    key = rows_of(lab / "key.csv")
    assert {row["id"]: row["person"] for row in key} == given
    assert [row["original_person"] for row in key] == ["ann", "'=bo", "ann"]
    assert key[0]["person"] == key[2]["person"]
    assert key[0]["person"] != key[1]["person"]
    assert not any('"ann"' in path.read_text() for path in lab.glob("given.zarr/**/*.json"))
    assert stat.S_IMODE((lab / "key.csv").stat().st_mode) == 0o600
