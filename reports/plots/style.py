"""The colours, sizes and fonts that all plots share."""

from typing import Any

from matplotlib import font_manager
from matplotlib.figure import Figure

from motion.core.messages import log

BLUE = "#1f6fb2"
ORANGE = "#d9730d"
RED = "#c0392b"
GREY = "#777777"

WIDTH_INCHES = 10
DEFAULT_FONT = "DejaVu Sans"
RC_PARAMS: dict[Any, Any] = {
    "text.parse_math": False,  # users' text is never read as mathematics
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
}


def new_figure(height_inches: float) -> Figure:
    """Return an empty figure of the common width, which lays itself out."""
    return Figure((WIDTH_INCHES, height_inches), layout="constrained")


def shorten(text: str, max_length: int = 40) -> str:
    """Cut a label that is too long, and end it with an ellipsis."""
    if len(text) <= max_length:
        return text
    return f"{text[: max_length - 1]}…"


def fonts_for(text: str) -> list[str]:
    """Return the default font, and installed ones that have the characters which it lacks."""
    lacking = {ord(character) for character in text if character.isprintable()}
    installed = font_manager.fontManager.ttflist
    families = []
    for font in sorted(installed, key=lambda font: (font.name != DEFAULT_FONT, font.name)):
        if not lacking:
            break
        # The last resort has every character, but only as a box.
        if font.style != "normal" or "Last Resort" in font.name:
            continue
        provided = lacking & font_manager.get_font(font.fname).get_charmap().keys()
        if provided:
            families.append(font.name)
            lacking -= provided
    if lacking:
        characters = "".join(map(chr, sorted(lacking)))
        log.warning(f"no installed font has {characters}. Install Noto's fonts.")
    return families
