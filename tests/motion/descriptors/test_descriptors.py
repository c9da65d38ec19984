import numpy as np
import pytest
from scipy import special, stats

from motion.descriptors import VERSION, fisher
from motion.descriptors.fisher import Vocabulary, Words
from motion.descriptors.patches import BINS, PLACES, describe_patches
from motion.kernels import histograms
from motion.kernels.vectors import aligned
from motion.streams.fields import Field, Fields, shrink, without_camera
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
        top, left = 16 + dy * (t - 4), 24 + dx * (t - 4)
        frame[top : top + 16, left : left + 16] = 255 - texture(16, 16, seed + 1)
    return frames.transpose(0, 3, 1, 2)


def stored(stream, frames):
    planes = np.ascontiguousarray(frames[:, : stream.planes])
    return stream.computer()(planes, sample_times(len(frames), stream))


def described(stream, frames):
    return describe_patches(stream.fields(stored(stream, frames)))


def cosine(a, b):
    a, b = (np.ravel(x).astype(float) for x in (a, b))
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.float32])
def test_shrinking_takes_the_means_of_whole_blocks(dtype):
    planes = np.random.default_rng(0).integers(-100, 100, (2, 3, 14, 19)).astype(dtype)
    expected = planes[..., :12, :18].reshape(2, 3, 4, 3, 6, 3).mean(axis=(3, 5)) / 2
    np.testing.assert_allclose(shrink(planes, 6, 0.5), expected, atol=1e-4)


