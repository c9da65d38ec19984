"""From a stream's fields to patches, and from those to a clip's vector."""

import numpy as np
import pytest
from scipy import special, stats

from motion.descriptors import VERSION, fisher
from motion.descriptors.fisher import Vocabulary, Words
from motion.descriptors.patches import BINS, PLACES, describe_patches
from motion.streams.fields import Field, Fields
from motion.streams.kinds import FlowStream, MhiStream, RgbStream
from motion.streams.sample import sample_times
from tests.footage import texture

STREAMS = [
    FlowStream(frames=8, size=(48, 64), limit=8),
    MhiStream(frames=8, size=(48, 64), tau=5),
    RgbStream(frames=8, size=(48, 64)),
]
every_stream = pytest.mark.parametrize("stream", STREAMS, ids=lambda stream: stream.kind)


def walker(dx, dy=0, seed=0):
    """Return frames [T, 3, H, W] of a patterned box that crosses a still scene."""
    frames = np.stack([texture(48, 64, seed)] * 9)
    for t, frame in enumerate(frames):
        top = 16 + dy * (t - 4)
        left = 24 + dx * (t - 4)
        frame[top : top + 16, left : left + 16] = 255 - texture(16, 16, seed + 1)
    return frames.transpose(0, 3, 1, 2)


def described(stream, frames):
    """Return the patches of a stream of some frames."""
    planes = np.ascontiguousarray(frames[:, : stream.planes])
    stored = stream.computer()(planes, sample_times(len(frames), stream))
    return describe_patches(stream.fields(stored))


def cosine(first, second):
    first = np.ravel(first).astype(float)
    second = np.ravel(second).astype(float)
    return first @ second / np.linalg.norm(first) / np.linalg.norm(second)


def test_patches_lie_where_the_energy_is():
    right, still = np.zeros((2, 8, 56, 56), np.float32)
    right[:, 10:14, 40:44] = 1
    rightward = Field(right, still)
    downward = Field(still, right)
    fields = Fields([(rightward, downward)], energy=right, focus=1, cells=(3, 3))
    patches = describe_patches(fields, 200)
    directions = patches.histograms.reshape(2, 200, -1, 8).sum(axis=2)
    assert (directions.max(axis=2) > 1).all()
    is_used = directions.max(axis=1) > 0.01
    assert np.flatnonzero(is_used[0]).tolist() == [0]
    assert np.flatnonzero(is_used[1]).tolist() == [2]


@pytest.mark.parametrize("n_words", [8, 64])
def test_moments_are_those_of_the_mixture_with_its_mirror_image(n_words):
    rng = np.random.default_rng(0)
    weights = rng.dirichlet(np.ones(n_words))[:, None] / 2
    means = rng.normal(size=(n_words, 8))
    variances = rng.uniform(0.5, 2, (n_words, 8))
    words = Words(weights.astype("f4"), means.astype("f4"), variances.astype("f4"))
    points = rng.normal(size=(1500, 8)).astype("f4")
    mirror_signs = np.repeat([1, -1], 4)
    sides = np.stack([points, points * mirror_signs])
    densities = stats.norm.logpdf(sides[:, :, None], words.means, words.variances**0.5).sum(axis=3)
    shares = special.softmax(densities + np.log(weights[:, 0]), axis=(0, 2))
    for power, found in enumerate(words.moments(points)):
        expected = shares.transpose(0, 2, 1) @ sides**power
        np.testing.assert_allclose(found, expected[..., : found.shape[2]], rtol=0.01, atol=0.3)


@pytest.mark.parametrize("shape", [(80, 8), (16, 4)])
def test_words_that_the_kernel_would_read_past_are_refused(shape):
    ones = np.ones(shape, np.float32)
    with pytest.raises(ValueError, match="cannot take"):
        Words(ones[:, :1], ones, ones).moments(ones)


