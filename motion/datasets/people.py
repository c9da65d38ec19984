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
)


def person_column(columns: Iterable[str]) -> str | None:
    """Return the column that names people, such as `person` or `subject_id`, if there is one."""
    columns = sorted(columns)
    for word in PERSON_WORDS:
        heading = re.compile(rf"(?i){word}s?[\W_]*(id|no|nr|number|code|name)?")
        for column in columns:
            if heading.fullmatch(column):
                return column
    return None
