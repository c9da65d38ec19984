"""Name the metrics that come with an interval."""


def with_intervals(*metrics: str) -> list[str]:
    """Return each metric, followed by the low and the high end of its interval."""
    names = []
    for metric in metrics:
        names += [metric, f"{metric}_low", f"{metric}_high"]
    return names
