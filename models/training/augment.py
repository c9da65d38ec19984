"""Turn stored 8-bit clips into a model's inputs, a batch at a time, on the model's device.

Every stream of a clip gets the same geometry. Chance comes from torch's CPU generator.
Clips may come whole, or else cropped or preprocessed by the loader.
"""

import torch
from torch import Tensor
from torch.nn import functional

from models.core import ranks
from models.core.device import host_buffer
from models.core.settings import Augmentation, NetworkConfig
from models.networks.preprocessing import in_steps, preprocessed
from models.training.crops import crop_places, windows
from models.training.data import Inputs
from motion.streams.kinds import Kind, Stream

MIXUP_ALPHA = 0.2
MOST_TURN, MOST_SHEAR = 10.0, 2.0  # degrees
MOST_ZOOM, MOST_SHIFT = 0.25, 0.1  # shares of the frame
# The chance that a warp has a turn, a shear, a zoom and a shift.
PART_CHANCES = (0.3, 0.1, 0.3, 0.3)


def centred(stored: Inputs, config: NetworkConfig) -> Inputs:
    """Return the inputs of a test: [B, C, T, H, W] floats, from [B, T, C, H, W] integers."""
    inputs: Inputs = {}
    for kind, stream in config.streams.items():
        if config.architecture.preprocessing:
            clips = _preprocessed(stored[kind], config, kind)
            inputs[kind] = in_steps(clips, min(clips.shape[2], config.input_frames(kind)))
            continue
        size, (height, width) = stored[kind].shape[-2:], config.crops[kind]
        top, left = round((size[0] - height) / 2), round((size[1] - width) / 2)
        middle = stored[kind][..., top : top + height, left : left + width]
        inputs[kind] = middle.contiguous().transpose(1, 2).float().div_(stream.full_scale)
    return inputs


def augmented(
    stored: Inputs,
    config: NetworkConfig,
    chances: Augmentation,
    labels: Tensor | None = None,
    mirrored: Tensor | None = None,
) -> tuple[Inputs, Tensor | None]:
    """Return the inputs of training, and their soft `labels` [B, C] after flips and mixup.

    `mirrored` [C] gives each class's mirror image. Unlabelled clips are not mixed up.
    """
    count = _count(stored)
    places = crop_places(count, chances.random_crop)
    flips = ranks.uniform(count) < chances.flip
    warped = (ranks.uniform(count) < chances.affine).nonzero()[:, 0]
    matrices, shifts = (each[warped] for each in random_affine(count, chances))
    drop_rates = ranks.uniform(count, 1) * chances.drop
    lengths = 1 - ranks.uniform(count) * chances.time_crop
    starts = ranks.uniform(count) * (1 - lengths)
    inputs: Inputs = {}
    for kind, stream in config.streams.items():
        if config.architecture.preprocessing:
            clips = _preprocessed(stored[kind], config, kind)
            flipped = flips.to(clips.device).view(-1, 1, 1, 1, 1)
            clips = torch.where(flipped, stream.mirror(clips), clips)
        else:
            clips = _framed(stored[kind], stream, config.crops[kind], places, flips)
        part = (starts, lengths) if chances.time_crop else (None, None)
        inputs[kind] = clips = in_steps(
            clips, min(clips.shape[2], config.input_frames(kind)), *part
        )
        if len(warped):
            clips[warped] = warp(clips[warped], matrices, shifts, stream)
        if chances.drop:
            kept = ranks.uniform(count, clips.shape[2]) >= drop_rates
            clips *= kept.to(clips.device)[:, None, :, None, None]
    if labels is None:
        return inputs, None
    if mirrored is not None:
        labels, flipped = labels.clone(), flips.nonzero()[:, 0]
        labels[flipped] = labels[flipped][:, mirrored]
    if torch.rand(()) < chances.mixup:
        share = float(torch.distributions.Beta(MIXUP_ALPHA, MIXUP_ALPHA).sample())
        inputs = {kind: clips.roll(1, 0).lerp(clips, share) for kind, clips in inputs.items()}
        labels = labels.roll(1, 0).lerp(labels, share)
    return inputs, labels


def random_affine(count: int, chances: Augmentation) -> tuple[Tensor, Tensor]:
    """Return matrices [B, 2, 2] that turn, shear and zoom, and shifts [B, 2]; x then y."""
    amounts = (ranks.uniform(count, 5) * 2 - 1) * chances.affine_range
    if not chances.full_affine:
        present = ranks.uniform(count, 4) < torch.tensor(PART_CHANCES)
        amounts *= present[:, [0, 1, 2, 3, 3]]  # a shift has two amounts
    turn, shear, zoom, *shift = amounts.T
    turn, slant = torch.deg2rad(turn * MOST_TURN), torch.deg2rad(shear * MOST_SHEAR).tan()
    cos, sin = turn.cos(), turn.sin()
    matrices = torch.stack([cos, cos * slant - sin, sin, sin * slant + cos], dim=1).view(-1, 2, 2)
    return matrices * (1 + zoom * MOST_ZOOM).view(-1, 1, 1), torch.stack(shift, dim=1) * MOST_SHIFT


def warp(clips: Tensor, matrices: Tensor, shifts: Tensor, stream: Stream) -> Tensor:
    """Move the pixel at p from the centre to `matrix @ p + shift * size`. Flow turns with it."""
    count, _, _, height, width = clips.shape
    half = torch.tensor([width, height]) / 2
    inverse = matrices.inverse() * half / half[:, None]  # on coordinates from -1 to 1
    theta = torch.cat([inverse, -inverse @ (2 * shifts[..., None])], dim=2).to(clips.device)
    with torch.autocast(clips.device.type, enabled=False):
        grid = functional.affine_grid(theta, [count, 1, height, width], align_corners=False)
        moved = functional.grid_sample(clips.flatten(1, 2), grid, align_corners=False).view(
            clips.shape
        )
        return stream.turn(moved, matrices.to(clips))


def _count(stored: Inputs) -> int:
    return len(next(iter(stored.values())))


def _preprocessed(clips: Tensor, config: NetworkConfig, kind: Kind) -> Tensor:
    """Return [B, C, T, H, W]. Clips that the loader has preprocessed come as floats."""
    settings = config.architecture.preprocessing
    assert settings is not None
    if not clips.is_floating_point():
        clips = preprocessed(clips, config.streams[kind], settings)
    return clips.transpose(1, 2)


def _framed(
    stored: Tensor, stream: Stream, crop: tuple[int, int], places: Tensor, flips: Tensor
) -> Tensor:
    """Crop, mirror where `flips` [B] says, and divide flow by its limit and MHI by tau.

    A clip at a time, and mirrored while it has 8 bits, the floats pass through memory once.
    """
    shape = (*stored.shape[:3], *crop)
    if stored.is_cpu:
        floats = host_buffer(shape, "float32")
    else:
        floats = stored.new_empty(shape, dtype=torch.float32)
    floats, clips = floats.transpose(1, 2), stored.transpose(1, 2)
    cuts = windows(places, stored.shape[-2:], crop)
    for out, clip, cut, flip in zip(floats.split(1), clips.split(1), cuts, flips, strict=True):
        out.copy_(stream.mirror(clip[cut]) if flip else clip[cut]).div_(stream.full_scale)
    return floats
