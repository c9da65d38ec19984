"""A file for each form of output that a cell is computed from.

    scores.py        each clip's class probabilities, or a baseline's
    rejections.py    the same, for classes that a fit was not shown
    timelines.py     the segments and alert scores of whole recordings
    episodes.py      few-shot episodes
    audits.py        the guesses of an audit's attackers
    counts.py        no output: the annotations themselves
    measurements.py  numbers that a job measured itself
    latents.py       true and learnt latents

A form reads its trials' files, and asks each metric in `reports/metrics/` for its estimate. To add
one, write a subclass of `Form` in a new file here, and have the task give its cells that `form`.
"""

from functools import cache

from motion.core.plugins import find_subclasses, index_by_name
from reports.forms.base import Form


@cache
def all_forms() -> dict[str, Form]:
    """Return the form that each value of `Cell.form` stands for."""
    found = find_subclasses("reports.forms", Form)
    classes = index_by_name(found, names=lambda form_class: form_class.names)
    return {name: form_class() for name, form_class in classes.items()}
