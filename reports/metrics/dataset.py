"""Metrics of a dataset's annotations."""

from reports.metrics.base import Metric


class VideoCount(Metric):
    """How many clips have one value of an attribute."""

    name = "videos"
    title = "Videos"
    decimals = 0
