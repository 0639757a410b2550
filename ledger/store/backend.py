"""What differs between the databases. Nothing outside this package knows which one it has."""

import re
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext
from typing import Any, ClassVar

from sqlalchemy import Connection, Engine, Table

from engine.refusal import Facts, Refusal

LONGEST_WAIT = 600
"""Seconds."""


class Backend(ABC):
    begin_reading: ClassVar[str]
    """Opens a transaction that sees one snapshot."""
    end_reading: ClassVar[str]
    begin_writing: str
    """Opens a transaction that holds the one write lock."""

    address: str
    """Where the database is, with no password in it."""
    identity: str
    """The same however the address was spelled."""

    @abstractmethod
    def engine(self) -> Engine:
        """In autocommit mode: the store says BEGIN and COMMIT itself."""

    @staticmethod
    @abstractmethod
    def insert(table: Table) -> Any:
        """The dialect's INSERT, which has ON CONFLICT."""

    @staticmethod
    def for_many_rows(insert: Any) -> Any:
        return insert

    @abstractmethod
    def refusal(self, error: BaseException) -> Refusal | None:
        """What the driver's error means to a user. None where it is a bug."""

    @abstractmethod
    def broken_guards(self, connection: Connection) -> list[str]:
        """The guards on `entries` that are missing, altered or switched off."""

    def check_it_is_in_place(self) -> None:  # noqa: B027
        """Refuse where the address no longer leads to the database that was opened."""

    def is_stale(self) -> bool:
        """Whether the database may have changed in a way that only a new connection would see."""
        return False

    def disconnect(self, connection: Connection) -> None:
        connection.close()

    def commit(self, connection: Connection) -> None:
        connection.exec_driver_sql("COMMIT")

    def turn(self) -> AbstractContextManager[object]:
        """Held around each write transaction."""
        return nullcontext()

    def prepare(self, connection: Connection) -> None:  # noqa: B027
        """Set up a new database, before its schema is created."""

    def take_time(self, connection: Connection) -> None:  # noqa: B027
        """Keep this write transaction from being taken for a frozen terminal's."""

    def begin(self, connection: Connection, statement: str) -> None:
        connection.exec_driver_sql(statement)

    @abstractmethod
    def ask_for_patience(self, connection: Connection) -> None:
        """Have other writers wait for this write transaction, up to `LONGEST_WAIT`."""

    def scrub(self, connection: Connection) -> None:  # noqa: B027
        """Leave no trace of erased rows in the database's files, as far as it can."""

    def read_damaged_text(self, connection: Connection) -> None:  # noqa: B027
        """From here on, let text that is not UTF-8 through, so that the audit can say where it is."""

    def close(self) -> None:  # noqa: B027
        """Let go of whatever is held beside the connection."""

    def not_pitbook(self) -> Refusal:
        return Refusal("not-pitbook", f"{self.address} is not a Pitbook database.", Facts("name-database"))

    def no_database(self) -> Refusal:
        if re.fullmatch(r"[\w.-]+:[0-9]+", self.address):
            return Refusal("no-database", f"There is no file {self.address}. For a server, put https:// before it.")
        return Refusal("no-database", f"There is no casino at {self.address}.", Facts("name-or-found"))
