"""A study's main figures, for a terminal."""

from collections.abc import Mapping, Sequence

from motion.framing import Sensor
from motion.streams import STREAM_SETS, streams_title

VIEWS = {"whole_clip": "from a whole clip", "frame": "from one frame"}


def brief(rows: Sequence[Mapping[str, str]], sensor: Sensor) -> list[str]:
    """Lay out the top-1 figures of a study's `summary.csv`, with a column for each input."""
    values = {(row["setting"], row["method"], row["metric"]): row["value"] for row in rows}

    def figure(setting: str, method: str) -> str:
        top, low, high = (values.get((setting, method, f"top1{x}")) for x in ("", "_low", "_high"))
        interval = f" ({float(low):.0f}-{float(high):.0f})" if low and high else ""
        return f"{float(top):.1f}{interval}" if top else "n/a"

    inputs = [streams_title(kinds, sensor) for kinds in STREAM_SETS.values()]
    lines = [["Top-1, % (95% interval)", *inputs, "majority"]]
    first = f"_{next(iter(STREAM_SETS))}"
    for setting, method, metric in values:
        if metric == "top1" and (name := method.removesuffix(first)) != method:
            figures = [figure(setting, f"{name}_{streams}") for streams in STREAM_SETS]
            title = f"{setting}, {VIEWS.get(name, f'by {name}')}"
            lines.append([title, *figures, figure(setting, "majority")])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    text = ["   ".join(map(str.ljust, line, widths)).rstrip() for line in lines]
    if any(setting != "action" for setting, _, _ in values):
        return [*text, "Leakage is a lower bound: a stronger attacker may find more."]
    return [*text, "Leakage was not measured. Name a column with --sensitive."]
