"""The plan on disk: one SQLite file of texts, from which a cluster job reads its own entry."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from motion.core.disk import full_disk_among
from motion.core.errors import InputError
from motion.core.layout import CACHE, PLAN
from workflow.jobs.credentials import remove_written_credentials

_VERSION = 1  # an earlier one was made by code that wrote passwords and tokens down
_LOCK_TIMEOUT = 600  # seconds to wait while another process plans


class PlanFile:
    """Texts by key, in the working folder's plan. The file is opened when it is first used."""

    def read(self, key: str) -> str | None:
        """Return the text that this or an earlier call wrote, or None if none did."""
        row = self._connection.execute("select text from plan where key = ?", (key,)).fetchone()
        return row[0] if row else None

    def write(self, key: str, text: str) -> None:
        """Keep a text. If it is there already, the file is not touched."""
        if self.read(key) != text:
            self._connection.execute("replace into plan values (?, ?)", (key, text))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit all that a block writes, or none of it.

        Raises:
            InputError: if the disk is full, or the file is damaged.
        """
        try:
            with self._connection:
                yield
        except sqlite3.Error as error:
            full_disk = full_disk_among([CACHE])
            if full_disk:
                raise InputError(full_disk) from None
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
                raise InputError(f"the disk is full at {CACHE.resolve()}") from None
            raise InputError(f"{PLAN}: {error}. If it is damaged, delete it.") from None

    @cached_property
    def _connection(self) -> sqlite3.Connection:
        CACHE.mkdir(exist_ok=True)
        connection = sqlite3.connect(PLAN, timeout=_LOCK_TIMEOUT, check_same_thread=False)
        connection.execute("create table if not exists plan (key text primary key, text text)")
        (version,) = connection.execute("pragma user_version").fetchone()
        if version < _VERSION:
            remove_written_credentials(connection)
            connection.execute(f"pragma user_version = {_VERSION}")
        return connection
