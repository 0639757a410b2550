"""Makes the writers of one SQLite file take turns.

SQLite's own lock lets a busy writer starve the others, and before 3.51.3 a write and a checkpoint at the same
instant can corrupt a WAL database. Commits, and the checkpoints that they start, all happen inside this lock.
"""

import fcntl
import os
import time
from pathlib import Path

_POLL = 0.0005


class Turnstile:
    """Two locks. A writer holds the gate while it waits, so one that has just finished cannot get in ahead."""

    def __init__(self, database: Path, patience: float) -> None:
        self.patience = patience
        # Whoever may write to the database must be able to open its locks.
        mode = database.stat().st_mode & 0o666
        self.gate, self.turn = (
            os.open(f"{database}-{name}", os.O_RDONLY | os.O_CREAT, mode) for name in ("gate", "turn")
        )

    def __enter__(self) -> None:
        deadline = time.monotonic() + self.patience
        try:
            # A terminal that froze at the gate must not shut everyone out: fairness gives way first.
            _take(self.gate, time.monotonic() + self.patience / 10)
            if not _take(self.turn, deadline):
                raise TimeoutError
        finally:
            fcntl.flock(self.gate, fcntl.LOCK_UN)

    def __exit__(self, *exception: object) -> None:
        fcntl.flock(self.turn, fcntl.LOCK_UN)

    def close(self) -> None:
        os.close(self.gate)
        os.close(self.turn)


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
