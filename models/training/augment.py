"""Turn stored clips into the inputs of training, a batch at a time, on the model's device.

Every stream of a clip gets the same geometry. All chance comes from torch's CPU generator, which
the loop seeds at each step. So reordering the draws here changes every trained model. Since the
host knows every choice, it never has to wait for the device.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from models.core import ranks
from models.core.device import send
from models.networks.inputs import Inputs, count_clips, ensure_preprocessed
from models.networks.preprocessing import crop_time, resample_time
from models.networks.settings import NetworkConfig
from models.training.affine import random_affine, warp
from models.training.crops import crop_positions, crop_windows
from models.training.settings import Augmentation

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
    flipped = send(draws.flipped, labels.device)
    labels = labels.index_copy(0, flipped, labels[flipped][:, mirror_classes])
    if torch.rand(()) < augmentation.mixup:
        share = float(torch.distributions.Beta(MIXUP_ALPHA, MIXUP_ALPHA).sample())
        inputs = {kind: _mix_with_neighbour(clips, share) for kind, clips in inputs.items()}
        labels = _mix_with_neighbour(labels, share)
    return inputs, labels


class _Draws(NamedTuple):
    """The random choices for a batch of B clips, which all of its streams share."""

    positions: Tensor  # [B, 2], of the crops
    flipped: Tensor  # the indices of the clips that are mirrored
    warped: Tensor  # the indices of the W clips that are warped
    matrices: Tensor  # [W, 2, 2]
    shifts: Tensor  # [W, 2]
    drop_rates: Tensor  # [B, 1], the chance that each frame is zeroed
    starts: Tensor  # [B], of the crops in time, as shares of the duration
    lengths: Tensor  # [B]


def _draw(n_clips: int, augmentation: Augmentation) -> _Draws:
    # This comes first, so that `Batches` can draw the same positions and crop as it loads.
    positions = crop_positions(n_clips, augmentation.random_crop)
    is_flipped = ranks.uniform(n_clips) < augmentation.flip
    is_warped = ranks.uniform(n_clips) < augmentation.affine
    warped = is_warped.nonzero()[:, 0]
    matrices, shifts = random_affine(n_clips, augmentation)
    drop_rates = ranks.uniform(n_clips, 1) * augmentation.drop
    lengths = 1 - ranks.uniform(n_clips) * augmentation.time_crop
    starts = ranks.uniform(n_clips) * (1 - lengths)
    return _Draws(
        positions=positions,
        flipped=is_flipped.nonzero()[:, 0],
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
            clips = ensure_preprocessed(stored[kind], config, kind).clone()  # it is changed below
        else:
            clips = _crop(stored[kind], config.crops[kind], draws.positions)
            clips = clips.transpose(1, 2) / stream.full_scale

        n_steps = min(clips.shape[2], config.input_frames(kind))
        if augmentation.time_crop:
            clips = crop_time(clips, n_steps, draws.starts, draws.lengths)
        else:
            clips = resample_time(clips, n_steps)

        if len(draws.flipped) > 0:
            flipped = send(draws.flipped, clips.device)
            clips[flipped] = stream.mirror(clips[flipped])
        if len(draws.warped) > 0:
            warped = send(draws.warped, clips.device)
            clips[warped] = warp(clips[warped], draws.matrices, draws.shifts, stream)
        if augmentation.drop:
            is_kept = ranks.uniform(len(clips), n_steps) >= draws.drop_rates
            clips *= send(is_kept, clips.device)[:, None, :, None, None]
        inputs[kind] = clips
    return inputs


def _crop(stored: Tensor, crop: tuple[int, int], positions: Tensor) -> Tensor:
    """Crop each clip of [B, T, C, H, W] at its position, unless the loader has done so."""
    if stored.shape[-2:] == crop:
        return stored
    windows = crop_windows(positions, stored.shape[-2:], crop)
    return torch.stack([clip[window] for clip, window in zip(stored, windows, strict=True)])


def _mix_with_neighbour(rows: Tensor, share: float) -> Tensor:
    """Return `share` of each row, plus the rest of the row before it."""
    return rows.roll(1, 0).lerp(rows, share)
