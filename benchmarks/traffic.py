"""Count what torch code asks of a GPU. Tensors on the `meta` device stand in for one."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from motion.kernels import tensors

FREE = {"empty", "empty_like", "new_empty", "_unsafe_view"}
COPIES = {"cat", "stack", "clone", "copy_", "_to_copy", "index", "index_select"}
# The host cannot go on without their values.
READ_BACK = {"_local_scalar_dense", "_unique2", "nonzero", "equal"}


class Traffic(TorchDispatchMode):
    """`counts` has kernel `launches`, and the `bytes` that they read and write, with no cache.

    `copies` are the launches that compute nothing, `transfers` cross between host and device, and
    `waits` make the host wait for the device.
    """

    def __init__(self, device: str = "meta") -> None:
        super().__init__()
        self.device, self.counts = device, Counter[str]()

    def __torch_dispatch__(
        self, function: Any, types: Any, arguments: Any = (), options: Any = None
    ) -> Any:
        options = options or {}
        result, name = function(*arguments, **options), function.overloadpacket.__name__
        read = _tensors([arguments, {k: x for k, x in options.items() if k != "out"}])
        written = _tensors(result)
        devices = {x.device.type for x in read + written if x.ndim or name in READ_BACK}
        if function.is_view or name in FREE or self.device not in devices:
            return result
        if len(devices) > 1:
            unhurried = options.get("non_blocking") or (name == "copy_" and any(arguments[2:]))
            self.counts.update(transfers=1, waits=int(not unhurried))
            return result
        if name.startswith("index"):  # reads only what it picks
            read = written
        elif name == "copy_" or name.startswith("new_"):
            read = read[1:]
        moved = sum(map(_bytes, [*{id(x): x for x in read}.values(), *written]))
        self.counts.update(
            launches=1, bytes=moved, copies=int(name in COPIES), waits=int(name in READ_BACK)
        )
        return result


def flow_traffic(pairs: int = 16, size: int = 112) -> tuple[int, Counter[str]]:
    """Return the number of pairs in a batch, and its counts."""
    frames = torch.empty(2 * pairs, size, size, dtype=torch.uint8, device="meta")
    times = np.arange(1, len(frames), 2)
    return pairs, _counted(partial(tensors.quantised_flow, frames, times, "default", 20))


def history_traffic(clips: int = 4, length: int = 180, size: int = 224) -> tuple[int, Counter[str]]:
    """Return the number of clips in a batch, and its counts. Each has 32 outputs."""
    frames = torch.empty(clips * length, size, size, dtype=torch.uint8, device="meta")
    starts = np.arange(clips).repeat(32) * length
    times = starts + np.tile(np.linspace(1, length - 1, 32).round().astype(int), clips)
    return clips, _counted(partial(tensors.motion_history, frames, times, starts, 15, 25))


def _counted(run: Callable[[], object]) -> Counter[str]:
    run()  # the first batch also sends the filters
    with Traffic() as traffic:
        run()
    return traffic.counts


def _tensors(values: object) -> list[Tensor]:
    return [x for x in tree_leaves(values) if isinstance(x, Tensor)]


def _bytes(tensor: Tensor) -> int:
    """What is broadcast counts once."""
    sizes = [size for size, stride in zip(tensor.shape, tensor.stride(), strict=True) if stride]
    return torch.Size(sizes).numel() * tensor.element_size()
