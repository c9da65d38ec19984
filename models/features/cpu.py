"""Run frozen encoders quickly on a CPU. The results differ by rounding alone."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from models.features import winograd

# A layer's outputs for more clips than this no longer fit in the cache.
CLIPS_AT_ONCE = 2
# With fewer channels than this, Winograd's transforms cost as much as they save.
MIN_WINOGRAD_CHANNELS = 64
_PLAIN_CONVOLUTION = ((1, 1), (1, 1), (1, 1), 1)  # stride, padding, dilation and groups


class FastCpuLayers(TorchFunctionMode):
    """Within this context, a frozen model's costliest layers take a faster way on a CPU.

    Use one instance for all of a model's batches, and change no weight meanwhile. On a GPU, and
    for any other layer, nothing changes.
    """

    def __init__(self) -> None:
        super().__init__()
        # By the weight and the shape of the batch that each is made for.
        self._convolutions: dict[tuple[Tensor, torch.Size], winograd.Convolution] = {}

    def __torch_function__(
        self,
        function: Callable[..., Any],
        types: object,
        args: Sequence[Any] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        kwargs = kwargs or {}
        if function is functional.linear and not kwargs and _suits_onednn(*args):
            return _linear(*args)
        if function is functional.conv2d and not kwargs and _suits_winograd(*args):
            return self._convolve(*args[:3])
        return function(*args, **kwargs)

    def _convolve(self, images: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        key = (weight, images.shape)
        if key not in self._convolutions:
            self._convolutions[key] = winograd.Convolution(weight, images.shape)
        outputs = self._convolutions[key](images)
        return outputs if bias is None else outputs.add_(bias[:, None, None])


def _linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """Compute a linear layer as oneDNN's 1 x 1 convolution of one long, channels-last image.

    torch would use MKL, which has half that speed on AMD's CPUs with AVX-512.
    """
    image = inputs.reshape(1, -1, 1, inputs.shape[-1]).permute(0, 3, 1, 2)
    outputs = torch.mkldnn_convolution(
        image,
        weight[..., None, None],
        bias,
        padding=(0, 0),
        stride=(1, 1),
        dilation=(1, 1),
        groups=1,
    )
    return outputs.permute(0, 2, 3, 1).reshape(*inputs.shape[:-1], len(weight))


def _suits_onednn(inputs: Tensor, weight: Tensor, _: object = None) -> bool:
    return _is_plain_cpu_data(inputs) and weight.ndim == 2


def _suits_winograd(images: Tensor, weight: Tensor, _: object = None, *settings: object) -> bool:
    """Tell whether a convolution is a wide 3 x 3 one, in a job that has no threads to share it."""
    return (
        _is_plain_cpu_data(images)
        and images.ndim == 4
        and settings == _PLAIN_CONVOLUTION
        and weight.shape[2:] == (3, 3)
        and min(weight.shape[:2]) >= MIN_WINOGRAD_CHANNELS
        and all(count % winograd.CHANNEL_MULTIPLE == 0 for count in weight.shape[:2])
        and images.shape[1] == weight.shape[1]  # or else torch says what is wrong
        and isinstance(weight, nn.Parameter)  # and not one that is computed anew for each batch
        and torch.get_num_threads() == 1
    )


def _is_plain_cpu_data(inputs: Tensor) -> bool:
    """Tell whether oneDNN is there, and can take these inputs."""
    is_frozen_float32 = inputs.dtype == torch.float32 and not torch.is_grad_enabled()
    return inputs.is_cpu and is_frozen_float32 and torch.backends.mkldnn.is_available()
