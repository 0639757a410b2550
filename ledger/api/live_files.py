"""The files of the SQLite databases that this process uses, which nothing but SQLite may open.

A process's locks on a file are all dropped when it closes any descriptor of that file. Two writers would then each
believe themselves alone, and one's entries would be lost.
"""

import os
from os import PathLike

from engine.refusal import Refusal, quoted

SIDE_FILES = ("-wal", "-shm", "-journal", "-gate", "-turn", "-long")

_databases: set[str] = set()


def note(database: str | PathLike[str]) -> None:
    _databases.add(os.path.realpath(database))


def check(path: str | PathLike[str], code: str, *, for_sqlite: bool = False) -> None:
    """Refuse one of those files under any name, without opening it. SQLite may open a database under its own."""
    try:
        real = os.path.realpath(path)
    except ValueError:
        return
    others = _databases - {real} if for_sqlite else _databases
    found = _identity(path)
    if _is_a_side_file(real) or (
        found and any(found == _identity(each + end) for each in others for end in ("", *SIDE_FILES))
    ):
        raise Refusal(
            code, f"{quoted(str(path), 200)} is a Pitbook database that is in use, or a part of one. Name another file."
        )


def _is_a_side_file(real: str) -> bool:
    """By its name, because it may not be there yet, and its database may be another process's."""
    return any(real.endswith(end) and os.path.isfile(real.removesuffix(end)) for end in SIDE_FILES)  # noqa: PTH113


def _identity(path: str | PathLike[str]) -> tuple[int, int] | None:
    try:
        found = os.stat(path)  # noqa: PTH116
    except OSError:
        return None
    return found.st_dev, found.st_ino