def test_words_find_the_clusters_of_the_points_and_of_their_mirror_images(monkeypatch):
    monkeypatch.setattr(fisher, "WORDS", 16)
    rng = np.random.default_rng(0)
    centre = np.array([6, 0, 0, 0, 4, 0, 0, 0])
    points = rng.normal(centre, 0.5, (4000, 8))
    points[:, 0] *= rng.choice([1, -1], 4000)
    words = Words.fit(points.astype(np.float32), rng)
    assert words.weights.sum() == pytest.approx(0.5)
    mean_place = 2 * words.weights.T @ np.abs(words.means[:, [0, 4]])
    np.testing.assert_allclose(mean_place, [[6, 4]], atol=0.05)
    assert words.variances.max() < 0.5


@every_stream
def test_a_mirrored_video_has_the_same_even_half_and_the_opposite_odd_half(stream):
    ways = [(2, 0), (0, 2), (3, -1), (1, 1), (-1, -2)]
    clips = [walker(dx, dy, 2 * seed) for seed, (dx, dy) in enumerate(ways)]
    vocabulary = Vocabulary.fit([described(stream, clip) for clip in clips[2:]], 0)
    plain = vocabulary.encode(described(stream, clips[0]))
    mirrored = vocabulary.encode(described(stream, clips[0][..., ::-1]))
    other = vocabulary.encode(described(stream, clips[1]))
    assert cosine(plain[0], mirrored[0]) > 0.7
    assert cosine(plain[0], other[0]) < 0.5
    assert cosine(plain[1], mirrored[1]) < -0.7


@pytest.mark.parametrize("kind", [FlowStream, MhiStream, RgbStream])
@pytest.mark.parametrize(("frames", "size"), [(1, (2, 2)), (3, (2, 1024)), (70, (33, 17))])
@pytest.mark.parametrize("max_value", [0, 25])
def test_any_stream_is_described_even_if_nothing_moves(kind, frames, size, max_value):
    stream = kind(frames=frames, size=size)
    clip = np.random.default_rng(0).integers(0, max_value + 1, stream.shape).astype(stream.dtype)
    with np.errstate(divide="raise", invalid="raise"):
        patches = describe_patches(stream.fields(clip), 300)
        vocabulary = Vocabulary.fit([patches], 0)
        vocabulary.encode(patches)
    assert all(np.isfinite(array).all() for array in (*patches, *vocabulary))


GOLDEN = {
    1: {
        "flow": [-15.8, 9.0, -48.2, 16.3, -26.8, 33.3],
        "mhi": [-12.2, -42.3, -24.5, -18.3, -23.4, -16.6],
        "rgb": [-8.3, 23.0, -51.7, -5.8, -6.0, 20.6],
    }
}


@every_stream
def test_vectors_change_only_with_a_new_version(stream):
    """Saved models hold a vocabulary, and rely on what a clip gives under it."""
    t, y, x = np.mgrid[:8, :48, :64]
    bump = np.exp(-((x - 20 - 3 * t) ** 2 + (y - 20) ** 2) / 90)
    peaks = {"flow": [40, -15], "mhi": [5.4], "rgb": [250, 90, 170]}[stream.kind]
    clip = np.stack([bump * peak for peak in peaks], 1).round().astype(stream.dtype)
    patches = describe_patches(stream.fields(clip.reshape(stream.shape)))
    rng = np.random.default_rng(0)

    def draw(*shape):
        return rng.normal(0, 0.3, (len(patches.histograms), *shape)).astype("f4")

    vocabulary = Vocabulary(
        projections=draw(BINS + PLACES, 8),
        offsets=draw(8),
        weights=np.exp(draw(8, 1)),
        means=draw(8, 8),
        variances=np.exp(draw(8, 8)),
    )
    vector = vocabulary.encode(patches).ravel()
    found = rng.normal(size=(6, len(vector))) @ vector / len(vector) ** 0.5
    assert found.round(1).tolist() == pytest.approx(GOLDEN[VERSION][stream.kind], abs=1)
