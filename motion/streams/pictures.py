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
    """Play RGB sequences [T, H, W, 3] side by side, each stretched to the longest.

    Raises:
        InputError: The path's suffix is not one of `ANIMATIONS`.
    """
    if path.suffix.lower() not in ANIMATIONS:
        raise InputError(f"{path} must end in one of {', '.join(ANIMATIONS)}")
    n_frames = max(map(len, panels))
    frames = []
    for number in range(n_frames):
        pictures = [_at_panel_height(panel[number * len(panel) // n_frames]) for panel in panels]
        frames.append(Image.fromarray(np.hstack(pictures)))
    with atomic(path) as partial:
        frames[0].save(
            partial,
            ANIMATIONS[path.suffix.lower()],
            save_all=True,
            append_images=frames[1:],
            duration=max(SECONDS * 1000 // n_frames, 40),
            loop=0,
        )


def _at_panel_height(picture: np.ndarray) -> np.ndarray:
    height, width = picture.shape[:2]
    size = max(width * PANEL_HEIGHT // height, 1), PANEL_HEIGHT
    return np.asarray(Image.fromarray(picture).resize(size))
