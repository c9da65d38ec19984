"""The demo's clips, and how they are rendered."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import motion
from motion.synthetic.clips import VERSION, Synthetic, list_clips
from motion.synthetic.render import render_frames, write_video
from tests.footage import bt601, greys

ATTRIBUTES = ["face", "skin_color", "gender", "nudity", "relationship"]


def first_clip(action, domain="indoors", folder=Path(), seed=0):
    settings = Synthetic(domain=domain, actions=[action], per_class=3, seed=seed)
    return list_clips(settings, folder)[0]


def rendered(clip, domain="indoors"):
    return np.stack(list(render_frames(clip, domain)))


def first_frame(clip):
    return next(render_frames(clip, "indoors")).astype(int)


def test_attributes_are_imbalanced_and_partly_tied_to_the_action():
    clips = list_clips(Synthetic(domain="studio", per_class=200), Path())
    actions = {clip.label for clip in clips}
    assert len(actions) >= 20
    mean_rates = []
    for name in ATTRIBUTES:
        counts = Counter(clip.label for clip in clips if clip.attributes[name] == "1")
        rates = [counts[action] / 200 for action in actions]
        assert min(rates) > 0
        assert max(rates) < 1
        assert max(rates) - min(rates) > 0.3
        mean_rates.append(np.mean(rates))
    assert min(mean_rates) < 0.35
    assert max(mean_rates) > 0.7


@pytest.mark.parametrize("name", ATTRIBUTES)
def test_each_attribute_can_be_seen(name):
    clip = first_clip("waving")
    all_hidden = dict.fromkeys(ATTRIBUTES, "0")
    hidden = first_frame(clip._replace(attributes=all_hidden))
    shown = first_frame(clip._replace(attributes=all_hidden | {name: "1"}))
    has_changed = np.abs(hidden - shown).max(-1) > 30
    assert has_changed.sum() > 30


@pytest.mark.parametrize(
    ("action", "axis", "sign"),
    [
        ("walking left", 0, -1),
        ("walking right", 0, 1),
        ("sitting down", 1, 1),
        ("standing up", 1, -1),
    ],
)
def test_opposite_actions_move_in_opposite_directions(action, axis, sign):
    grey = bt601(rendered(first_clip(action))).astype(np.uint8)
    assert sign * motion.farneback(grey[:-1], grey[1:])[:, axis].mean() > 0.01


def test_the_video_file_shows_the_frames_and_only_the_seed_changes_them(tmp_path):
    clip = first_clip("kicking", "outdoors", tmp_path)
    write_video(clip, "outdoors")
    expected = bt601(rendered(clip, "outdoors"))
    assert np.abs(greys(Path(clip.path), (96, 128)) - expected).mean() < 3
    assert first_clip("kicking", "outdoors").fingerprint == clip.fingerprint
    assert not np.array_equal(
        first_frame(first_clip("kicking", seed=1)), first_frame(first_clip("kicking"))
    )


def test_frames_change_only_with_a_new_version():
    """If this fails, raise `VERSION`, and only then renew these values."""
    one_of_each_action = list_clips(Synthetic(domain="outdoors", per_class=3), Path())[::3]
    change = 0
    for clip in one_of_each_action:
        frames = rendered(clip, "outdoors").astype(int)
        change += np.abs(np.diff(frames, axis=0)).mean()
    assert VERSION == 1
    assert change == pytest.approx(77.761, rel=1e-3)
