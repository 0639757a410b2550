"""A connection with transactions, whose failures are refusals."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection, inspect, select
from sqlalchemy.exc import ArgumentError, DBAPIError

from engine.refusal import Facts, Refusal
from ledger.api import telemetry
from ledger.api.wire import is_a_server
from ledger.store import schema
from ledger.store.address import server_url, sqlite_url
from ledger.store.backend import Backend
from ledger.store.sqlite import SQLite


def backend_for(address: str, *, create: bool = False) -> Backend:
    """A file's path, or a URL."""
    unreadable = Refusal(
        "usage",
        "A database's address is a file's path, sqlite:///PATH, https://HOST:PORT, or "
        "postgresql://USER@HOST:PORT,HOST:PORT/DATABASE with one host or more. "
        "In a password or a socket's folder, write @ as %40 and / as %2F.",
    )
    if "\0" in address:
        raise unreadable
    if "://" not in address:
        return SQLite(file_path(address, unreadable), create=create)
    if is_a_server(address):
        raise Refusal(
            "run-on-server", "This works on the database itself, which a terminal cannot reach.", Facts("run-on-server")
        )
    if "%00" in address:
        raise unreadable
    if address.startswith("sqlite"):
        path, read_only = sqlite_url(address)
        return SQLite(path, create=create, read_only=read_only)
    try:
        url, shown = server_url(address)
    except (ArgumentError, ValueError):
        raise unreadable from None
    from ledger.store.postgres import PostgreSQL

    return PostgreSQL(url, shown)


def file_path(typed: str, otherwise: Refusal) -> Path:
    """Messages repeat a path, so a mistyped URL with its password must not pass for one."""
    if not typed or re.search(r"://|:.*@|password\s*=", typed):
        raise otherwise
    try:
        return Path(typed).expanduser()
    except RuntimeError:
        raise otherwise from None


class CommitUnknown(Refusal):
    """The commit may or may not have reached the disk."""


class Database:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.engine = backend.engine()
        self._connection: Connection | None = None
        self._in_transaction = False

    @property
    def connection(self) -> Connection:
        if self._connection is None:
            # A new connection would have neither the snapshot nor the lock, and would commit each statement.
            if self._in_transaction:
                raise Refusal("database-unreachable", f"The connection to {self.backend.address} was lost. Try again.")
            self._connection = self.engine.connect()
        return self._connection

    def close(self) -> None:
        self._disconnect()
        self.backend.close()

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            with suppress(DBAPIError):
                self.backend.disconnect(connection)

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            self._disconnect()
            raise self.backend.refusal(error.orig or error) or error from None

    @contextmanager
    def reading(self) -> Iterator[None]:
        """One snapshot. Inside another transaction, it is that transaction."""
        if self._in_transaction:
            yield
            return
        with self.explained(), self._transaction(self.backend.begin_reading):
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Holds the write lock, and rolls back unless the block ends well."""
        with self.explained():
            self.connection  # noqa: B018 (a missing database must be refused before its lock files are made)
            with self.backend.turn(), self._transaction(self.backend.begin_writing, commits=True):
                yield

    @contextmanager
    def writing_at_length(self, *, awaited: bool = False) -> Iterator[None]:
        """For work that may think for longer than a terminal is allowed to. If it is `awaited`, writers wait it out."""
        with self.writing():
            self.backend.take_time(self.connection)
            if awaited:
                self.backend.ask_for_patience(self.connection)
            yield

    @contextmanager
    def _transaction(self, begin: str, *, commits: bool = False) -> Iterator[None]:
        try:
            self._begin(begin)
            self._in_transaction = True
            yield
            if commits:
                self._commit()
        except BaseException:
            self._end("ROLLBACK")
            raise
        else:
            if not commits:
                self._end(self.backend.end_reading)
        finally:
            self._in_transaction = False

    def _begin(self, begin: str) -> None:
        if self.backend.is_stale():
            self._disconnect()
        self.backend.check_it_is_in_place()
        fresh = self._connection is None
        try:
            self.backend.begin(self.connection, begin)
        except DBAPIError as error:
            if fresh or not error.connection_invalidated:
                raise
            # The server went away while this terminal was idle, and may be back.
            telemetry.warn("reconnecting", database=self.backend.address, cause="dropped")
            self._disconnect()
            self.backend.begin(self.connection, begin)

    def _commit(self) -> None:
        try:
            self.backend.commit(self.connection)
        except DBAPIError as error:
            if not error.connection_invalidated:
                raise
            telemetry.warn("commit-unknown", database=self.backend.address)
            raise CommitUnknown(
                "outcome-unknown",
                f"The connection to {self.backend.address} was lost during the commit, so this may be recorded.",
                Facts("repeat-later"),
            ) from None
        try:
            self.backend.check_it_is_in_place()
        except Refusal as refusal:
            said = f"{refusal.message} That happened during the commit, so this is only in the file that was there."
            raise CommitUnknown("outcome-unknown", said) from None

    def _end(self, statement: str) -> None:
        if self._connection and not self._connection.invalidated:
            # SQLite has already rolled back after some errors.
            with suppress(DBAPIError):
                self._connection.exec_driver_sql(statement)
        if self._connection and self._connection.invalidated:
            self._disconnect()

    def revision(self) -> str | None:
        """The schema's revision, or None where the database is empty."""
        try:
            with self.reading():
                return self.connection.scalar(select(schema.alembic_version)) or ""
        except Refusal as refusal:
            if refusal.code != "not-pitbook":
                raise
            with self.reading():
                tables = inspect(self.connection).get_table_names()
                # Another terminal may have made the schema in between.
                if schema.alembic_version.name in tables:
                    return self.connection.scalar(select(schema.alembic_version)) or ""
            if tables:
                raise
            return None

    def known_revision(self) -> str:
        """This release's, or an earlier one's."""
        revision = self.revision()
        if revision is None:
            raise self.backend.no_database()
        if revision not in schema.REVISIONS:
            raise self.unknown(revision)
        return revision

    def check_revision(self) -> str:
        if (revision := self.known_revision()) != schema.REVISIONS[-1]:
            raise self.outdated()
        return revision

    def outdated(self) -> Refusal:
        return Refusal("upgrade-needed", f"{self.backend.address} is from an earlier release.", Facts("upgrade"))

    def unknown(self, revision: str) -> Refusal:
        with self.reading():
            if not inspect(self.connection).has_table(schema.entries.name):
                return self.backend.not_pitbook()
        return Refusal(
            "newer-database",
            f"{self.backend.address} has schema {revision[:40]}, from a newer Pitbook than this one. "
            "Install that release.",
        )
