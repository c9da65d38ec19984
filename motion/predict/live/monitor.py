"""Tell the user what goes wrong with a source while it is followed."""

from motion.core.flaws import Flaw, describe_flaw
from motion.core.messages import log
from motion.predict.live.backlog import Dropped, Piece, SourceEnd
from motion.predict.live.blanks import BLANKS, BlankWindows
from motion.predict.windows.window import NOTHING_MOVES, Gap, ScoredWindow
from motion.video.sources.base import FrameSource
from motion.video.sources.files import FileSource


class SourceMonitor:
    """Logs one source's gaps, drops and failure, and collects its windows' flaws in its `flaws`.

    A source that may never end has each flaw logged as soon as it is known. Those of files are left
    to the caller, who can sum them up at the end.
    """

    def __init__(self, source: FrameSource) -> None:
        self._source = source
        self._may_be_endless = not isinstance(source, FileSource)
        self._blanks = BlankWindows()
        self._logged_flaws: set[Flaw] = set()
        self._was_still = False

    def add_flaws(self, window: ScoredWindow) -> None:
        """Take the flaws that scoring a window has found."""
        self._source.flaws |= window.flaws - BLANKS
        if not window.is_still:
            self._blanks.add(window.flaws)
        if self._may_be_endless:
            self._source.flaws |= self._blanks.flaws(ended=False)

    def warn_if_still(self, window: ScoredWindow) -> None:
        """Warn that a window's scores mean nothing, once for all the still windows in a row."""
        if window.is_still and not self._was_still:
            since = "" if window.is_whole else f" from {window.start:.1f} s"
            log.warning(NOTHING_MOVES, self._source.name + since)
        self._was_still = window.is_still

    def report(self, piece: Piece | Dropped | SourceEnd) -> None:
        """Log whatever is wrong with a piece, once it has been scored or passed over."""
        source = self._source
        if isinstance(piece, Dropped):
            text = "%s comes too fast to score: dropped %d window(s), from %.1f to %.1f s."
            log.warning(text, source.name, piece.n_windows, piece.start, piece.end)
        elif isinstance(piece, Gap):
            text = "%s has no frames from %.2f to %.2f s."
            log.warning(text, source.name, piece.start, piece.end)
        elif isinstance(piece, SourceEnd):
            source.flaws |= self._blanks.flaws(ended=True)

        if self._may_be_endless:
            self._log_new_flaws()
        if isinstance(piece, SourceEnd) and source.error:
            log.error("skipped %s: %s", source.name, source.error)

    def _log_new_flaws(self) -> None:
        flaws = self._source.flaws.copy()  # the thread that reads the source may add to them
        for flaw in sorted(flaws - self._logged_flaws):
            log.warning("%s", describe_flaw(flaw, self._source.name))
        self._logged_flaws |= flaws
