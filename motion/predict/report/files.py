"""Keep a run's events, and save them as a page and a CSV file when it ends."""

import os
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from motion.core.errors import InputError
from motion.core.files import atomic, require_writable_folder
from motion.core.messages import log
from motion.predict.report.budgets import CSV_HEADER, Recording, budgets_as_csv
from motion.predict.report.page import render_page
from motion.predict.results import TIME_DECIMALS, Alert, Event
from motion.predict.tracks import person_tracks
from motion.video.sources.base import FrameSource

# An earlier report has these in its first bytes. No other file is ever replaced.
PAGE_MARK = '<meta name="generator" content="motion-predict --report">'
CSV_MARK = CSV_HEADER + "\n"
HEAD_BYTES = 256
STDOUT_DESCRIPTOR = 1

Result = TypeVar("Result", bound=Event | Alert)


class Report:
    """The timelines and time budgets of one run.

    Args:
        path: The page. If it ends in .csv, it is the CSV file, and the page gets .html.
        model: What the page calls the model.
        classes: Those of the model.
        sources: All that the events will come from.

    Raises:
        InputError: Saving would fail, or replace something other than an earlier report.
    """

    def __init__(
        self, path: Path, model: str, classes: list[str], sources: Sequence[FrameSource]
    ) -> None:
        if path.is_dir():
            raise InputError(f"--report needs a file's name, such as {path / 'budgets.html'}")
        names_the_csv = path.suffix.lower() == ".csv"
        self._page_path = path.with_suffix(".html") if names_the_csv else path
        self._csv_path = path if names_the_csv else path.with_suffix(".csv")
        self._model = model
        self._classes = classes
        self._sources = sources
        self._events: dict[str, list[Event]] = defaultdict(list)

        _require_replaceable(self._page_path, PAGE_MARK)
        _require_replaceable(self._csv_path, CSV_MARK)
        require_writable_folder(path.parent)

    @contextmanager
    def collecting(self, results: Iterable[Result]) -> Iterator[Iterator[Result]]:
        """Give the block the same results, and save their events once it has taken them all."""
        passed_on = self._keep(results)
        try:
            yield passed_on
        except BrokenPipeError:  # as when Ctrl-C has also ended a `tee` that reads the output
            for source in self._sources:
                source.stop.set()
            deque(passed_on, maxlen=0)  # takes the events that were still open
            self._save()
            raise
        self._save()

    def _keep(self, results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            if isinstance(result, Event):
                self._events[result.video].append(result)
            yield result

    def _save(self) -> None:
        by_name = {source.name: self._recording(source) for source in self._sources}
        recordings = [recording for recording in by_name.values() if recording.seconds]
        unread = [recording for recording in by_name.values() if not recording.seconds]
        found = {bout.label for recording in recordings for bout in recording.bouts}
        labels = self._classes + sorted(found - set(self._classes))

        page = render_page(
            recordings,
            unread,
            labels,
            model=self._model,
            csv_name=self._csv_path.name,
            was_stopped=any(source.stop.is_set() for source in self._sources),
        )
        _write(self._page_path, page)
        _write(self._csv_path, budgets_as_csv(recordings, labels))
        log.info("The report is %s, and its figures are in %s.", self._page_path, self._csv_path)

    def _recording(self, source: FrameSource) -> Recording:
        events = self._events[source.name]
        seconds = max([round(source.clock, TIME_DECIMALS), *(event.end for event in events)])
        error = str(source.error) if source.error else None
        return Recording(source.name, seconds, person_tracks(events), error)


def _require_replaceable(path: Path, mark: str) -> None:
    """Refuse a video, a clip table or any other file that is neither empty nor has this mark."""
    if not path.exists():
        return
    if os.path.samestat(path.stat(), os.fstat(STDOUT_DESCRIPTOR)):
        raise InputError(f"--report writes {path}, and the output goes there too. Rename one.")
    if path.is_file():
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
        if not head or mark.encode() in head:
            return
    raise InputError(f"--report would replace {path}, which is no earlier report. Name another.")


def _write(path: Path, text: str) -> None:
    with atomic(path) as partial:
        partial.write_text(text, "utf-8", errors="backslashreplace")  # a file's name may be no text
