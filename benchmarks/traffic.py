"""Count what torch code asks of a GPU. Tensors on the `meta` device stand in for one.

`benchmarks.gpu` prints these counts for the `torch` back end, and needs no GPU for them:

- Flow takes 149 launches and 4 copies a batch, and reads and writes 26.6 MB a pair.
- The MHI takes 27 launches and 6 copies a batch, and 182 MB for a clip of 180 frames.

The host waits once a batch. At 100,000 pairs a second, flow would move 2.7 TB/s, less what the
GPU's cache holds.
"""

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

# The names of torch's operations that launch nothing, and of those that compute nothing.
FREE = {"empty", "empty_like", "new_empty", "_unsafe_view"}
COPIES = {"cat", "stack", "clone", "copy_", "_to_copy", "index", "index_select"}
# The host cannot go on without their values.
READ_BACK = {"_local_scalar_dense", "_unique2", "nonzero", "equal"}

# The default recipe's settings.
FLOW_LIMIT = 20
MHI_FRAMES = 32
MHI_DELTA = 15
MHI_TAU = 25


class Traffic(TorchDispatchMode):
    """Counts the operations on a device within its `with` block.

    Attributes:
        counts: Kernel `launches`, and the `bytes` that they read and write, with no cache.
            `copies` are the launches that compute nothing, `transfers` cross between host and
            device, and `waits` make the host wait for the device.
    """

    def __init__(self, device: str = "meta") -> None:
        super().__init__()
        self.device = device
        self.counts = Counter[str]()

    def __torch_dispatch__(
        self, function: Any, types: Any, arguments: Any = (), options: Any = None
    ) -> Any:
        options = options or {}
        result = function(*arguments, **options)
        name = function.overloadpacket.__name__
        if function.is_view or name in FREE:
            return result

        input_options = [value for key, value in options.items() if key != "out"]
        read = _tensors([arguments, input_options])
        written = _tensors(result)
        # A scalar goes with a launch, wherever it lies.
        placed = [tensor for tensor in read + written if tensor.ndim or name in READ_BACK]
        devices = {tensor.device.type for tensor in placed}
        if devices == {self.device}:
            self._count_launch(name, read, written)
        elif self.device in devices:
            non_blocking = options.get("non_blocking") or (name == "copy_" and any(arguments[2:]))
            self.counts.update(transfers=1, waits=int(not non_blocking))
        return result

    def _count_launch(self, name: str, read: list[Tensor], written: list[Tensor]) -> None:
        if name.startswith("index"):  # reads only what it picks
            read = written
        elif name == "copy_" or name.startswith("new_"):  # never reads its first argument
            read = read[1:]
        distinct_read = {id(tensor): tensor for tensor in read}.values()
        n_bytes = sum(map(_bytes, [*distinct_read, *written]))
        self.counts.update(
            launches=1, bytes=n_bytes, copies=int(name in COPIES), waits=int(name in READ_BACK)
        )


def flow_traffic(n_pairs: int = 16, size: int = 112) -> tuple[int, Counter[str]]:
    """Return the number of pairs in a batch of flow, and its counts."""
    frames = torch.empty(2 * n_pairs, size, size, dtype=torch.uint8, device="meta")
    times = np.arange(1, len(frames), 2)
    run = partial(tensors.quantised_flow, frames, times, "default", FLOW_LIMIT)
    return n_pairs, _count_traffic(run)


def history_traffic(
    n_clips: int = 4, n_frames: int = 180, size: int = 224
) -> tuple[int, Counter[str]]:
    """Return the number of clips in a batch of motion history, and its counts."""
    frames = torch.empty(n_clips * n_frames, size, size, dtype=torch.uint8, device="meta")
    starts = np.arange(n_clips).repeat(MHI_FRAMES) * n_frames
    times_in_clip = np.linspace(1, n_frames - 1, MHI_FRAMES).round().astype(int)
    times = starts + np.tile(times_in_clip, n_clips)
    run = partial(tensors.motion_history, frames, times, starts, MHI_DELTA, MHI_TAU)
    return n_clips, _count_traffic(run)


def _count_traffic(run: Callable[[], object]) -> Counter[str]:
    run()  # the first batch also sends the filters
    with Traffic() as traffic:
        run()
    return traffic.counts


def _tensors(values: object) -> list[Tensor]:
    return [leaf for leaf in tree_leaves(values) if isinstance(leaf, Tensor)]


def _bytes(tensor: Tensor) -> int:
    """Return a tensor's size in bytes. What is broadcast counts once."""
    sizes = [size for size, stride in zip(tensor.shape, tensor.stride(), strict=True) if stride]
    return torch.Size(sizes).numel() * tensor.element_size()
