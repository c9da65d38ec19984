"""Shorten the titles of a table's rows, by saying once, in a note, what they have in common."""

import re
from typing import NamedTuple

# A model and its remarks, before its streams: `I3D (compact, width 0.25), flow`.
_MODEL_WITH_REMARKS = re.compile(r"(?:.* on )?(?P<full>(?P<name>[^,]+?) \([^()]+\)), ")


class ShortTitles(NamedTuple):
    """The short form of each title, and the notes that say what was taken out."""

    short: dict[str, str]
    notes: list[str]


def shorten_titles(titles: list[str], encoders: set[str]) -> ShortTitles:
    """Take a common encoder, and the remarks on each model, out of the titles of measured rows.

    Words that tell one row from another stay. So a model keeps its remarks if it also occurs with
    other remarks, or with none.

    Args:
        titles: The rows' full titles.
        encoders: The frozen encoders that the rows read, as their titles name them after "on".
    """
    short = {title: title for title in titles}
    notes = []

    if len(encoders) == 1:
        (encoder,) = encoders
        if all(f" on {encoder}" in title for title in titles):
            short = _replace(short, f" on {encoder}", "")
            notes.append(f"Every measured row reads the features of {encoder}.")

    full_names = _uniform_models(list(short.values()))
    for name, full_name in full_names.items():
        short = _replace(short, full_name, name)
    if full_names:
        notes.append(f"The models' full names are: {'; '.join(full_names.values())}.")
    return ShortTitles(short, notes)


def _uniform_models(titles: list[str]) -> dict[str, str]:
    """Return the name with its remarks, of each model that has the same remarks in every title."""
    full_names = {}
    for found in filter(None, map(_MODEL_WITH_REMARKS.match, titles)):
        if all(found["full"] in title for title in titles if found["name"] in title):
            full_names[found["name"]] = found["full"]
    return full_names


def _replace(short: dict[str, str], old: str, new: str) -> dict[str, str]:
    return {title: text.replace(old, new, 1) for title, text in short.items()}
