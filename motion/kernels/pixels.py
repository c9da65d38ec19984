"""Kernels that treat each pixel on its own. LLVM vectorises these loops by itself."""

from typing import Any

import numpy as np

from motion.kernels.jit import kernel, step


@step
def _change(a: Any, b: Any) -> Any:
    return np.uint8(max(a, b) - min(a, b))


@step
def are_equal(one: Any, other: Any) -> bool:
    """Tell whether two uint8 frames [H, W] have the same pixels."""
    for y in range(len(one)):
        differences = np.uint8(0)
        for x in range(one.shape[1]):
            differences = np.uint8(differences | (one[y, x] ^ other[y, x]))
        if differences:
            return False
    return True


@kernel
def count_changes(frames: Any, stride: int, delta: int, out: Any) -> None:
    """Count the pixels that change by more than `delta` after each of `frames` [T, planes, H, W].

    It reads every `stride`-th row of the first plane, and adds to `out` [T - 1].
    """
    for t in range(len(out)):
        for y in range(0, frames.shape[2], stride):
            before = frames[t, 0, y]
            after = frames[t + 1, 0, y]
            count = np.uint16(0)
            for x in range(len(before)):
                count = np.uint16(count + (_change(before[x], after[x]) > np.uint8(delta)))
            out[t] += count


@step
def _update_history(history: Any, previous: Any, current: Any, delta: Any, tau: Any) -> None:
    for i in range(len(history)):
        faded = np.uint8(max(history[i], np.uint8(1)) - np.uint8(1))
        history[i] = tau if _change(previous[i], current[i]) > delta else faded


@kernel
def motion_history(frames: Any, times: Any, delta: int, tau: int, out: Any) -> None:
    """Write the motion history (Eq. 2-3) at each of the rising `times` to `out`, which is zero.

    `frames` is uint8 [T, pixels] and `out` is uint8 [N, pixels].
    """
    done = 0
    for n in range(len(times)):
        for i in range(out.shape[1] if n else 0):
            out[n, i] = out[n - 1, i]
        # Whatever moved more than `tau` frames ago has faded, so those frames need no visit.
        for t in range(max(done, times[n] - tau) + 1, times[n] + 1):
            _update_history(out[n], frames[t - 1], frames[t], np.uint8(delta), np.uint8(tau))
        done = times[n]


@kernel
def add_chroma(luma: Any, blue: Any, red: Any, weights: tuple[int, int], out: Any) -> None:
    """Add 4:2:0 chroma, times `weights` / 256, to a luma plane. Planes have an even row length."""
    for y in range(out.shape[0]):
        row = luma[y]
        cb = blue[y // 2]
        cr = red[y // 2]
        mixed = out[y]
        for x in range(min(len(mixed) // 2, len(cb))):
            weighted = weights[0] * (np.int16(cb[x]) - 128) + weights[1] * (np.int16(cr[x]) - 128)
            change = np.int16(np.int16(weighted + 128) >> 8)
            for k in (2 * x, 2 * x + 1):
                mixed[k] = min(max(np.int16(row[k] + change), np.int16(0)), np.int16(255))
