"""Makes the writers of one SQLite file take turns.

SQLite's own lock lets a busy writer starve the others, and before 3.51.3 a write and a checkpoint at the same
instant can corrupt a WAL database. Commits, and the checkpoints that they start, all happen inside this lock.
"""

import fcntl
import os
import time
from contextlib import suppress
from pathlib import Path

from ledger.store.backend import LONGEST_WAIT

_POLL = 0.0005


class WriteLock:
    """Two locks. A writer holds the gate while it waits, so one that has just finished cannot get in ahead."""

    def __init__(self, database: Path, patience: float) -> None:
        self.patience = patience
        self.gate, self.turn, self.long = (
            _open(f"{database}-{name}", database.stat()) for name in ("gate", "turn", "long")
        )

    def __enter__(self) -> None:
        deadline, at_the_latest = time.monotonic() + self.patience, time.monotonic() + LONGEST_WAIT
        try:
            # A terminal that froze at the gate must not shut everyone out: fairness gives way first.
            _take(self.gate, time.monotonic() + self.patience / 10)
            while not _take(self.turn, min(deadline, time.monotonic() + self.patience / 10)):
                if self._is_a_long_write():
                    deadline = min(time.monotonic() + self.patience, at_the_latest)
                if time.monotonic() > deadline:
                    raise TimeoutError
        finally:
            fcntl.flock(self.gate, fcntl.LOCK_UN)

    def __exit__(self, *exception: object) -> None:
        fcntl.flock(self.long, fcntl.LOCK_UN)
        fcntl.flock(self.turn, fcntl.LOCK_UN)

    def ask_for_patience(self) -> None:
        """Until this turn ends."""
        _take(self.long, time.monotonic() + 1)

    def _is_a_long_write(self) -> bool:
        is_free = _take(self.long, time.monotonic() + 10 * _POLL)
        fcntl.flock(self.long, fcntl.LOCK_UN)
        return not is_free

    def close(self) -> None:
        os.close(self.gate)
        os.close(self.turn)
        os.close(self.long)


def _open(path: str, database: os.stat_result) -> int:
    """Whoever may write to the database must be able to open its locks, whoever made them and with whatever umask."""
    try:
        lock = os.open(path, os.O_RDONLY | os.O_CREAT | os.O_EXCL, database.st_mode & 0o666)
    except FileExistsError:
        return os.open(path, os.O_RDONLY)
    with suppress(OSError):
        os.fchmod(lock, database.st_mode & 0o666)
        os.fchown(lock, -1 if os.geteuid() else database.st_uid, database.st_gid)
    return lock


def _take(lock: int, deadline: float) -> bool:
    while True:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() > deadline:
                return False
            time.sleep(_POLL)
        else:
            return True
