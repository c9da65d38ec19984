"""Do for a network what it cannot learn from a few hundred clips.

The camera's motion is taken out, a square is cut around what moves, and every clip is brought to
one strength. All of it is plain tensor algebra, so a saved model's ONNX graph holds it too.
"""

import torch
from torch import Tensor
from torch.nn import functional

from models.backbones.settings import Preprocessing
from models.core.device import send
from motion.streams.fields import block_size
from motion.streams.kinds import Stream

WORKING_SIDE = 112  # pixels, to which larger pictures are shrunk first
CAMERA_SIDE = WORKING_SIDE // 4  # samples across the picture, for the camera's motion
MIN_FLOW = 0.002  # a quarter of a stored step, as a share of the limit
ABOVE_ALL_FLOW = 2  # flow is at most 1
CAMERA_SHARE = 0.4  # where less of the picture than this ever moves, the camera stands still
MIN_STRENGTH = 0.004  # so that the rounding in a still clip is not enlarged
LENGTH_EPSILON = 1e-4  # so that still flow is not divided by zero
SQUARE_SPREADS = 5  # the square's side, in standard deviations of where the motion is
MIN_SQUARE = 0.35  # of the picture's longer side, so that a gesture keeps its surroundings
TRACK_DAMPING = 0.01  # holds the square still where the motion lasts only a moment


def preprocess(stored: Tensor, stream: Stream, settings: Preprocessing) -> Tensor:
    """Cut a square around each clip's motion, and normalise it.

    Args:
        stored: Whole 8-bit clips [B, T, C, H, W].
        stream: The stream that they are of.
        settings: The square's size, and the steps that the network sees.

    Returns:
        Floats [B, steps, C, size, size]. There are up to twice as many steps as the network sees,
        so that training can crop in time.
    """
    pictures = stored.flatten(0, 1).float()
    pictures = functional.avg_pool2d(pictures, block_size(stream.size, WORKING_SIDE))
    clips = pictures.unflatten(0, stored.shape[:2]).transpose(1, 2) / stream.full_scale
    clips = resample_time(clips, min(clips.shape[2], 2 * settings.frames))
    if stream.is_vector and not stream.protected:
        clips = remove_camera_motion(clips)
    moving = clips if stream.is_motion else clips - clips.mean(2, keepdim=True)
    centres, sides = find_moving_square(moving.square().sum(1))
    clips = cut_square(clips, centres, sides, settings.size)
    return normalise_strength(clips, stream).transpose(1, 2).contiguous()


def resample_time(clips: Tensor, n_steps: int) -> Tensor:
    """Average clips [B, C, T, H, W] over `n_steps` equal spans of time."""
    if n_steps == clips.shape[2]:
        return clips
    return crop_time(clips, n_steps, starts=torch.zeros(1), lengths=torch.ones(1))


def crop_time(clips: Tensor, n_steps: int, starts: Tensor, lengths: Tensor) -> Tensor:
    """Keep a part of each clip, and average that over `n_steps` equal spans of time.

    Args:
        clips: Floats [B, C, T, H, W].
        n_steps: The length of the result's time axis.
        starts: Where each part begins, [B], as a share of the clip's duration.
        lengths: How long each part lasts, [B], in the same unit.
    """
    n_frames = clips.shape[2]
    weights = _area_weights(starts * n_frames, lengths * n_frames, n_frames, n_steps)
    weights = send(weights, clips.device)
    with torch.autocast(clips.device.type, enabled=False):
        steps = weights[:, None] @ clips.flatten(3)
    return steps.unflatten(3, clips.shape[3:])


