"""Do for a network what it cannot learn from a few hundred clips.

The camera's motion is taken out, a square is cut around what moves, and every clip is brought to
one strength. All of it is plain tensor algebra, so a saved model's ONNX graph holds it too.
"""

import torch
from torch import Tensor
from torch.nn import functional

from models.core.settings import Preprocessing
from motion.streams.fields import block_size
from motion.streams.kinds import Stream

WORKING_SIDE = 112  # pixels, to which larger pictures are shrunk first
FAINTEST_FLOW = 0.002  # a quarter of a stored step, as a share of the limit
CAMERA_SHARE = 0.4  # where less of the picture than this ever moves, the camera stands still
LEAST_STRENGTH = 0.004  # so that the rounding in a still clip is not enlarged
SQUARE_SPREADS = 5  # the square's side, in standard deviations of where the motion is
SMALLEST_SQUARE = 0.35  # of the picture's longer side, so that a gesture keeps its surroundings
TRACK_DAMPING = 0.01  # holds the square still where the motion lasts only a moment


def preprocessed(stored: Tensor, stream: Stream, settings: Preprocessing) -> Tensor:
    """Return floats [B, steps, C, size, size], from whole stored clips [B, T, C, H, W].

    There are up to twice as many steps as the network sees, so that training can crop in time.
    """
    pictures = stored.flatten(0, 1).float()
    pictures = functional.avg_pool2d(pictures, block_size(stream.size, WORKING_SIDE))
    clips = pictures.unflatten(0, stored.shape[:2]).transpose(1, 2) / stream.full_scale
    clips = in_steps(clips, min(clips.shape[2], 2 * settings.frames))
    if stream.is_vector and not stream.protected:
        clips = without_camera(clips)
    moving = clips if stream.is_motion else clips - clips.mean(2, keepdim=True)
    middles, sides = moving_square(moving.square().sum(1))
    clips = cut_square(clips, middles, sides, settings.size)
    return normalised(clips, stream).transpose(1, 2).contiguous()


def in_steps(
    clips: Tensor, steps: int, starts: Tensor | None = None, lengths: Tensor | None = None
) -> Tensor:
    """Average `clips` [B, C, T, H, W] over so many equal spans of time.

    `starts` and `lengths` [B] keep only a part of each clip. They are shares of its duration.
    """
    frames = clips.shape[2]
    if starts is None or lengths is None:
        if steps == frames:
            return clips
        starts, lengths = torch.zeros(1), torch.ones(1)
    weights = _area_weights(starts * frames, lengths * frames, frames, steps).to(clips.device)
    with torch.autocast(clips.device.type, enabled=False):
        return (weights[:, None] @ clips.flatten(3)).unflatten(3, clips.shape[3:])


def without_camera(flow: Tensor) -> Tensor:
    """Take each step's median from `flow` [B, 2, T, H, W], unless the camera stands still.

    Padding and blank walls have no flow however the camera moves. They neither count towards the
    median, nor are given its opposite.
    """
    moves = flow.abs().amax(1, keepdim=True) > FAINTEST_FLOW
    every = block_size(flow.shape, WORKING_SIDE // 4)
    picture = moves[..., ::every, ::every].any(2, keepdim=True).flatten(3)
    samples = flow[..., ::every, ::every].flatten(3)
    ordered = samples.masked_fill(~picture, 2).sort(3).values  # flow is at most 1, so 2 comes last
    count = picture.sum(3, keepdim=True)
    median = ordered.gather(3, (count // 2).expand(*ordered.shape[:3], 1))
    camera = median * (count >= CAMERA_SHARE * samples.shape[3])
    return (flow - camera[..., None]) * moves


def moving_square(energy: Tensor) -> tuple[Tensor, Tensor]:
    """Find a square around the motion, from how much each pixel moves, `energy` [B, T, H, W].

    Return its middles [B, T, 2], y then x, and its side [B], in pixels. The middle travels in a
    straight line, so it follows a walker but leaves a gesture its path.
    """
    still = energy.sum((1, 2, 3), keepdim=True) == 0
    energy = energy.masked_fill(still, 1)  # so a still clip gets the whole picture
    energy = energy / energy.sum((1, 2, 3), keepdim=True)
    middle_y, variance_y = _straight_track(energy.sum(3))
    middle_x, variance_x = _straight_track(energy.sum(2))
    longer = float(max(energy.shape[2:]))
    sides = SQUARE_SPREADS * torch.maximum(variance_y, variance_x).sqrt()
    return torch.stack([middle_y, middle_x], 2), sides.clamp(SMALLEST_SQUARE * longer, longer)


def cut_square(clips: Tensor, middles: Tensor, sides: Tensor, size: int) -> Tensor:
    """Return [B, C, T, size, size] by area averaging. What lies outside the picture is zero."""
    height, width = clips.shape[3:]
    corners = middles - sides[:, None, None] / 2
    rows = _area_weights(corners[..., 0], sides[:, None], height, size)
    columns = _area_weights(corners[..., 1], sides[:, None], width, size)
    return rows[:, None] @ clips @ columns[:, None].transpose(3, 4)


def normalised(clips: Tensor, stream: Stream) -> Tensor:
    """Divide each clip [B, C, T, H, W] by its root mean square.

    Flow's length is then replaced by its root, so that slow parts of a body count beside fast ones.
    """
    if not stream.is_motion:
        clips = clips - clips.mean((2, 3, 4), keepdim=True)
    strength = clips.square().sum(1, keepdim=True).mean((2, 3, 4), keepdim=True).sqrt()
    clips = clips / strength.clamp(min=LEAST_STRENGTH)
    if stream.is_vector:
        return clips / (clips.square().sum(1, keepdim=True).sqrt() + 1e-4).sqrt()
    return clips


def _straight_track(shares: Tensor) -> tuple[Tensor, Tensor]:
    """Fit place to time by weighted least squares, along one axis.

    `shares` [B, T, N] sum to 1 for each clip. Return the line [B, T], and the variance about it.
    """
    _, steps, pixels = shares.shape
    places = torch.arange(pixels, device=shares.device) + 0.5
    times = torch.arange(steps, device=shares.device)[:, None] / steps

    def mean(values: Tensor) -> Tensor:
        return (shares * values).sum((1, 2), keepdim=True)

    times = times - mean(times)
    speed = mean(times * places) / (mean(times * times) + TRACK_DAMPING)
    line = mean(places) + speed * times
    return line[..., 0], mean((places - line).square()).flatten()


def _area_weights(starts: Tensor, lengths: Tensor, inputs: int, outputs: int) -> Tensor:
    """Return [..., outputs, inputs]: the share of each output that each input covers.

    The outputs divide the span of `lengths` from `starts` evenly. Both are in inputs.
    """
    width = lengths[..., None, None] / outputs
    lower = starts[..., None, None] + width * torch.arange(outputs, device=starts.device)[:, None]
    cells = torch.arange(inputs, device=starts.device, dtype=starts.dtype)
    overlap = torch.minimum(lower + width, cells + 1) - torch.maximum(lower, cells)
    return overlap.clamp(min=0) / width
