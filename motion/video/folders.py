"""Folders of numbered images, which are clips too."""

import os
import re
from pathlib import Path

IMAGE_SUFFIXES = frozenset(
    {".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
)


def numbered_frames(folder: Path) -> list[Path]:
    """Return a folder's numbered images, in the order of their numbers."""
    names = filter(is_frame, os.listdir(folder))
    return [folder / name for name in sorted(names, key=_numbers)]


def is_frame(name: str) -> bool:
    stem, suffix = os.path.splitext(name)
    return suffix.lower() in IMAGE_SUFFIXES and name[0] != "." and bool(_numbers(stem))


def _numbers(name: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", name)]
