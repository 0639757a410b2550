"""What each database can say about its own fitness to hold money."""

import os
import re
import shutil
import sqlite3
import stat
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct
from sqlalchemy import Connection

from engine.refusal import Facts, Remedy
from ledger.store import drives
from ledger.store.database import Database
from ledger.store.sqlite import SQLite

OLDEST_SQLITE = (3, 37)
OLDEST_POSTGRESQL = 13
LOW_ON_SPACE, OUT_OF_SPACE = 2**30, 50 * 2**20

Result = Literal["ok", "warning", "problem"]


class Check(Struct, frozen=True):
    name: str
    result: Result
    detail: str
    way_on: Facts | None = None


def check(name: str, found: str, *, problem: object = "", warning: object = "", remedy: Remedy | None = None) -> Check:
    """What was found, followed by the advice that applies, if any does."""
    result: Result = "problem" if problem else "warning" if warning else "ok"
    return Check(name, result, f"{found} {problem or warning or ''}".strip(), Facts(remedy) if remedy else None)


def checks(database: Database) -> Iterator[Check]:
    if isinstance(database.backend, SQLite):
        yield from _sqlite(database.connection)
        yield from _files(database.backend.path)
    else:
        yield from _postgresql(database.connection)


def damage(database: Database) -> list[str]:
    """What SQLite finds wrong with its pages and indexes. A server is left to its own checksums."""
    if not isinstance(database.backend, SQLite):
        return []
    return [said for said in database.connection.exec_driver_sql("PRAGMA integrity_check(3)").scalars() if said != "ok"]


def server_time(database: Database) -> datetime | None:
    return None if isinstance(database.backend, SQLite) else _one(database.connection, "SELECT clock_timestamp()")


def _one(connection: Connection, query: str) -> Any:
    return connection.exec_driver_sql(query).scalar()


def _sqlite(connection: Connection) -> Iterator[Check]:
    old = sqlite3.sqlite_version_info < OLDEST_SQLITE
    oldest = ".".join(map(str, OLDEST_SQLITE))
    yield check("database", f"SQLite {sqlite3.sqlite_version}.", problem=old and f"Pitbook needs {oldest} or later.")
    synced = _one(connection, "PRAGMA synchronous") >= 2
    yield check(
        "durability", "Every commit is synced to the disk." if synced else "", problem=not synced and "Syncing is off."
    )
    if (journal := _one(connection, "PRAGMA journal_mode")) == "wal":
        yield check("journal", "The journal mode is wal.")
    else:
        yield check("journal", f"The journal mode is {journal}.", warning="That suits a backup.", remedy="restore")


def _files(path: Path) -> Iterator[Check]:
    yield _drive(drives.file_system(path))
    free = shutil.disk_usage(path).free
    yield check(
        "space",
        f"{free // 2**20:,} MiB are free, and the database takes {path.stat().st_size / 2**20:,.1f}.",
        problem=free < OUT_OF_SPACE and "Make room now.",
        warning=free < LOW_ON_SPACE and "Make room soon.",
    )
    mode = stat.S_IMODE(path.stat().st_mode)
    files = [file for end in ("", "-wal", "-shm", "-gate", "-turn") if (file := Path(f"{path}{end}")).exists()]
    shut = [str(file) for file in (path.parent, *files) if not os.access(file, os.R_OK | os.W_OK)]
    yield check(
        "permissions",
        f"The file's mode is {mode:04o}.",
        problem=mode & 0o006 and "It holds PIN hashes, and is open to every user of this machine: chmod o-rw it.",
        warning=shut and f"This user may not write to {shut[0]}, and so may be unable to record.",
    )


def _drive(kind: str) -> Check:
    found = f"The file system is {kind or 'unknown'}."
    if drives.LOCAL.fullmatch(kind):
        return check("drive", found)
    if drives.NETWORK.fullmatch(kind) or drives.DOUBTFUL.fullmatch(kind):
        advice = "SQLite is not safe on a network, shared or FUSE drive. Use a local disk, or PostgreSQL."
        return check("drive", found, problem=advice)
    if kind in ("tmpfs", "ramfs"):
        return check("drive", found, warning="It is in memory, and a restart loses it.")
    return check("drive", found, warning="Make sure that it is a local disk: SQLite is not safe on a shared one.")