def remove_camera_motion(flow: Tensor) -> Tensor:
    """Subtract each step's median from `flow` [B, 2, T, H, W], unless the camera stands still.

    Padding and blank walls have no flow however the camera moves. They neither count towards the
    median, nor are given its opposite.
    """
    moves = flow.abs().amax(1, keepdim=True) > MIN_FLOW
    stride = block_size(flow.shape, CAMERA_SIDE)
    ever_moves = moves[..., ::stride, ::stride].any(2, keepdim=True).flatten(3)
    samples = flow[..., ::stride, ::stride].flatten(3)
    # The pixels that never move are sorted to the end, past the median of the others.
    ordered = samples.masked_fill(~ever_moves, ABOVE_ALL_FLOW).sort(3).values
    n_moving = ever_moves.sum(3, keepdim=True)
    middle = (n_moving // 2).expand(*ordered.shape[:3], 1)
    median = ordered.gather(3, middle)
    camera_moves = n_moving >= CAMERA_SHARE * samples.shape[3]
    camera = median * camera_moves
    return (flow - camera[..., None]) * moves


def find_moving_square(energy: Tensor) -> tuple[Tensor, Tensor]:
    """Find a square around each clip's motion.

    Its centre travels in a straight line, so it follows a walker but leaves a gesture its path.

    Args:
        energy: How much each pixel moves, [B, T, H, W].

    Returns:
        The square's centres [B, T, 2], y then x, and its side [B]. Both are in pixels.
    """
    is_still = energy.sum((1, 2, 3), keepdim=True) == 0
    energy = energy.masked_fill(is_still, 1)  # so a still clip gets the whole picture
    shares = energy / energy.sum((1, 2, 3), keepdim=True)
    centre_y, variance_y = _fit_straight_track(shares.sum(3))
    centre_x, variance_x = _fit_straight_track(shares.sum(2))
    centres = torch.stack([centre_y, centre_x], 2)
    longer_side = float(max(energy.shape[2:]))
    sides = SQUARE_SPREADS * torch.maximum(variance_y, variance_x).sqrt()
    return centres, sides.clamp(MIN_SQUARE * longer_side, longer_side)


def cut_square(clips: Tensor, centres: Tensor, sides: Tensor, size: int) -> Tensor:
    """Cut the squares of `find_moving_square` from clips [B, C, T, H, W].

    Returns:
        [B, C, T, size, size], resized by area averaging. What lies outside the picture is zero.
    """
    height, width = clips.shape[3:]
    corners = centres - sides[:, None, None] / 2
    rows = _area_weights(corners[..., 0], sides[:, None], height, size)
    columns = _area_weights(corners[..., 1], sides[:, None], width, size)
    return rows[:, None] @ clips @ columns[:, None].transpose(3, 4)


def normalise_strength(clips: Tensor, stream: Stream) -> Tensor:
    """Divide each clip of [B, C, T, H, W] by its root mean square.

    Flow's length is then replaced by its root, so that slow parts of a body count beside fast ones.
    """
    if not stream.is_motion:
        clips = clips - clips.mean((2, 3, 4), keepdim=True)
    strength = clips.square().sum(1, keepdim=True).mean((2, 3, 4), keepdim=True).sqrt()
    clips = clips / strength.clamp(min=MIN_STRENGTH)
    if not stream.is_vector:
        return clips
    lengths = clips.square().sum(1, keepdim=True).sqrt()
    return clips / (lengths + LENGTH_EPSILON).sqrt()


def _fit_straight_track(shares: Tensor) -> tuple[Tensor, Tensor]:
    """Fit position to time by weighted least squares, along one axis of the picture.

    Args:
        shares: The weight of each step and pixel, [B, T, N]. A clip's sum to 1.

    Returns:
        The line's position at each step, [B, T], and the variance about it, [B].
    """
    _, n_steps, n_pixels = shares.shape
    positions = torch.arange(n_pixels, device=shares.device) + 0.5
    times = torch.arange(n_steps, device=shares.device)[:, None] / n_steps

    def weighted_mean(values: Tensor) -> Tensor:
        return (shares * values).sum((1, 2), keepdim=True)

    times = times - weighted_mean(times)
    speed = weighted_mean(times * positions) / (weighted_mean(times * times) + TRACK_DAMPING)
    line = weighted_mean(positions) + speed * times
    variance = weighted_mean((positions - line).square())
    return line[..., 0], variance.flatten()


def _area_weights(starts: Tensor, lengths: Tensor, n_inputs: int, n_outputs: int) -> Tensor:
    """Return the share of each output cell that each input cell covers, [..., n_outputs, n_inputs].

    The output cells divide evenly the span of `lengths` from `starts`. Both are in input cells.
    """
    width = lengths[..., None, None] / n_outputs
    outputs = torch.arange(n_outputs, device=starts.device)[:, None]
    output_starts = starts[..., None, None] + width * outputs
    input_starts = torch.arange(n_inputs, device=starts.device, dtype=starts.dtype)
    overlap_starts = torch.maximum(output_starts, input_starts)
    overlap_ends = torch.minimum(output_starts + width, input_starts + 1)
    return (overlap_ends - overlap_starts).clamp(min=0) / width