def test_a_cells_histogram_shares_each_vector_between_its_two_nearest_directions():
    planes = np.random.default_rng(0).normal(size=(4, 3, 12, 16)).astype(np.float32)
    integrals, out = aligned(3, 7, 9, 16), np.empty((2, 1, 1, 2, 2, 8), np.float32)
    histograms.integrate(tuple(planes), histograms.direction_bins(), (0, 0), 2, integrals)
    histograms.patch_histograms(
        integrals, np.array([[1]]), *np.array([[2], [6], [3]]), aligned(16), out
    )

    angles, expected = np.arange(9) * np.pi / 4, np.zeros((2, 2, 2, 8))
    units = np.stack([np.cos(angles), np.sin(angles)])
    # The patch reaches past the top and the right of the picture.
    for field, t, y, x in np.ndindex(2, 2, 10, 10):
        vector = planes[2 * field : 2 * field + 2, 1 + t, y, 6 + x]
        k = int(np.arctan2(vector[1], vector[0]) % (2 * np.pi) // (np.pi / 4))
        shares = np.linalg.solve(units[:, k : k + 2], vector)
        expected[field, int(y >= 4), int(x >= 6), [k, (k + 1) % 8]] += shares / 9
    np.testing.assert_allclose(out[:, 0, 0], expected, atol=1e-4)


def test_a_pan_is_removed_and_padding_is_not_given_its_opposite():
    flow = np.zeros((4, 2, 56, 56), np.float32)
    flow[:, 0, 13:43] = np.arange(1, 5)[:, None, None]  # a 16:9 picture
    own = np.zeros_like(flow)
    own[:, 1, 20:30, 20:30] = 2
    np.testing.assert_array_equal(without_camera(flow + own, 0.01), own)
    np.testing.assert_array_equal(without_camera(own, 0.01), own)


def test_patches_lie_where_the_energy_is():
    right, still = np.zeros((2, 8, 56, 56), np.float32)
    right[:, 10:14, 40:44] = 1
    found = describe_patches(
        Fields([(Field(right, still), Field(still, right))], right, 1, (3, 3)), 200
    )
    directions = found.histograms.reshape(2, 200, -1, 8).sum(axis=2)
    assert (directions.max(axis=2) > 1).all()
    assert [np.flatnonzero(each.max(axis=0) > 0.01).tolist() for each in directions] == [[0], [2]]


def test_moments_are_those_of_the_mixture_with_its_mirror_image():
    rng, signs = np.random.default_rng(0), np.repeat([1, -1], 4)
    weights = rng.dirichlet(np.ones(8))[:, None] / 2
    parts = weights, rng.normal(size=(8, 8)), rng.uniform(0.5, 2, (8, 8))
    words, points = Words(*(x.astype("f4") for x in parts)), rng.normal(size=(1500, 8)).astype("f4")
    sides = np.stack([points, points * signs])
    densities = stats.norm.logpdf(sides[:, :, None], words.means, words.variances**0.5).sum(axis=3)
    shares = special.softmax(densities + np.log(weights[:, 0]), axis=(0, 2))
    for power, found in enumerate(words.moments(points)):
        expected = shares.transpose(0, 2, 1) @ sides**power
        np.testing.assert_allclose(found, expected[..., : found.shape[2]], rtol=0.01, atol=0.3)


def test_words_find_the_clusters_of_the_points_and_of_their_mirror_images(monkeypatch):
    monkeypatch.setattr(fisher, "WORDS", 16)
    rng = np.random.default_rng(0)
    points = rng.normal([6, 4], 0.5, (4000, 2)) * rng.choice([[1, 1], [-1, 1]], 4000)
    words = Words.fit(points.astype(np.float32), rng)
    assert words.weights.sum() == pytest.approx(0.5)
    np.testing.assert_allclose(2 * words.weights.T @ np.abs(words.means), [[6, 4]], atol=0.05)
    assert words.variances.max() < 0.5


@every_stream
def test_a_mirrored_video_has_the_same_even_half_and_the_opposite_odd_half(stream):
    ways = [(2, 0), (0, 2), (3, -1), (1, 1), (-1, -2)]
    clips = [walker(dx, dy, 2 * seed) for seed, (dx, dy) in enumerate(ways)]
    vocabulary = Vocabulary.fit([described(stream, clip) for clip in clips[2:]], 0)
    plain, mirrored, other = (
        vocabulary.encode(described(stream, x)) for x in (clips[0], clips[0][..., ::-1], clips[1])
    )
    assert cosine(plain[0], mirrored[0]) > 0.7 > 0.5 > cosine(plain[0], other[0])
    assert cosine(plain[1], mirrored[1]) < -0.7


@pytest.mark.parametrize("kind", [FlowStream, MhiStream, RgbStream])
@pytest.mark.parametrize(("frames", "size"), [(1, (2, 2)), (3, (2, 1024)), (70, (33, 17))])
@pytest.mark.parametrize("most", [0, 25])
def test_any_stream_is_described_even_if_nothing_moves(kind, frames, size, most):
    stream = kind(frames=frames, size=size)
    clip = np.random.default_rng(0).integers(0, most + 1, stream.shape).astype(stream.dtype)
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
    rng, (t, y, x) = np.random.default_rng(0), np.mgrid[:8, :48, :64]
    bump = np.exp(-((x - 20 - 3 * t) ** 2 + (y - 20) ** 2) / 90)
    peaks = {"flow": [40, -15], "mhi": [5.4], "rgb": [250, 90, 170]}[stream.kind]
    clip = np.stack([bump * peak for peak in peaks], 1).round().astype(stream.dtype)
    patches = describe_patches(stream.fields(clip.reshape(stream.shape)))
    shapes = [(BINS + PLACES, 8), (8,), (8, 1), (8, 8), (8, 8)]
    arrays = [rng.normal(0, 0.3, (len(patches.histograms), *each)).astype("f4") for each in shapes]
    arrays[2], arrays[4] = np.exp(arrays[2]), np.exp(arrays[4])
    vector = Vocabulary(*arrays).encode(patches).ravel()
    found = rng.normal(size=(6, len(vector))) @ vector / len(vector) ** 0.5
    assert found.round(1).tolist() == pytest.approx(GOLDEN[VERSION][stream.kind], abs=1)
