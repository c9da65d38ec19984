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
# How the subjects of our own predictions begin. They name nobody, being numbered in each video.
UNNAMED_SUBJECT = "unnamed person"
# What may follow such a word, as in `subject_id`.
_SUFFIXES = "id|no|nr|num|number|code|name"


def person_columns(columns: Iterable[str]) -> list[str]:
    """Return the columns that name people, such as `person` or `subject_id`, the surest first."""
    columns = sorted(columns)
    found = []
    for word in PERSON_WORDS:
        heading = rf"(?i)(id[\W_]*)?{word}s?[\W_]*({_SUFFIXES})?\W*"
        found += [column for column in columns if re.fullmatch(heading, column)]
    return list(dict.fromkeys(found))


def person_column(columns: Iterable[str]) -> str | None:
    """Return the column that most surely names people, or None if none does."""
    found = person_columns(columns)
    return found[0] if found else None
