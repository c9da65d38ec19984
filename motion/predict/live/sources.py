"""Gather the sources that a user names, and read them together."""

import threading
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence

from motion.core.errors import ClipError, InputError
from motion.predict.live.backlog import Backlog, Piece, SourceEnd, SourcePiece
from motion.video.sources.base import FrameSource
from motion.video.sources.cameras import CameraSource
from motion.video.sources.files import FileSource

# Reads a source, and yields the pieces that it cuts it into.
Cut = Callable[[FrameSource], Iterator[Piece]]


def gather_sources(videos: Sequence[FrameSource], addresses: Sequence[str]) -> list[FrameSource]:
    """Return some sources and then the cameras at some addresses, with names that tell them apart.

    Raises:
        InputError: There are none, or an address is no camera's.
    """
    n_sources = len(videos) + len(addresses)
    if n_sources == 0:
        raise InputError("name a video, a pipe or a camera")
    cameras = [CameraSource(address, patient=n_sources > 1) for address in addresses]
    sources = [*videos, *cameras]
    _number_namesakes([source for source in sources if not isinstance(source, FileSource)])
    return sources


def read_together(
    sources: Sequence[FrameSource], cut: Cut, stop: threading.Event
) -> Generator[SourcePiece, None, None]:
    """Yield the pieces of all sources as they come, and a `SourceEnd` after each one's last.

    Files take turns, and every other source is read at the same time as they are. A source that
    fails is left with its `error`, and the others go on.

    Args:
        sources: A lone one that can wait is read in the caller's thread, as are files alone.
        cut: It runs in the thread that reads the source.
        stop: Setting this ends all sources.
    """
    for source in sources:
        source.stop = stop
    files = [source for source in sources if isinstance(source, FileSource)]
    readers = [_read(source, cut) for source in sources if not isinstance(source, FileSource)]
    if files:
        readers.append(_read_in_turn(files, cut, stop))

    if len(readers) == 1 and not any(source.live for source in sources):
        return readers[0]
    return Backlog().merge(readers, stop)


def _number_namesakes(sources: Sequence[FrameSource]) -> None:
    n_with_name = Counter(source.name for source in sources)
    n_numbered: Counter[str] = Counter()
    for source in sources:
        if n_with_name[source.name] > 1:
            n_numbered[source.name] += 1
            source.name += f" {n_numbered[source.name]}"


def _read(source: FrameSource, cut: Cut) -> Generator[SourcePiece, None, None]:
    try:
        for piece in cut(source):
            yield SourcePiece(source, piece)
    except ClipError as error:
        source.error = error
    yield SourcePiece(source, SourceEnd())


def _read_in_turn(
    files: Iterable[FrameSource], cut: Cut, stop: threading.Event
) -> Generator[SourcePiece, None, None]:
    for file in files:
        if stop.is_set():
            return
        yield from _read(file, cut)
