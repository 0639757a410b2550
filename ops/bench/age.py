"""What an audit costs at ten times the size, and what a month costs beside a day."""

from collections.abc import Callable
from contextlib import closing
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from typing import Any

from engine.commands.patrons import SetCredit
from engine.streams.day import day_of
from ledger.admin.rebuild import rebuild
from ledger.api import queries as q
from ledger.reports.balance import ReportBalance
from ledger.reports.day import ReportDay
from ledger.reports.event_list import ListEvents
from ledger.reports.hold import ReportHold
from ledger.reports.journal import SummariseJournal
from ledger.reports.replay import ReplayRound
from ledger.reports.shift import ReportShift
from ledger.reports.tables import ShowTable
from ledger.service.service import Service
from ledger.simulation.plan import Plan
from ledger.simulation.run import opened, simulate
from ops.bench.rig import audit, by_turns, casino, key_in_bulk, without_syncing
from ops.figures import Figures, Held, at_most

LAST_DAY, DAYS, TABLES, ROUNDS = date(2026, 6, 30), 3, 5, 10
PATRONS, VISITS = 200, 6


def _ask(service: Service, question: Any) -> Callable[[], object]:
    if isinstance(question, q.Subscription):
        return lambda: list(service.subscribe(question, "bench"))
    return partial(service.query, question, "bench")


def _aged(database: Path, days: int) -> Service:
    """Each day but the last is signed off."""
    plan = Plan(tables=TABLES, rounds=ROUNDS, shifts=3 * days, day=LAST_DAY - timedelta(days=days - 1))
    with opened(str(database), plan) as floor:
        without_syncing(floor.crew)
        for shift in floor.shifts():
            if day_of(shift) < LAST_DAY:
                audit(floor.crew, shift)
    return Service(str(database), open_to_readers=True)


def _questions(service: Service, days: int) -> dict[str, Callable[[], object]]:
    with service.snapshot() as pit:
        sealed, midway = pit.shift(f"{LAST_DAY}/day").opened - 1, pit.position // 2
    round = 3 * days * ROUNDS // 2
    questions = {
        "audit verify --since": q.Verify(after=sealed),
        "audit verify --shift": q.Verify(shift=f"{LAST_DAY}/swing"),
        "replay": ReplayRound("BJ1", round),
        "table show --at": ShowTable("BJ1", str(midway)),
        "log --table --round": ListEvents(q.EventFilter(table="BJ1", round=round)),
    }
    return {name: _ask(service, question) for name, question in questions.items()}


def _history(folder: Path) -> Figures:
    """In this process, so that start-up time cannot hide a difference."""
    figures: dict[str, float | Held] = {}
    with closing(_aged(folder / "young.db", DAYS)) as young, closing(_aged(folder / "old.db", 10 * DAYS)) as old:
        of_the_old = _questions(old, 10 * DAYS)
        for name, question in _questions(young, DAYS).items():
            took = by_turns(7, young=question, old=of_the_old[name])
            figures[f"{name} at ten times the days, x"] = at_most(1.3, took["old"] / took["young"])
        last = ReportShift(f"{LAST_DAY}/swing")
        took = by_turns(7, young=_ask(young, last), old=_ask(old, last))
        figures["a shift's report with 30 days to look back on, x with 3"] = took["old"] / took["young"]
        month = f"{LAST_DAY:%Y-%m}"
        reports = {
            "day": ReportDay(month),
            "hold": ReportHold(month),
            "balance": ReportBalance(month),
            "journal --summary": SummariseJournal(month),
        }
        with closing(_full_day(folder / "day.db")) as full:
            monthly = {name: _ask(old, query) for name, query in reports.items()}
            took = by_turns(3, a_day=_ask(full, ReportDay(str(LAST_DAY))), **monthly)
    return figures | {f"a month's report {name}, x a day's": at_most(3, took[name] / took["a_day"]) for name in reports}


def _full_day(database: Path) -> Service:
    """A day's report replays its hands, so it is timed on a real day's. A month's reads none."""
    simulate(str(database), Plan(tables=TABLES, rounds=300, shifts=3, day=LAST_DAY))
    return Service(str(database), open_to_readers=True)


def _returning(database: Path, patrons: int) -> None:
    with casino(database, 2, durable=False) as crew:
        ids = [crew.register(0) for _ in range(patrons)]
        key_in_bulk(crew, (SetCredit(id, 100 * visit) for visit in range(1, VISITS + 1) for id in ids), "mia")


def _ten_times(work: Callable[[], object]) -> Callable[[], object]:
    """So that both sides last as long. A virtual machine runs a short burst faster than a long one."""
    return lambda: [work() for _ in range(10)]


def _patrons(folder: Path) -> Figures:
    few, many = folder / "few.db", folder / "many.db"
    _returning(few, PATRONS)
    _returning(many, 10 * PATRONS)
    with (
        closing(Service(str(few), open_to_readers=True)) as small,
        closing(Service(str(many), open_to_readers=True)) as large,
    ):
        verified = by_turns(3, few=_ten_times(_ask(small, q.Verify())), many=_ask(large, q.Verify()))
    rebuilt = by_turns(3, few=_ten_times(partial(rebuild, str(few))), many=partial(rebuild, str(many)))
    return {
        "ten times the returning patrons, x: audit verify": at_most(11, 10 * verified["many"] / verified["few"]),
        "ten times the returning patrons, x: rebuild": at_most(11, 10 * rebuilt["many"] / rebuilt["few"]),
    }


def measure(folder: Path) -> Figures:
    return {**_history(folder), **_patrons(folder)}
