"""A connection with transactions, whose failures are refusals."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection, inspect, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError

from engine.refusal import Refusal
from ledger.store import schema
from ledger.store.backend import Backend
from ledger.store.sqlite import SQLite


def backend_for(address: str, *, create: bool = False) -> Backend:
    """A file's path, or a SQLAlchemy URL."""
    unreadable = Refusal(
        "usage",
        "--db takes a file's path, sqlite:///PATH, or postgresql://USER@HOST/DATABASE. "
        "In a password, write @ as %40 and / as %2F.",
    )
    if "://" not in address:
        if not address or "\0" in address or "password=" in address:
            raise unreadable
        return SQLite(Path(address).expanduser(), create=create)
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        raise unreadable from None
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return SQLite(Path(str(url.database)), create=create)
    if url.get_backend_name() not in ("postgresql", "postgres") or "@" in f"{url.host}{url.database}":
        raise unreadable
    from ledger.store.postgres import PostgreSQL

    return PostgreSQL(url)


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
            self._connection = self.engine.connect()
        return self._connection

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            with suppress(DBAPIError):
                connection.close()
        self.backend.close()

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            self.close()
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
        try:
            with self.explained():
                self.connection  # noqa: B018 (a missing database must be refused before its lock files are made)
                with self.backend.turn(), self._transaction(self.backend.begin_writing, commits=True):
                    yield
        except OSError as error:
            raise self.backend.refusal(error) or error from None

    @contextmanager
    def _transaction(self, begin: str, *, commits: bool = False) -> Iterator[None]:
        self._begin(begin)
        self._in_transaction = True
        try:
            yield
            if commits:
                self._commit()
        except BaseException:
            self._roll_back()
            raise
        else:
            if not commits:
                self._roll_back()
        finally:
            self._in_transaction = False

    def _begin(self, begin: str) -> None:
        fresh = self._connection is None
        try:
            self.connection.exec_driver_sql(begin)
        except DBAPIError as error:
            if fresh or not error.connection_invalidated:
                raise
            # The server went away while this terminal was idle, and may be back.
            self.close()
            self.connection.exec_driver_sql(begin)

    def _commit(self) -> None:
        try:
            self.connection.exec_driver_sql("COMMIT")
        except DBAPIError as error:
            if not error.connection_invalidated:
                raise
            raise CommitUnknown(
                "outcome-unknown",
                f"The connection to {self.backend.address} was lost during the commit, so this may be recorded. "
                "When the server is back, repeat the command with the same --id, or look at `pitbook log`.",
            ) from None

    def _roll_back(self) -> None:
        if self._connection and self._connection.invalidated:
            self.close()
        elif self._connection:
            # SQLite has already rolled back after some errors.
            with suppress(DBAPIError):
                self._connection.exec_driver_sql("ROLLBACK")
            if self._connection.invalidated:
                self.close()

    def revision(self) -> str | None:
        """The schema's revision, or None where the database is empty."""
        try:
            with self.reading():
                return self.connection.scalar(select(schema.alembic_version)) or ""
        except Refusal as refusal:
            if refusal.code != "not-pitbook":
                raise
            with self.reading():
                if inspect(self.connection).get_table_names():
                    raise
            return None

    def check_revision(self) -> None:
        revision, address = self.revision(), self.backend.address
        if revision is None:
            raise self.backend.no_database()
        if revision in schema.REVISIONS[:-1]:
            raise Refusal(
                "upgrade-needed", f"{address} is from an earlier release. Back it up, then `pitbook db upgrade`."
            )
        if revision not in schema.REVISIONS:
            raise self.unknown(revision)

    def unknown(self, revision: str) -> Refusal:
        with self.reading():
            if not inspect(self.connection).has_table(schema.entries.name):
                return self.backend.not_pitbook()
        return Refusal(
            "newer-database",
            f"{self.backend.address} has schema {revision[:40]}, from a newer Pitbook than this one. Install that release.",
        )
