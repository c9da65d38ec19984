"""Pictures of flow and motion history."""

from pathlib import Path

import numpy as np
from PIL import Image

from motion.core.errors import InputError
from motion.core.files import atomic

ANIMATIONS = {".gif": "GIF", ".webp": "WEBP", ".png": "PNG"}
PANEL_HEIGHT = 256
SECONDS = 4


def flow_colours(stored: np.ndarray, pixels: float) -> np.ndarray:
    """Return RGB [S, H, W, 3] for stored flow: hue is direction, and saturation is speed.

    Args:
        stored: Int8 [S, 2, H, W].
        pixels: The size of one stored step.
    """
    # Two bytes have far fewer values than a clip has pixels, so those are coloured, and looked up.
    x_bytes, y_bytes = stored.view(np.uint8).swapaxes(0, 1)
    codes = x_bytes.astype(np.intp) << 8 | y_bytes
    x, y = np.indices((256, 256), np.uint8).view(np.int8) * np.float32(pixels)
    speed = np.hypot(x, y)
    hue = np.arctan2(y, x) / (2 * np.pi) % 1
    saturation = (speed / max(np.percentile(speed.take(codes), 99.5), 0.5)).clip(0, 1)
    hsv = (np.stack([hue, saturation, np.ones_like(hue)], axis=-1) * 255).astype(np.uint8)
    colours = np.asarray(Image.fromarray(hsv, "HSV").convert("RGB"))
    return colours.reshape(-1, 3).take(codes, axis=0)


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
