"""An honest month of 20 tables, signed off day by day: its concerns, and what `report people` then costs."""

import tracemalloc
from collections.abc import Callable
from datetime import date
from pathlib import Path

from ledger.reports.people import ReportPeople
from ledger.reports.variances import ReportVariances
from ledger.simulation.plan import Plan
from ledger.simulation.run import opened
from ops.bench.rig import audit, by_turns, without_syncing
from ops.figures import Figures, at_most
from ops.studies.suspects import FIRST_SEED


def _megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def measure(folder: Path, rounds: int = 100, seed: int = FIRST_SEED) -> Figures:
    plan = Plan(tables=20, rounds=rounds, shifts=90, seed=seed, slips=0.01, checks=20, day=date(2026, 6, 1))
    with opened(str(folder / "month.db"), plan) as floor:
        without_syncing(floor.crew)
        doubted, ask = [audit(floor.crew, shift) for shift in floor.shifts()], floor.crew.service.query
        named = sum(person.flagged for person in ask(ReportPeople(), "bench").figures.people)
        seconds = by_turns(
            3, people=lambda: ask(ReportPeople(), "bench"), variances=lambda: ask(ReportVariances(days=30), "bench")
        )
        return {
            f"shifts with a concern, % of {len(doubted)}": at_most(10, 100 * sum(doubted) / len(doubted)),
            "people named at the end": named,
            "report people on 30 days, seconds": seconds["people"],
            "the same, x report variances": at_most(2, seconds["people"] / seconds["variances"]),
            "its peak MB on 3 days": _megabytes(lambda: ask(ReportPeople(days=3), "bench")),
            "its peak MB on 30 days": _megabytes(lambda: ask(ReportPeople(), "bench")),
            "that of report variances": _megabytes(lambda: ask(ReportVariances(days=30), "bench")),
        }
