"""Read some sources for any kind of model, and report what goes wrong with them."""

import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import closing

from motion.predict.live.backlog import SourcePiece
from motion.predict.live.monitor import SourceMonitor
from motion.predict.live.sources import Cut, read_together
from motion.video.framing import Framing
from motion.video.sources.base import FrameSource


class Watcher:
    """Follows some sources, once. One that fails is left with its `error`, and the others go on.

    Args:
        sources: Files, frames, pipes and cameras.
        framing: How they are to be read.
        warm_up: Loads all kernels. It is called before a source that cannot wait for it is opened.

    Attributes:
        stop: Setting this ends all sources, and their open events are still yielded.
        monitors: Each source's.
    """

    def __init__(
        self, sources: Sequence[FrameSource], framing: Framing, warm_up: Callable[[], None]
    ) -> None:
        self.sources = sources
        self.framing = framing
        self.stop = threading.Event()
        self.monitors = {source: SourceMonitor(source) for source in sources}
        self._warm_up = warm_up

    def follow(self, cut: Cut) -> Generator[SourcePiece, None, None]:
        """Yield the pieces of all sources, and report on each once the caller is done with it."""
        if any(source.live for source in self.sources):
            self._warm_up()
        with closing(read_together(self.sources, cut, self.stop)) as pieces:
            for source, piece in pieces:
                yield SourcePiece(source, piece)
                self.monitors[source].report(piece)
