"""The typed results of made-up studies."""

from reports.core.estimates import Estimate, Interval, Result
from reports.specs.study import Representation, SensitiveAttribute, StudySpec
from reports.study.summary import StudySummary

FLOW = Representation(title="flow", streams="flow")
PROTECTED = Representation(title="protected flow", streams="flow", variant="strength 1", strength=1)


def result(method, setting, **outcomes):
    """Return a result with an outcome for each metric. A number stands for a plain estimate."""
    for metric, outcome in outcomes.items():
        if isinstance(outcome, int | float):
            outcomes[metric] = Estimate(outcome)
    return Result(method, setting, method, setting, ["own"], list(outcomes), outcomes)


def within(value, low, high, **fields):
    return Estimate(value, interval=Interval(low, high), **fields)


def attribute(name, **changes):
    fields = {"setting": name, "same_recording": None, "numeric": False, "identity": False}
    return SensitiveAttribute(name=name, **fields | changes)


def summarise(results, sensitive, **changes):
    fields = {
        "name": "lab",
        "dataset": "lab",
        "group": "person",
        "recording": None,
        "learners": ["descriptors"],
        "attackers": {name: name for name in ("background", "body", "descriptors", "i3d")},
        "inputs": [FLOW],
        "stored": [],
        "reading_notes": [],
        "settings": {},
    }
    return StudySummary(results, StudySpec(sensitive=sensitive, **fields | changes))
