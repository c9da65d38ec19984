"""What a check finds, and how that is printed."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from motion.core.addresses import censor
from motion.core.errors import InputError


class Finding(NamedTuple):
    """One line of the doctor's report.

    A `problem` would stop a run, and a `warning` may. The text of both says what to change.
    """

    level: Literal["ok", "warning", "problem"]
    text: str


Findings = Iterator[Finding]


def print_findings(topic: str, findings: Iterable[Finding]) -> int:
    """Print a check's findings as they come, each once, and return its number of problems."""
    printed: set[Finding] = set()
    for finding in catch_errors(findings):
        if finding not in printed:
            text = re.sub(r"\s+", " ", censor(finding.text))
            print(f"{finding.level:<8}{topic + ':':<16}{text}", flush=True)
            printed.add(finding)
    return sum(finding.level == "problem" for finding in printed)


def catch_errors(findings: Iterable[Finding]) -> Findings:
    """Yield a check's findings. If it fails, that is a problem, and the other checks go on."""
    try:
        yield from findings
    except (InputError, OSError) as error:
        yield Finding("problem", str(error))
