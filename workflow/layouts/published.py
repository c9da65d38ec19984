"""The published figures that tables quote beside their own."""

from typing import get_args

from motion.core.errors import InputError
from motion.core.files import read_yaml
from motion.core.settings import require
from reports.specs.published import PublishedFigures
from workflow.config.layers import CONFIG
from workflow.config.schema import Config, StageName
from workflow.layouts.files import table_files


def published_figures(config: Config, table: str) -> list[PublishedFigures]:
    """Return our and the user's figures for a table, and all the losses, which any may show."""
    path = CONFIG / "published.yaml"
    entries = read_yaml(path)
    if not isinstance(entries, list):
        raise InputError(f"{path} must be a list")
    ours = [PublishedFigures.parse(entry, path) for entry in entries]
    everything = [*ours, *config.published]
    return [entry for entry in everything if entry.table == table or entry.metric == "loss"]


def check_published(config: Config) -> None:
    """Raise InputError unless each of the user's figures has a table, or as a loss a stage."""
    summaries = [f"studies/{name}/summary" for name in config.studies]
    tables = [*table_files(), *summaries]
    for entry in config.published:
        if entry.metric == "loss":
            require(entry.table, list(get_args(StageName)), "published", "stage")
        else:
            require(entry.table, tables, "published", "table")
