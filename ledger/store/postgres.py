"""A server, for a casino with many terminals."""

import logging
import time
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, Table, create_engine, event
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.exc import ArgumentError, DBAPIError

from engine.refusal import Facts, Refusal
from ledger.store.address import is_on_this_machine
from ledger.store.backend import LONGEST_WAIT, Backend

WRITE_LOCK = 0x706974626F6F6B  # "pitbook"
BE_PATIENT = WRITE_LOCK + 1
PATIENCE = 15
FROZEN_AFTER = 5
UPKEEP_FROZEN_AFTER = 60
# The server's side of what the client asks for in `engine`. Left alone, it waits two hours on a machine that is gone.
KEEPALIVES = {
    "tcp_keepalives_idle": 10,
    "tcp_keepalives_interval": 5,
    "tcp_keepalives_count": 3,
    "tcp_user_timeout": 30_000,
}

_IS_A_LONG_WRITE = (
    "SELECT count(*) FROM pg_locks JOIN pg_database ON pg_database.oid = database WHERE datname = current_database() "
    f"AND locktype = 'advisory' AND (classid::bigint << 32 | objid::bigint) = {BE_PATIENT}"
)
_SECRET = ("password", "sslpassword")
# What psycopg raises by itself, with no word from the server.
_WITHOUT_A_STATE = {"DataError": "22021", "ProgrammingError": "option"}

# pg_trigger.tgtype is a set of bits: row 1, before 2, insert 4, delete 8, update 16, truncate 32.
_REFUSES = "BEGIN RAISE EXCEPTION 'the log is append-only'; END"
GUARDS = {
    "entries_no_update": (18, _REFUSES),
    "entries_no_delete": (10, _REFUSES),
    "entries_no_truncate": (34, _REFUSES),
    "entries_next_only": (
        7,
        "BEGIN IF NEW.position <> coalesce((SELECT max(position) FROM entries), 0) + 1 "
        "THEN RAISE EXCEPTION 'the log is append-only'; END IF; RETURN NEW; END",
    ),
}


