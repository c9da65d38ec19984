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


def person_column(columns: Iterable[str]) -> str | None:
    """Return the column that names people, such as `person` or `subject_id`, if there is one."""
    columns = sorted(columns)
    for word in PERSON_WORDS:
        heading = re.compile(rf"(?i)(id[\W_]*)?{word}s?[\W_]*{_MARK}?\W*")
        for column in columns:
            if heading.fullmatch(column):
                return column
    return None
