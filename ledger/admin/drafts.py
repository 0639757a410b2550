"""A file that gets its name only once it is whole, and never takes another's."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.refusal import Refusal
from ledger.api import live_files, private_files


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """A name in a private folder on the same disk. Whatever is made there is gone afterwards."""
    try:
        with TemporaryDirectory(prefix=".pitbook-draft-", dir=folder, ignore_cleanup_errors=True) as private:
            yield Path(private) / "draft.db"
    except OSError as error:
        raise cannot_write(folder, error) from None


def cannot_write(place: Path, error: OSError) -> Refusal:
    code = "disk-full" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "cannot-write"
    return Refusal(code, f"Cannot write in {place}: {(error.strerror or str(error)).lower()}. Name another place.")


def check_free(path: Path) -> None:
    if os.path.lexists(path):
        raise _taken(path)
    live_files.check(path, "cannot-write")
    for journal in (f"{path}-wal", f"{path}-journal"):
        # SQLite would play it into the new file.
        if os.path.lexists(journal):
            raise Refusal(
                "already-exists",
                f"{journal} is left from another database, and may hold its last entries. "
                "Keep it with that database, or name another file.",
            )


def publish(draft: Path, path: Path) -> None:
    check_free(path)
    try:
        private_files.publish(draft, path, replace=False)
    except FileExistsError:
        raise _taken(path) from None


def _taken(path: Path) -> Refusal:
    return Refusal("already-exists", f"{path} is already there, and Pitbook will not write over it. Name a new file.")
