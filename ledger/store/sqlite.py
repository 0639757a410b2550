"""One file, for one machine."""

import errno
import os
import sqlite3
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine, NullPool, Table, create_engine
from sqlalchemy.dialects.sqlite import insert
from sqlalchemy.exc import DBAPIError

from engine.refusal import Refusal
from ledger.api import live_files
from ledger.store.backend import Backend
from ledger.store.write_lock import WriteLock

PATIENCE = 15.0

_REFUSES = "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"
GUARDS = {
    "entries_no_update": f"BEFORE UPDATE ON entries {_REFUSES}",
    "entries_no_delete": f"BEFORE DELETE ON entries {_REFUSES}",
    "entries_next_only": "BEFORE INSERT ON entries "
    "WHEN NEW.position IS NOT coalesce((SELECT max(position) FROM entries), 0) + 1 "
    f"OR EXISTS (SELECT 1 FROM entries WHERE stream = NEW.stream AND version = NEW.version) {_REFUSES}",
}


class SQLite(Backend):
    begin_reading = "BEGIN"
    end_reading = "ROLLBACK"
    begin_writing = "BEGIN IMMEDIATE"

    def __init__(self, path: Path, *, create: bool = False, read_only: bool = False) -> None:
        self.path, self.create, self.read_only = Path(os.path.realpath(path)), create, read_only
        self.address, self.identity = str(path), str(self.path)
        self.write_lock: WriteLock | None = None
        self.inode = 0
        if create:
            self._check_writable()

    def _check_writable(self) -> None:
        if self.read_only:
            raise Refusal(
                "database-read-only", f"The URL of {self.address} says mode=ro. To write there, leave that out."
            )

    def engine(self) -> Engine:
        return create_engine(
            "sqlite://", creator=self._connect, poolclass=NullPool, isolation_level="AUTOCOMMIT", hide_parameters=True
        )

    def _connect(self) -> sqlite3.Connection:
        live_files.check(self.address, "not-pitbook", for_sqlite=True)
        try:
            self._find_or_make_the_file()
        except OSError as error:
            raise self.refusal(error) or error from None
        self.inode = self._inode()
        live_files.note(self.path)
        uri = f"{self.path.as_uri()}?mode={'ro' if self.read_only else 'rw'}"
        connection = sqlite3.connect(uri, uri=True, timeout=PATIENCE, isolation_level=None, check_same_thread=False)
        # fullfsync is for macOS, where fsync alone does not reach the platter.
        try:
            connection.executescript("PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; PRAGMA secure_delete=ON")
        except UnicodeDecodeError:
            # SQLite's message quotes a schema so damaged that it is not text.
            raise self._damaged("its schema cannot be read") from None
        return connection

    def _find_or_make_the_file(self) -> None:
        if self.create and not self.path.exists():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            # It will hold PIN hashes. SQLite gives its own files beside it the same mode.
            with suppress(FileExistsError):
                self.path.touch(0o600, exist_ok=False)
        if not self.path.exists():
            raise self.no_database()
        if not self.path.is_file():
            raise self.not_pitbook()

    def moved(self) -> bool:
        """SQLite would go on writing to a file that has been deleted or replaced."""
        return self._inode() != self.inode

    def _inode(self) -> int:
        try:
            return self.path.stat().st_ino
        except OSError:
            return 0

    @staticmethod
    def insert(table: Table) -> Any:
        return insert(table)

    def turn(self) -> AbstractContextManager[object]:
        self._check_writable()
        self.write_lock = self.write_lock or WriteLock(self.path, PATIENCE)
        return self.write_lock

    def ask_for_patience(self, connection: Connection) -> None:
        if self.write_lock:
            self.write_lock.ask_for_patience()

    def prepare(self, connection: Connection) -> None:
        # SQLite does not wait for another connection that is making the same switch.
        try:
            with self.turn():
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        except OSError as error:
            raise self.refusal(error) or error from None

    def scrub(self, connection: Connection) -> None:
        # The erasure is committed whatever happens here, and the pit must not wait for a long report to end.
        with suppress(OSError, DBAPIError), self.turn():
            connection.exec_driver_sql("PRAGMA busy_timeout=1000")
            try:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout={PATIENCE * 1000:.0f}")

    def read_damaged_text(self, connection: Connection) -> None:
        driver: Any = connection.connection.driver_connection
        driver.text_factory = lambda raw: raw.decode(errors="replace")

    def broken_guards(self, connection: Connection) -> list[str]:
        found = connection.exec_driver_sql("SELECT sql FROM sqlite_master WHERE type = 'trigger'").scalars().all()
        return [name for name, guard in GUARDS.items() if f"CREATE TRIGGER {name} {guard}" not in found]

    def close(self) -> None:
        if self.write_lock:
            self.write_lock.close()
            self.write_lock = None

    def refusal(self, error: BaseException) -> Refusal | None:
        cause = _cause(error)
        if cause == "NOTADB" or "no such table" in str(error) or "no such column" in str(error):
            return self.not_pitbook()
        if cause in ("BUSY", "LOCKED", "PROTOCOL"):
            return Refusal(
                "database-busy",
                f"Another program has held {self.address} for {PATIENCE:.0f} seconds. "
                "Look for a frozen terminal, end it, and try again.",
            )
        if cause in ("FULL", "IOERR"):
            return Refusal(
                "disk-full", f"The disk under {self.address} is full or failing ({error}). Make room, and try again."
            )
        if cause in ("READONLY", "CANTOPEN", "PERM"):
            return Refusal(
                "database-read-only",
                f"{self.address} cannot be opened for this ({error}). Check who may write to the file and its folder. "
                "A copy made by `pitbook backup` can be read anywhere.",
            )
        if cause in ("CORRUPT", "CONSTRAINT") or str(error).startswith(("Could not decode", "unsupported file format")):
            return self._damaged(str(error)[:80])
        return None

    def _damaged(self, how: str) -> Refusal:
        return Refusal(
            "database-damaged",
            f"{self.address} is damaged ({how}). Keep the file, and run `pitbook audit verify`. "
            "`pitbook rebuild` mends the lookups, and `pitbook restore` brings back a backup.",
        )


def _cause(error: BaseException) -> str:
    """SQLite's primary result code, and the nearest one for what the lock files can raise."""
    if isinstance(error, TimeoutError):
        return "BUSY"
    if isinstance(error, OSError):
        return "FULL" if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO) else "CANTOPEN"
    return [*getattr(error, "sqlite_errorname", "").split("_"), ""][1]