class PostgreSQL(Backend):
    begin_reading = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
    # After a ROLLBACK, psycopg throws away every statement that it has prepared.
    end_reading = "COMMIT"

    def __init__(self, url: URL, address: str) -> None:
        self.url = url.set(drivername="postgresql+psycopg")
        self.secrets = [str(secret) for secret in (url.password, *(url.query.get(key) for key in _SECRET)) if secret]
        self.address = self.identity = address
        # Left alone, libpq trusts any certificate, and falls back to plain text.
        self._must_verify = "sslmode" not in url.query and not is_on_this_machine(url)
        # Sequences commit out of order and leave gaps, so writers queue on one lock. The server ends a terminal that
        # freezes while it holds it. READ COMMITTED lets the statements after the lock see the writer before.
        self.begin_writing = (
            f"BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '{PATIENCE}s'; "
            f"SET LOCAL idle_in_transaction_session_timeout = '{FROZEN_AFTER}s'; "
            "SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'; "
            # This fails on a standby, whose lock holds nobody back and whose log may lack a commit that was made.
            "SELECT pg_current_xact_id() WHERE pg_is_in_recovery(); "
            f"SELECT pg_advisory_xact_lock({WRITE_LOCK})"
        )

    def engine(self) -> Engine:
        usual = {
            "application_name": "pitbook",
            "connect_timeout": "10",
            "keepalives_idle": "10",
            "keepalives_interval": "5",
            "keepalives_count": "3",
            "tcp_user_timeout": "30000",
        }
        if self._must_verify:
            usual["sslmode"] = "verify-full"
        try:
            engine = create_engine(
                self.url,
                poolclass=NullPool,
                isolation_level="AUTOCOMMIT",
                use_native_hstore=False,
                hide_parameters=True,
                connect_args={key: value for key, value in usual.items() if key not in self.url.query}
                | {"client_encoding": "utf8"},
            )
        except ImportError:
            raise Refusal(
                "driver-missing",
                "PostgreSQL needs the `postgres` extra. In Pitbook's source folder: pip install '.[postgres]'",
            ) from None
        except ArgumentError:
            raise Refusal("usage", f"The hosts or ports in the URL of {self.address} cannot be read.") from None
        # With no handler, psycopg's remarks on a broken connection would be printed beside the refusal.
        logging.getLogger("psycopg").handlers = [logging.NullHandler()]
        # As `for_many_rows`, for the plain INSERT of a restore.
        engine.dialect.use_insertmanyvalues_wo_returning = True
        event.listen(engine, "connect", _set_keepalives)
        event.listen(engine, "do_execute", _prepare_many_rows)
        return engine

    @staticmethod
    def insert(table: Table) -> Any:
        return insert(table)

    @staticmethod
    def for_many_rows(insert: Any) -> Any:
        """With RETURNING, SQLAlchemy sends the rows as one statement.

        Without, psycopg sends a pipeline, in which the server never counts a terminal as idle: one that froze there
        would hold the lock for good.
        """
        return insert.returning(insert.table.c[0])

    def prepare(self, connection: Connection) -> None:
        encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        if encoding != "UTF8":
            raise Refusal(
                "bad-setting", f"{self.address} is encoded in {encoding}. Create the database with ENCODING 'UTF8'."
            )

    def take_time(self, connection: Connection) -> None:
        connection.exec_driver_sql(f"SET LOCAL idle_in_transaction_session_timeout = '{UPKEEP_FROZEN_AFTER}s'")

    def ask_for_patience(self, connection: Connection) -> None:
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({BE_PATIENT})")

    def begin(self, connection: Connection, statement: str) -> None:
        deadline, is_patient = time.monotonic() + LONGEST_WAIT, True
        while True:
            try:
                connection.exec_driver_sql(statement)
                return
            except DBAPIError as error:
                if getattr(error.orig, "sqlstate", None) != "55P03" or not is_patient or time.monotonic() > deadline:
                    raise
                connection.exec_driver_sql("ROLLBACK")
                if not connection.exec_driver_sql(_IS_A_LONG_WRITE).scalar():
                    # The long write may have ended in this very instant, so there is one last short try.
                    statement, is_patient = statement.replace(f"'{PATIENCE}s'", "'1s'", 1), False

    def broken_guards(self, connection: Connection) -> list[str]:
        found = connection.exec_driver_sql(
            "SELECT tgname, tgtype, prosrc FROM pg_trigger JOIN pg_proc ON pg_proc.oid = tgfoid "
            "WHERE tgrelid = 'entries'::regclass AND tgenabled = 'A' AND tgqual IS NULL AND tgattr = ''::int2vector"
        ).all()
        return [name for name, guard in GUARDS.items() if (name, *guard) not in found]

    def refusal(self, error: BaseException) -> Refusal | None:
        state = getattr(error, "sqlstate", None) or _WITHOUT_A_STATE.get(type(error).__name__, "08")
        first, *more = str(error).split("\n")
        # Of several hosts, the first line tells only of the last that was tried.
        attempts = [line.removeprefix("- ") for line in more if line.startswith("- host: ")]
        said = " ".join(("; ".join(attempts) or first).split())
        for secret in self.secrets:
            said = said.replace(secret, "***")
        if state == "option":
            return Refusal("usage", f"The URL of {self.address} has an option that PostgreSQL does not take.")
        if state == "22021":
            return Refusal("bad-text", f"{self.address} cannot hold this text ({said}).")
        if state in ("42P01", "42703"):
            return self.not_pitbook()
        if state in ("55P03", "57014", "40001", "40P01"):
            return Refusal("database-busy", f"{self.address} is too busy ({said}). Try again.")
        if state == "25006" and "pg_current_xact_id" in said:
            return Refusal(
                "database-read-only",
                f"{self.address} leads to a standby, which cannot record. Name the primary, or add "
                "target_session_attrs=read-write to a URL with several hosts.",
            )
        if state in ("42501", "25006", "3F000"):
            return Refusal(
                "database-read-only", f"{self.address} does not allow this ({said}). Connect as a role that may."
            )
        if state == "0A000" and (dependent := _dependent(error)):
            return Refusal(
                "bad-setting",
                f"{self.address} has something of your own that is in the way ({dependent}). "
                "Drop it, try again, and then create it anew.",
            )
        if state in ("53100", "58030"):
            return Refusal(
                "disk-full", f"The disk under {self.address} is full or failing ({said}). Make room, and try again."
            )
        if state[:2] in ("XX", "23", "P0", "58"):
            return Refusal("database-damaged", f"{self.address} is damaged ({said}).", Facts("verify"))
        if state[:2] == "08" and self._must_verify and ("SSL" in said or "certificate" in said):
            return Refusal(
                "database-unreachable",
                f"{self.address} is on another machine, and did not prove by TLS that it is that machine ({said}). "
                "Name its authority with ?sslrootcert=FILE. Only on a network that nobody else can reach, "
                "?sslmode=disable does without.",
            )
        if state[:2] in ("08", "25", "28", "3D", "53", "57"):
            return Refusal(
                "database-unreachable", f"{self.address} cannot be reached ({said}). Check the server, and try again."
            )
        return None


def _set_keepalives(connection: Any, record: object) -> None:
    connection.execute("; ".join(f"SET {name} = {value}" for name, value in KEEPALIVES.items()))


def _prepare_many_rows(cursor: Any, statement: str, parameters: object, context: Any) -> bool:
    """The server counts a client as idle only until the first message of a statement has arrived.

    Once the statement is prepared, that message is the one with the rows, so a client that stops in it is ended too.
    """
    if not context.executemany:
        return False
    cursor.execute(statement, parameters, prepare=True)
    return True


def _dependent(error: Any) -> str | None:
    """The view, trigger or policy that keeps a migration from altering a column."""
    detail: str | None = error.diag.message_detail
    return detail
