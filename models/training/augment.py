"""Turn stored clips into the inputs of training, a batch at a time, on the model's device.

Every stream of a clip gets the same geometry. All chance comes from torch's CPU generator, which
the loop seeds at each step. So reordering the draws here changes every trained model.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from models.core import ranks
from models.core.device import host_buffer
from models.networks.inputs import Inputs, count_clips, ensure_preprocessed
from models.networks.preprocessing import crop_time, resample_time
from models.networks.settings import NetworkConfig
from models.training.affine import random_affine, warp
from models.training.crops import crop_positions, crop_windows
from models.training.settings import Augmentation
from motion.streams.kinds import Kind, Stream

MIXUP_ALPHA = 0.2


def augment(stored: Inputs, config: NetworkConfig, augmentation: Augmentation) -> Inputs:
    """Return a network's inputs, with every random change but mixup, which needs labels.

    Args:
        stored: Clips [B, T, C, H, W]. They may be whole, or cropped or preprocessed already.
        config: The network that they are for.
        augmentation: The chances of the changes.

    Returns:
        Floats [B, C, T, H, W].
    """
    draws = _draw(count_clips(stored), augmentation)
    return _apply(draws, stored, config, augmentation)


def augment_labelled(
    stored: Inputs,
    config: NetworkConfig,
    augmentation: Augmentation,
    labels: Tensor,
    mirror_classes: Tensor,
) -> tuple[Inputs, Tensor]:
    """Do as `augment` does, and then mixup. The first three arguments are those of `augment`.

    Args:
        labels: One-hot, [B, classes].
        mirror_classes: The number of each class's mirror image, [classes].

    Returns:
        The inputs, and their soft labels after flips and mixup.
    """
    draws = _draw(count_clips(stored), augmentation)
    inputs = _apply(draws, stored, config, augmentation)
    flipped = draws.flips.nonzero()[:, 0]
    labels = labels.clone()
    labels[flipped] = labels[flipped][:, mirror_classes]
    if torch.rand(()) < augmentation.mixup:
        share = float(torch.distributions.Beta(MIXUP_ALPHA, MIXUP_ALPHA).sample())
        inputs = {kind: _mix_with_neighbour(clips, share) for kind, clips in inputs.items()}
        labels = _mix_with_neighbour(labels, share)
    return inputs, labels


class _Draws(NamedTuple):
    """The random choices for a batch of B clips, which all of its streams share."""

    positions: Tensor  # [B, 2], of the crops
    flips: Tensor  # [B], booleans
    warped: Tensor  # the indices of the W clips that are warped
    matrices: Tensor  # [W, 2, 2]
    shifts: Tensor  # [W, 2]
    drop_rates: Tensor  # [B, 1], the chance that each frame is zeroed
    starts: Tensor  # [B], of the crops in time, as shares of the duration
    lengths: Tensor  # [B]


def _draw(n_clips: int, augmentation: Augmentation) -> _Draws:
    # This comes first, so that `Batches` can draw the same positions and crop as it loads.
    positions = crop_positions(n_clips, augmentation.random_crop)
    flips = ranks.uniform(n_clips) < augmentation.flip
    is_warped = ranks.uniform(n_clips) < augmentation.affine
    warped = is_warped.nonzero()[:, 0]
    matrices, shifts = random_affine(n_clips, augmentation)
    drop_rates = ranks.uniform(n_clips, 1) * augmentation.drop
    lengths = 1 - ranks.uniform(n_clips) * augmentation.time_crop
    starts = ranks.uniform(n_clips) * (1 - lengths)
    return _Draws(
        positions=positions,
        flips=flips,
        warped=warped,
        matrices=matrices[warped],
        shifts=shifts[warped],
        drop_rates=drop_rates,
        starts=starts,
        lengths=lengths,
    )


def _apply(
    draws: _Draws, stored: Inputs, config: NetworkConfig, augmentation: Augmentation
) -> Inputs:
    inputs: Inputs = {}
    for kind, stream in config.streams.items():
        if config.architecture.preprocessing:
            clips = _preprocess_and_flip(stored[kind], config, kind, draws)
        else:
            clips = _crop_and_flip(stored[kind], stream, config.crops[kind], draws)

        n_steps = min(clips.shape[2], config.input_frames(kind))
        if augmentation.time_crop:
            clips = crop_time(clips, n_steps, draws.starts, draws.lengths)
        else:
            clips = resample_time(clips, n_steps)

        if len(draws.warped) > 0:
            clips[draws.warped] = warp(clips[draws.warped], draws.matrices, draws.shifts, stream)
        if augmentation.drop:
            is_kept = ranks.uniform(len(clips), n_steps) >= draws.drop_rates
            clips *= is_kept.to(clips.device)[:, None, :, None, None]
        inputs[kind] = clips
    return inputs


def _preprocess_and_flip(
    stored: Tensor, config: NetworkConfig, kind: Kind, draws: _Draws
) -> Tensor:
    clips = ensure_preprocessed(stored, config, kind)
    flips = draws.flips.to(clips.device).view(-1, 1, 1, 1, 1)
    return torch.where(flips, config.streams[kind].mirror(clips), clips)


def _crop_and_flip(stored: Tensor, stream: Stream, crop: tuple[int, int], draws: _Draws) -> Tensor:
    """Return floats [B, C, T, H, W], in which flow is divided by its limit and MHI by tau.

    It takes a clip at a time, and mirrors it while it has 8 bits. So the floats pass through memory
    only once.
    """
    shape = (*stored.shape[:3], *crop)
    if stored.is_cpu:
        buffer = host_buffer(shape, "float32")
    else:
        buffer = stored.new_empty(shape, dtype=torch.float32)
    floats = buffer.transpose(1, 2)
    clips = stored.transpose(1, 2)
    for index, window in enumerate(crop_windows(draws.positions, stored.shape[-2:], crop)):
        clip = clips[index : index + 1][window]
        if draws.flips[index]:
            clip = stream.mirror(clip)
        floats[index : index + 1].copy_(clip).div_(stream.full_scale)
    return floats


def _mix_with_neighbour(rows: Tensor, share: float) -> Tensor:
    """Return `share` of each row, plus the rest of the row before it."""
    return rows.roll(1, 0).lerp(rows, share)
