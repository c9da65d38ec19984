from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import motion
from motion.synthetic.catalogue import VERSION, Synthetic, catalogue
from motion.synthetic.render import frames, write_video
from tests.footage import bt601, greys


def first_clip(action, domain="indoors", folder=Path(), **settings):
    return catalogue(
        Synthetic(domain=domain, actions=[action], per_class=3, **settings), folder
    ).clips[0]


def rendered(clip, domain="indoors"):
    return np.stack(list(frames(clip, domain)))


def test_attributes_are_imbalanced_and_partly_tied_to_the_action():
    table = catalogue(Synthetic(domain="studio", per_class=200), Path())
    assert len(table.classes) >= 20
    rates = {}
    for name in ("face", "skin_color", "gender", "nudity", "relationship"):
        counts = Counter(clip.label for clip in table.clips if clip.attributes[name] == "1")
        by_action = [counts[label] / 200 for label in table.classes]
        assert 0 < min(by_action) < max(by_action) - 0.3 < 0.7
        rates[name] = np.mean(by_action)
    assert min(rates.values()) < 0.35
    assert max(rates.values()) > 0.7


@pytest.mark.parametrize("name", ["face", "skin_color", "gender", "nudity", "relationship"])
def test_each_attribute_can_be_seen(name):
    clip = first_clip("waving")
    hidden, shown = (
        rendered(clip._replace(attributes=dict.fromkeys(clip.attributes, "0") | {name: v}))[0]
        for v in "01"
    )
    assert (np.abs(hidden.astype(int) - shown).max(-1) > 30).sum() > 30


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
        rendered(first_clip("kicking", seed=1))[0], rendered(first_clip("kicking"))[0]
    )


def test_frames_change_only_with_a_new_version():
    """If this fails, raise `VERSION`, and only then renew these values."""
    table = catalogue(Synthetic(domain="outdoors", per_class=3), Path())
    change = sum(
        np.abs(np.diff(rendered(c, "outdoors").astype(int), axis=0)).mean()
        for c in table.clips[::3]
    )
    assert (VERSION, change) == (1, pytest.approx(77.761, rel=1e-3))
