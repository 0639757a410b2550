"""A server, for a casino with many terminals."""

from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, Table, create_engine
from sqlalchemy.dialects.postgresql import insert

from engine.refusal import Refusal
from ledger.store.backend import Backend

WRITE_LOCK = 0x706974626F6F6B  # "pitbook"
PATIENCE = 15
FROZEN_AFTER = 5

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
    # Sequences commit out of order and leave gaps, so writers queue on one lock. The server ends a terminal that
    # freezes while it holds it. READ COMMITTED lets the statements after the lock see the writer before.
    begin_writing = (
        f"BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '{PATIENCE}s'; "
        f"SET LOCAL idle_in_transaction_session_timeout = '{FROZEN_AFTER}s'; "
        "SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'; "
        f"SELECT pg_advisory_xact_lock({WRITE_LOCK})"
    )

    def __init__(self, url: URL) -> None:
        self.url = url.set(drivername="postgresql+psycopg")
        self.secrets = [str(secret) for secret in (url.password, *(url.query.get(key) for key in _SECRET)) if secret]
        self.address = URL.create("postgresql", url.username, None, url.host, url.port, url.database).render_as_string()
        self.identity = self.address

    def engine(self) -> Engine:
        patient = {
            "connect_timeout": "10",
            "keepalives_idle": "10",
            "keepalives_interval": "5",
            "keepalives_count": "3",
            "tcp_user_timeout": "30000",
        }
        try:
            return create_engine(
                self.url,
                poolclass=NullPool,
                isolation_level="AUTOCOMMIT",
                use_native_hstore=False,
                connect_args={key: value for key, value in patient.items() if key not in self.url.query}
                | {"client_encoding": "utf8"},
            )
        except ImportError:
            raise Refusal(
                "driver-missing",
                "PostgreSQL needs the `postgres` extra. In Pitbook's source folder: pip install '.[postgres]'",
            ) from None

    @staticmethod
    def insert(table: Table) -> Any:
        return insert(table)

    def broken_guards(self, connection: Connection) -> list[str]:
        found = connection.exec_driver_sql(
            "SELECT tgname, tgtype, prosrc FROM pg_trigger JOIN pg_proc ON pg_proc.oid = tgfoid "
            "WHERE tgrelid = 'entries'::regclass AND tgenabled = 'A' AND tgqual IS NULL AND tgattr = ''::int2vector"
        ).all()
        return [name for name, guard in GUARDS.items() if (name, *guard) not in found]

    def refusal(self, error: BaseException) -> Refusal | None:
        state, said = getattr(error, "sqlstate", None) or "08", " ".join(str(error).split("\n")[0].split())
        for secret in self.secrets:
            said = said.replace(secret, "***")
        if state in ("42P01", "42703"):
            return self.not_pitbook()
        if state in ("55P03", "57014", "40001", "40P01"):
            return Refusal("database-busy", f"{self.address} is too busy ({said}). Try again.")
        if state in ("42501", "25006"):
            return Refusal(
                "database-read-only", f"{self.address} does not allow this ({said}). Connect as a role that may."
            )
        if state in ("53100", "58030"):
            return Refusal(
                "disk-full", f"The disk under {self.address} is full or failing ({said}). Make room, and try again."
            )
        if state[:2] in ("XX", "23", "P0"):
            return Refusal("database-damaged", f"{self.address} is damaged ({said}). Run `pitbook audit verify`.")
        if state[:2] in ("08", "25", "28", "3D", "53", "57"):
            return Refusal(
                "database-unreachable", f"{self.address} cannot be reached ({said}). Check the server, and try again."
            )
        return None


_SECRET = ("password", "sslpassword")
