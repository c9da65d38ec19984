"""Open the videos, folders and pipes that `motion-predict` is given, and say how they fared."""

import sys
from pathlib import Path

from motion.core.errors import InputError
from motion.core.flaws import summarise_flaws
from motion.core.messages import log
from motion.video.sources.base import FrameSource
from motion.video.sources.choose import source_for
from motion.video.sources.files import FileSource
from motion.video.sources.pipes import PipeSource

STDIN = "-"


def open_videos(names: list[str]) -> list[FrameSource]:
    """Return the sources that the VIDEO arguments name, with one for each video of a folder."""
    if names.count(STDIN) > 1:
        raise InputError("- can be read only once. Give further pipes as <(COMMAND).")
    sources = []
    for name in names:
        if name == STDIN:
            sources.append(_open_stdin())
        elif Path(name).is_dir():
            sources += _open_folder(Path(name))
        elif "://" in name:  # a `Path` would lose a slash, and the message would show secrets
            sources.append(source_for(name))
        else:
            sources.append(source_for(Path(name)))
    return sources


def _open_stdin() -> FrameSource:
    if not sys.stdin or sys.stdin.isatty():
        raise InputError("- reads a pipe, as in: ffmpeg -i VIDEO -f mpegts - | motion-predict …")
    # Python cannot exit while a thread waits on a buffered file.
    unbuffered = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
    return PipeSource(unbuffered, STDIN)


def _open_folder(folder: Path) -> list[FrameSource]:
    from motion.datasets.footage.left_out import LeftOut
    from motion.datasets.footage.search import scan
    from motion.datasets.table import format_notes

    left_out = LeftOut(folder)
    sources: list[FrameSource] = []
    for paths in scan(folder, left_out).values():
        sources += [FileSource.whole_file(path) for path in paths]
    if not sources:
        raise InputError(f"{folder} holds no videos.{format_notes(left_out.notes())}")
    for note in left_out.notes():
        log.info(f"note: {note}.")
    return sources


def report_flaws_and_failures(sources: list[FrameSource]) -> None:
    """Sum up the flaws of files, and fail if any source did. The watcher has logged the rest."""
    flaws = {source.name: source.flaws for source in sources if isinstance(source, FileSource)}
    for warning in summarise_flaws(flaws, len(flaws)):
        log.warning(warning)
    n_failed = sum(source.error is not None for source in sources)
    if n_failed:
        raise InputError(f"{n_failed:,} clip(s) could not be read")
