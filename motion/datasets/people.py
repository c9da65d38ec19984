"""Find the column of a clip table that says who is in each clip."""

import re
from collections.abc import Iterable

# In the order in which they are preferred.
PERSON_WORDS = (
    "person",
    "subject",
    "participant",
    "patient",
    "resident",
    "actor",
    "performer",
    "signer",
    "volunteer",
    "individual",
    "identity",
    "user",
    "child",
    "infant",
    "student",
    "athlete",
    "player",
    "worker",
    "speaker",
    "pseudonym",
    "subj",
    "pid",
    "who",
)
_MARK = "(id|no|nr|num|number|code|name)"


def person_columns(columns: Iterable[str]) -> list[str]:
    """Return the columns that name people, such as `person` or `subject_id`, the surest first."""
    headings = [rf"(?i)(id[\W_]*)?{word}s?[\W_]*{_MARK}?\W*" for word in PERSON_WORDS]
    columns = sorted(columns)
    found = [column for heading in headings for column in columns if re.fullmatch(heading, column)]
    return list(dict.fromkeys(found))


def person_column(columns: Iterable[str]) -> str | None:
    """Return the surest of those, if there is one."""
    return next(iter(person_columns(columns)), None)
