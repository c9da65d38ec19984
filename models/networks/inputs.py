"""Turn stored clips into the floats that a network is tested on.

Stored clips are 8-bit [B, T, C, H, W], and a network's inputs are floats [B, C, T, H, W]. Training
makes its inputs in `models/training/augment.py`.
"""

from torch import Tensor

from models.networks.preprocessing import preprocess, resample_time
from models.networks.settings import NetworkConfig
from motion.streams.kinds import Kind

Inputs = dict[str, Tensor]  # a batch, with a tensor for each kind of stream


def evaluation_inputs(stored: Inputs, config: NetworkConfig) -> Inputs:
    """Return a network's inputs with no augmentation: each clip's centre, or its preprocessing.

    Args:
        stored: Clips [B, T, C, H, W]. They may be whole, or cropped or preprocessed already.
        config: The network that they are for.

    Returns:
        Floats [B, C, T, H, W].
    """
    inputs: Inputs = {}
    for kind, stream in config.streams.items():
        if config.architecture.preprocessing:
            clips = ensure_preprocessed(stored[kind], config, kind)
            n_steps = min(clips.shape[2], config.input_frames(kind))
            inputs[kind] = resample_time(clips, n_steps)
        else:
            centres = _crop_centre(stored[kind], config.crops[kind]).contiguous()
            inputs[kind] = centres.transpose(1, 2).float().div_(stream.full_scale)
    return inputs


def ensure_preprocessed(clips: Tensor, config: NetworkConfig, kind: Kind) -> Tensor:
    """Return preprocessed clips [B, C, T, H, W], from one stream's clips [B, T, C, H, W].

    Clips that come as floats were preprocessed when they were loaded, and are only transposed.
    """
    settings = config.architecture.preprocessing
    assert settings is not None
    if not clips.is_floating_point():
        clips = preprocess(clips, config.streams[kind], settings)
    return clips.transpose(1, 2)


def count_clips(batch: Inputs) -> int:
    """Return the number of clips in a batch."""
    return len(next(iter(batch.values())))


def _crop_centre(clips: Tensor, crop: tuple[int, int]) -> Tensor:
    height, width = crop
    top = round((clips.shape[-2] - height) / 2)
    left = round((clips.shape[-1] - width) / 2)
    return clips[..., top : top + height, left : left + width]
