"""One file, for one machine."""

import errno
import sqlite3
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine, NullPool, Table, create_engine
from sqlalchemy.dialects.sqlite import insert

from engine.refusal import Refusal
from ledger.store.backend import Backend
from ledger.store.turnstile import Turnstile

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
    begin_writing = "BEGIN IMMEDIATE"

    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.path, self.create = path.resolve(), create
        self.address, self.identity = str(path), str(self.path)
        self.turnstile: Turnstile | None = None

    def engine(self) -> Engine:
        return create_engine("sqlite://", creator=self._connect, poolclass=NullPool, isolation_level="AUTOCOMMIT")

    def _connect(self) -> sqlite3.Connection:
        if self.create:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        elif not self.path.exists():
            raise self.no_database()
        if self.path.exists() and not self.path.is_file():
            raise self.not_pitbook()
        uri = f"{self.path.as_uri()}?mode={'rwc' if self.create else 'rw'}"
        connection = sqlite3.connect(uri, uri=True, timeout=PATIENCE, isolation_level=None, check_same_thread=False)
        # fullfsync is for macOS, where fsync alone does not reach the platter.
        connection.executescript("PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; PRAGMA secure_delete=ON")
        return connection

    @staticmethod
    def insert(table: Table) -> Any:
        return insert(table)

    def turn(self) -> AbstractContextManager[object]:
        self.turnstile = self.turnstile or Turnstile(self.path, PATIENCE)
        return self.turnstile

    def prepare(self, connection: Connection) -> None:
        connection.exec_driver_sql("PRAGMA journal_mode=WAL")

    def scrub(self, connection: Connection) -> None:
        with self.turn():
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def read_damaged_text(self, connection: Connection) -> None:
        driver: Any = connection.connection.driver_connection
        driver.text_factory = lambda raw: raw.decode(errors="replace")

    def broken_guards(self, connection: Connection) -> list[str]:
        found = connection.exec_driver_sql("SELECT sql FROM sqlite_master WHERE type = 'trigger'").scalars().all()
        return [name for name, guard in GUARDS.items() if f"CREATE TRIGGER {name} {guard}" not in found]

    def close(self) -> None:
        if self.turnstile:
            self.turnstile.close()
            self.turnstile = None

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
        if cause in ("CORRUPT", "CONSTRAINT") or "Could not decode" in str(error):
            return Refusal(
                "database-damaged",
                f"{self.address} is damaged ({str(error)[:80]}). Keep the file, and run `pitbook audit verify`. "
                "`pitbook rebuild` mends the lookups, and `pitbook restore` brings back a backup.",
            )
        return None


def _cause(error: BaseException) -> str:
    """SQLite's primary result code, and the nearest one for what the lock files can raise."""
    if isinstance(error, TimeoutError):
        return "BUSY"
    if isinstance(error, OSError):
        return "FULL" if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EIO) else "CANTOPEN"
    return [*getattr(error, "sqlite_errorname", "").split("_"), ""][1]
