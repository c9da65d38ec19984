"""A logger plugin for Snakemake, which hands each log record to our listeners."""

import sys
from collections.abc import Callable, Sequence
from logging import LogRecord

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.registry import LoggerPluginRegistry

from workflow.jobs.environment import COMMANDS_LOGGER

Listener = Callable[[LogRecord], None]


class LogHandler(LogHandlerBase):
    """Snakemake looks for a class of this name, makes it, and calls it from a thread."""

    listeners: Sequence[Listener] = ()

    writes_to_stream = False  # so Snakemake still prints its own log
    writes_to_file = False
    has_filter = True  # so a profile's `quiet` hides no record
    has_formatter = True
    needs_rulegraph = False

    def emit(self, record: LogRecord) -> None:
        for listener in self.listeners:
            listener(record)


def register(*listeners: Listener) -> list[str]:
    """Register the plugin in this process, and return the Snakemake options that turn it on."""
    LogHandler.listeners = listeners
    LoggerPluginRegistry().register_plugin(COMMANDS_LOGGER, sys.modules[__name__])
    return ["--logger", COMMANDS_LOGGER]
