"""One file, for one machine."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from operator import methodcaller
from pathlib import Path
from typing import Any, cast

from sqlalchemy import Connection, Engine, NullPool, Table, create_engine
from sqlalchemy.dialects.sqlite import insert
from sqlalchemy.exc import DBAPIError

from engine.refusal import Facts, Refusal
from ledger.api import live_files
from ledger.store import drives, wal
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

    def __init__(self, path: Path, *, create: bool = False, read_only: bool = False, is_a_draft: bool = False) -> None:
        """No other process sees a draft, so it may be on any drive."""
        self.path, self.create, self.read_only = Path(os.path.realpath(path)), create, read_only
        self.address, self.identity, self.is_a_draft = str(path), str(self.path), is_a_draft
        self.write_lock: WriteLock | None = None
        self._checked: os.stat_result | None = None
        """The file that was opened, as it was when it was last found to be in place."""
        self._changes = 0
        if create:
            self._check_writable()

    def _check_writable(self) -> None:
        if self.read_only:
            raise Refusal(
                "database-read-only", f"The URL of {self.address} says mode=ro. To write there, leave that out."
            )
        if not self.is_a_draft and (hazard := self._on_a_network()):
            raise hazard

    def _on_a_network(self) -> Refusal | None:
        if not drives.NETWORK.fullmatch(kind := drives.file_system(self.path)):
            return None
        return Refusal(
            "unsafe-place",
            f"{self.address} is on a network drive ({kind}), where SQLite can lose entries. Keep the casino on a local "
            "disk. To move one, stop all that uses it, and take its -wal file along.",
            Facts("serve-the-rest"),
        )

    def _hard_linked(self) -> Refusal | None:
        if self.path.stat().st_nlink < 2:
            return None
        return Refusal(
            "unsafe-place",
            f"{self.address} has another name, a hard link, and each name would lose the other's newest entries. "
            "`find / -samefile FILE` lists them. Keep the one that the casino uses, and delete the rest.",
        )

    def engine(self) -> Engine:
        return create_engine(
            "sqlite://", creator=self._connect, poolclass=NullPool, isolation_level="AUTOCOMMIT", hide_parameters=True
        )

    def _connect(self) -> sqlite3.Connection:
        live_files.check(self.address, "not-pitbook", for_sqlite=True)
        try:
            self._check_the_wal()
            self._find_or_make_the_file()
            self._checked = self._checked or self.path.stat()
            # A backup has no -wal, so it can be read anywhere and under any name.
            if (hazard := self._on_a_network() or self._hard_linked()) and wal.is_in_use_for(self.path):
                raise hazard
        except OSError as error:
            raise self.refusal(error) or error from None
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

    def _check_the_wal(self) -> None:
        if wal.is_of_another_file(self.path):
            raise Refusal(
                "database-replaced",
                f"{self.path}-wal belongs to a file that is no longer at {self.address}, and may hold its last "
                "entries. Stop all that uses the casino. Then put that file back, or move the -wal and the -shm away "
                "and keep them with it.",
                Facts("restore-safely"),
            )

    def _status(self) -> os.stat_result:
        try:
            return self.path.stat()
        except OSError:
            raise self.no_database() from None

    def _has_changed(self, found: os.stat_result) -> bool:
        """Commits go to the -wal, so this is rare: a checkpoint, or another file that was copied over this one."""
        was = self._checked or found
        return (found.st_ctime_ns, found.st_size) != (was.st_ctime_ns, was.st_size)

    def check_it_is_in_place(self) -> None:
        """SQLite would go on writing to a file that has been deleted or replaced."""
        if self._checked is None:
            return
        found = self._status()
        if not os.path.samestat(found, self._checked):
            raise Refusal(
                "database-replaced",
                f"{self.address} was replaced by another file while this program had it open. Start the program again.",
            )
        if self._has_changed(found):
            self._check_the_wal()
            self._checked = found

    def is_stale(self) -> bool:
        """With nothing in the -wal, no mark shows that the file was written over."""
        with suppress(OSError):
            return self._has_changed(self.path.stat()) and not Path(f"{self.path}-wal").stat().st_size
        return False

    def disconnect(self, connection: Connection) -> None:
        """The last connection to close plays the -wal into the file, unless that connection may only read."""
        with ExitStack() as stack:
            with suppress(OSError, sqlite3.Error):
                is_there = self._checked and os.path.samestat(self.path.stat(), self._checked)
                if is_there and wal.is_of_another_file(self.path):
                    last = stack.enter_context(closing(sqlite3.connect(f"{self.path.as_uri()}?mode=ro", uri=True)))
                    last.execute("PRAGMA user_version")
            connection.close()

    def begin(self, connection: Connection, statement: str) -> None:
        super().begin(connection, statement)
        self._changes = _driver(connection).total_changes

    def commit(self, connection: Connection) -> None:
        self.check_it_is_in_place()
        if _driver(connection).total_changes != self._changes:
            try:
                wal.mark(_driver(connection))
            except sqlite3.Error as error:
                raise self.refusal(error) or error from None
        super().commit(connection)

    @staticmethod
    def insert(table: Table) -> Any:
        return insert(table)

    @contextmanager
    def turn(self) -> Iterator[None]:
        try:
            if self.write_lock is None:
                self._check_writable()
                self.write_lock = WriteLock(self.path, PATIENCE)
            with self.write_lock:
                yield
        except OSError as error:
            raise self.refusal(error) or error from None

    def ask_for_patience(self, connection: Connection) -> None:
        if self.write_lock:
            self.write_lock.ask_for_patience()

    def prepare(self, connection: Connection) -> None:
        # SQLite does not wait for another connection that is making the same switch.
        with self.turn():
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")

    def scrub(self, connection: Connection) -> None:
        # The erasure is committed whatever happens here, and the pit must not wait for a long report to end.
        with suppress(DBAPIError, Refusal), self.turn():
            self.check_it_is_in_place()
            connection.exec_driver_sql("PRAGMA busy_timeout=1000")
            try:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout={PATIENCE * 1000:.0f}")

    def read_damaged_text(self, connection: Connection) -> None:
        _driver(connection).text_factory = methodcaller("decode", "utf-8", "replace")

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
                f"{self.address} cannot be opened for this ({error}). Check who may write to the file and its folder.",
                Facts("read-a-backup"),
            )
        if cause in ("CORRUPT", "CONSTRAINT") or str(error).startswith(("Could not decode", "unsupported file format")):
            return self._damaged(str(error)[:80])
        return None

    def _damaged(self, how: str) -> Refusal:
        return Refusal("database-damaged", f"{self.address} is damaged ({how}).", Facts("mend-the-file"))


def _driver(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.driver_connection)


def _cause(error: BaseException) -> str:
    """SQLite's primary result code, and the nearest one for what the lock files can raise."""
    if isinstance(error, TimeoutError):
        return "BUSY"
    if isinstance(error, OSError):
        return "FULL" if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO) else "CANTOPEN"
    return [*getattr(error, "sqlite_errorname", "").split("_"), ""][1]
