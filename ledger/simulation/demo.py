"""The demo's shift, in a database of its own."""

import os
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from engine.refusal import Facts, Refusal
from ledger.reports.overview import GetOverview
from ledger.service.service import Service
from ledger.simulation.plan import Plan, Planted
from ledger.simulation.run import simulate

PLAN = Plan(
    tables=6,
    rounds=150,
    seed=3,
    roulette=1,
    riders=0.1,
    slips=0.01,
    faults=("chips-missing",),
    shortage=80_000,
    thief="eve",
    stint=50,
    checks=100,
)
ROUNDS = PLAN.tables * PLAN.rounds


def play(folder: Path, progress: Callable[[int], None]) -> tuple[Path, Planted]:
    database = folder / "demo.db"
    if os.path.lexists(database) and not _is_training(database):
        raise Refusal("already-exists", f"{database} is not the demo's own, so it is left alone.", Facts("name-folder"))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for suffix in ("", "-wal", "-shm"):
            Path(f"{database}{suffix}").unlink(missing_ok=True)
    except OSError as error:
        raise Refusal(
            "cannot-write", f"The demo cannot use {folder}: {error.strerror}.", Facts("name-folder")
        ) from None
    return database, simulate(str(database), PLAN, progress)[0]


def _is_training(database: Path) -> bool:
    """Or empty, as an interrupted demo may leave it."""
    try:
        with closing(Service(str(database))) as service:
            return service.query(GetOverview(), "demo").training
    except Refusal as refusal:
        return refusal.code == "no-database"
