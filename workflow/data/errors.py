"""The error that costs a table one row, where any other stops the plan."""

from motion.core.errors import InputError


class UnavailableError(InputError):
    """A figure cannot be measured with this data. Its row says why, and the table is built."""
