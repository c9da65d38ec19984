"""Show a Snakemake run as one line for each stage, in place of its log."""

import time
from collections import Counter
from logging import LogRecord
from typing import TextIO

from snakemake_interface_logger_plugins.common import LogEvent
from tqdm import tqdm

# The title of each stage, and its rules.
STAGES = {
    "Downloading weights": ["download"],
    "Extracting motion": ["render", "extract", "seal"],
    "Describing clips": ["features"],
    "Training": ["describe", "text_bank", "train", "timeline"],
    "Testing": ["evaluate", "experiment", "measure"],
    "Saving the model": ["pack"],
    "Writing the report": ["table", "figure", "html"],
}
_STAGE_BY_RULE = {rule: stage for stage, rules in STAGES.items() for rule in rules}
_TITLE_WIDTH = max(map(len, STAGES))


class StageProgress:
    """Follows Snakemake's jobs. A terminal gets a bar for each stage, and a file a line at its end.

    Attributes:
        bars: By stage. It stays empty if no stage has a job to run.
    """

    def __init__(self, screen: TextIO) -> None:
        self.bars: dict[str, tqdm] = {}
        self._screen = screen
        self._started = time.monotonic()
        self._jobs_left = Counter[str]()
        self._stage_by_job: dict[int, str] = {}

    def listen(self, record: LogRecord) -> None:
        """Take in one of Snakemake's log records."""
        fields = vars(record)
        match fields.get("event"):
            case LogEvent.RUN_INFO if not self.bars:
                self._start_bars(fields["stats"])
            case LogEvent.JOB_INFO if fields["rule_name"] in _STAGE_BY_RULE:
                self._stage_by_job[fields["jobid"]] = _STAGE_BY_RULE[fields["rule_name"]]
            case LogEvent.JOB_FINISHED if fields["job_id"] in self._stage_by_job:
                self._advance(self._stage_by_job[fields["job_id"]])

    def close(self) -> None:
        """Leave the bars on the screen as they are."""
        for bar in self.bars.values():
            bar.close()

    def _start_bars(self, n_jobs_by_rule: dict[str, int]) -> None:
        for stage, rules in STAGES.items():
            n_jobs = sum(n_jobs_by_rule.get(rule, 0) for rule in rules)
            if n_jobs == 0:
                continue
            self._jobs_left[stage] = n_jobs
            self.bars[stage] = tqdm(
                desc=stage.ljust(_TITLE_WIDTH),
                total=n_jobs,
                file=self._screen,
                disable=not self._screen.isatty(),
                ncols=60,
                mininterval=0,
                miniters=1,
                bar_format="{desc} {bar} {n:>4}/{total:<4} {elapsed}",
            )

    def _advance(self, stage: str) -> None:
        self.bars[stage].update()
        self._jobs_left[stage] -= 1
        if self._jobs_left[stage] == 0 and not self._screen.isatty():
            n_jobs = self.bars[stage].total
            elapsed = tqdm.format_interval(time.monotonic() - self._started)
            line = f"{stage.ljust(_TITLE_WIDTH)} {n_jobs:>4}/{n_jobs:<4} {elapsed}"
            print(line, file=self._screen, flush=True)
