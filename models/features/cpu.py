"""Run frozen encoders quickly on a CPU. The results differ by rounding alone."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode

# A layer's outputs for more clips than this no longer fit in the cache.
CLIPS_AT_ONCE = 4


class OneDnnLinear(TorchFunctionMode):
    """Within this context, linear layers on a CPU are computed by oneDNN, as convolutions are.

    torch gives them to MKL, which has half of oneDNN's speed on AMD's CPUs with AVX-512. A vision
    transformer is nearly all linear layers. On a GPU, nothing changes.
    """

    def __torch_function__(
        self,
        function: Callable[..., Any],
        types: object,
        args: Sequence[Any] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        kwargs = kwargs or {}
        if function is functional.linear and args and _suits_onednn(args[0]):
            inputs, *parameters = args
            return function(inputs.to_mkldnn(), *parameters, **kwargs).to_dense()
        return function(*args, **kwargs)


def _suits_onednn(inputs: Tensor) -> bool:
    is_batch_on_cpu = inputs.is_cpu and inputs.ndim > 1 and inputs.dtype == torch.float32
    return is_batch_on_cpu and torch.backends.mkldnn.is_available()