def _postgresql(connection: Connection) -> Iterator[Check]:
    def setting(name: str) -> str:
        return str(_one(connection, f"SHOW {name}"))

    old = int(setting("server_version_num")) // 10_000 < OLDEST_POSTGRESQL
    replica = _one(connection, "SELECT pg_is_in_recovery()")
    yield check(
        "database",
        f"PostgreSQL {setting('server_version').split()[0]}{', a read-only replica' if replica else ''}.",
        problem=old and f"Pitbook needs {OLDEST_POSTGRESQL} or later.",
    )
    unsafe = [f"{name} is off." for name in ("fsync", "full_page_writes") if setting(name) == "off"]
    yield check(
        "durability",
        " ".join(unsafe) or "Every commit is synced to the disk.",
        problem=unsafe and "A power cut can lose or damage the log. Switch it on in postgresql.conf.",
    )
    if replica:
        yield check("standbys", "Commits are made on the primary. Check that too.")
    else:
        yield _standbys(connection, setting("synchronous_standby_names").strip(), setting("synchronous_commit"))
    checksums = setting("data_checksums")
    yield check("checksums", f"Page checksums are {checksums}.", warning=checksums == "off" and "See pg_checksums.")
    size = _one(connection, "SELECT pg_database_size(current_database())")
    yield check("space", f"The database takes {size / 2**20:,.1f} MiB. Free space can be seen only on the server.")
    yield _rights(connection)


def _standbys(connection: Connection, wanted: str, commit: str) -> Check:
    if not wanted:
        return check("standbys", "Commits wait for no standby.")
    needed, names = _standby_list(wanted)
    # A role that may not read all statistics sees each standby's name, and NULL for its state.
    connected = connection.exec_driver_sql(
        "SELECT application_name FROM pg_stat_replication WHERE application_name <> 'pg_basebackup' "
        "AND coalesce(state = 'streaming' AND sync_state <> 'async', true)"
    ).scalars()
    ready = sum("*" in names or name.lower() in names for name in connected)
    found = f"synchronous_standby_names is '{wanted}': {needed} needed, {ready} connected."
    if commit == "local":
        return check("standbys", found, warning="This role's commits wait for none, as synchronous_commit is local.")
    advice = "Every commit will hang. Start the standby, or change the setting and reload the server."
    return check("standbys", found, problem=ready < needed and advice)


def _standby_list(wanted: str) -> tuple[int, set[str]]:
    """How many must answer, and their names. The setting is `a, b`, `2 (a, b)`, `FIRST 2 (a, b)` or `ANY 2 (a, b)`."""
    counted = re.fullmatch(r"(?:first|any)?\s*(\d+)\s*\((.*)\)", wanted.lower(), re.DOTALL)
    needed, listed = (int(counted[1]), counted[2]) if counted else (1, wanted.lower())
    names = re.findall(r'"((?:[^"]|"")*)"|([^\s,]+)', listed)
    return needed, {bare or quoted.replace('""', '"') for quoted, bare in names}


def _rights(connection: Connection) -> Check:
    role, owns, changes, appends, sees_pins = connection.exec_driver_sql(
        "SELECT current_user, pg_has_role(relowner, 'MEMBER'), has_table_privilege(oid, 'UPDATE, DELETE, TRUNCATE, "
        "TRIGGER'), has_table_privilege(oid, 'INSERT'), has_column_privilege('pins', 'hash', 'SELECT') "
        "FROM pg_class WHERE oid = 'entries'::regclass"
    ).one()
    may = "read and append to" if appends else "only read"
    return check(
        "permissions",
        f"The role {role} may {'do anything to' if owns else may} the log, and {'sees' if sees_pins else 'cannot see'} "
        "PIN hashes.",
        warning=(owns or changes) and "That is more than a terminal or an auditor needs: see ops/postgres/roles.sql.",
    )
