"""Pictures of flow and motion history."""

from pathlib import Path

import numpy as np
from PIL import Image

from motion.core.errors import InputError
from motion.core.files import atomic

ANIMATIONS = {".gif": "GIF", ".webp": "WEBP", ".png": "PNG"}
PANEL_HEIGHT = 256
SECONDS = 4


def flow_colours(flow: np.ndarray) -> np.ndarray:
    """Return RGB [S, H, W, 3] for flow [S, 2, H, W]: hue is direction, and saturation is speed."""
    speed = np.hypot(flow[:, 0], flow[:, 1])
    hue = np.arctan2(flow[:, 1], flow[:, 0]) / (2 * np.pi) % 1
    saturation = (speed / max(np.percentile(speed, 99.5), 0.5)).clip(0, 1)
    hsv = (np.stack([hue, saturation, np.ones_like(hue)], axis=-1) * 255).astype(np.uint8)
    return np.stack([np.asarray(Image.fromarray(frame, "HSV").convert("RGB")) for frame in hsv])


def write_animation(path: Path, panels: list[np.ndarray]) -> None:
    """Play RGB sequences side by side, each stretched to the longest."""
    if path.suffix.lower() not in ANIMATIONS:
        raise InputError(f"{path} must end in one of {', '.join(ANIMATIONS)}")
    count, frames = max(map(len, panels)), []
    for number in range(count):
        shown = [panel[number * len(panel) // count] for panel in panels]
        sizes = [(max(x.shape[1] * PANEL_HEIGHT // x.shape[0], 1), PANEL_HEIGHT) for x in shown]
        resized = [Image.fromarray(x).resize(size) for x, size in zip(shown, sizes, strict=True)]
        frames.append(Image.fromarray(np.hstack([np.asarray(image) for image in resized])))
    with atomic(path) as partial:
        kind, milliseconds = ANIMATIONS[path.suffix.lower()], max(SECONDS * 1000 // count, 40)
        frames[0].save(
            partial, kind, save_all=True, append_images=frames[1:], duration=milliseconds, loop=0
        )
