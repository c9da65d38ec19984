"""The spec of a figure."""

from pathlib import Path
from typing import Literal

from motion.core.clips import Clip
from motion.core.settings import Settings
from motion.streams.recipe import Recipe
from reports.specs.table import TableSpec

FigureKind = Literal["motion", "classes", "leakage", "gains", "parameters", "domains", "examples"]


class FigureSpec(Settings):
    """What to draw. Each kind reads only some of the fields.

    Attributes:
        kind: Which plot it is.
        caption: The text under it.
        demo: The warning for generated footage, if it shows any.
        table: The table whose cells it shows.
        store: The store whose clips it shows.
        sealed: The files that say that this store's streams are ready.
        recipe: How the clips' motion is computed.
        clips: Those that it may show.
        show_rgb: Whether examples are drawn as frames, and not as motion histories.
        comparisons: Under each title, CDTD's saved latents of base and novel clips.
    """

    kind: FigureKind
    caption: str
    demo: str | None = None
    table: TableSpec | None = None
    store: str | None = None
    sealed: list[Path] = []
    recipe: Recipe | None = None
    clips: list[Clip] = []
    show_rgb: bool = False
    comparisons: dict[str, Path] = {}
