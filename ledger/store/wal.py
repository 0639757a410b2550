"""Telling whose a -wal file is. SQLite plays one into whatever file has the right name, and so ruins any other.

Each commit therefore puts a random mark in the database's header, beside the mark that it replaces. A file's own -wal
begins at the file's mark, or has passed through it. The layouts are those of sqlite.org/fileformat.html.
"""

import os
import secrets
import sqlite3
import struct
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

_HEADER = struct.Struct(">8xI4x8s8x")
"""The size of a page, and the salt of the frames that count."""
_FRAME = struct.Struct(">I4x8s8x60xi4xi")
"""The page's number and the salt. In page 1, also user_version and application_id, which hold the marks."""
_FRAME_HEADER = 24


def mark(connection: sqlite3.Connection) -> None:
    """Inside a write transaction."""
    (former,) = connection.execute("PRAGMA user_version").fetchone()
    connection.execute(f"PRAGMA application_id={former}")
    connection.execute(f"PRAGMA user_version={1 + secrets.randbelow(2**31 - 1)}")


def is_of_another_file(database: Path) -> bool:
    wal = Path(f"{database}-wal")
    with suppress(OSError, struct.error):
        header, own = _header(wal), _mark_of(database)
        has_another = is_sure = False
        for marks in _frames(wal, *header):
            if own in marks:
                return False
            # Only a frame that another follows is sure to have been written whole.
            is_sure, has_another = has_another, has_another or bool(marks)
        # No lock is held, so a writer may have begun the -wal again meanwhile.
        return is_sure and _header(wal) == header
    return False


def _header(wal: Path) -> tuple[int, bytes]:
    with wal.open("rb") as file:
        return _HEADER.unpack(file.read(_HEADER.size))


def _frames(wal: Path, page_size: int, salt: bytes) -> Iterator[list[int]]:
    """The marks of each. Only page 1 has any."""
    with suppress(struct.error), wal.open("rb") as file:
        for start in count(_HEADER.size, _FRAME_HEADER + page_size):
            page, its_salt, *marks = _FRAME.unpack(os.pread(file.fileno(), _FRAME.size, start))
            if its_salt != salt:
                return
            yield marks if page == 1 else []


def _mark_of(database: Path) -> int | None:
    """In the file alone. SQLite reads it, because closing a descriptor of our own would drop this process's locks."""
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"{database.as_uri()}?mode=ro&immutable=1", uri=True)) as file,
    ):
        # In the middle of a checkpoint, the header counts pages that the file does not have yet.
        file.execute("PRAGMA writable_schema=ON")
        return int(file.execute("PRAGMA user_version").fetchone()[0])
    return None


def is_in_use_for(database: Path) -> bool:
    """Whether the file is a live one, in WAL mode. Without locks, SQLite opens no such file, and touches nothing."""
    try:
        with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro&nolock=1", uri=True)) as file:
            file.execute("PRAGMA user_version")
    except sqlite3.Error as error:
        return error.sqlite_errorname == "SQLITE_CANTOPEN"
    return False
