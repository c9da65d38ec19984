"""What a check has to say."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from motion.core.addresses import censor
from motion.core.errors import InputError


class Finding(NamedTuple):
    """A `problem` would stop a run, and a `warning` may. Both say what to change."""

    level: Literal["ok", "warning", "problem"]
    text: str


Findings = Iterator[Finding]


def show(topic: str, findings: Iterable[Finding]) -> int:
    """Print a check's findings as they come, each once, and count its problems."""
    shown: set[Finding] = set()
    for finding in guarded(findings):
        if finding not in shown:
            text = re.sub(r"\s+", " ", censor(finding.text))
            print(f"{finding.level:<8}{topic + ':':<16}{text}", flush=True)
            shown.add(finding)
    return sum(finding.level == "problem" for finding in shown)


def guarded(findings: Iterable[Finding]) -> Findings:
    """A check that fails has found a problem, and the others go on."""
    try:
        yield from findings
    except (InputError, OSError) as error:
        yield Finding("problem", str(error))
