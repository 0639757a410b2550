"""What a boss asks of 200 open tables, what alerts cost a round, and how many a quiet night raises."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

from engine.commands.play import Play
from engine.commands.seating import BuyIn, Seat
from engine.streams import alerts
from ledger.api.queries import Query
from ledger.reports.alerts import ListAlerts
from ledger.reports.floor import ReportFloor
from ledger.reports.players import ListPlayers
from ledger.reports.status import ShowFloor
from ledger.reports.tables import ListTables
from ledger.service import recording
from ledger.service.service import Service
from ledger.simulation.crew import Crew
from ledger.simulation.plan import Plan
from ledger.simulation.run import simulate
from ops.bench.rig import ask, by_turns, casino, dealt, next_day
from ops.figures import Figures, Held, at_most

TABLES, ROUNDS, TURNS = 200, 5, 9
ASKED: dict[str, Query[Any]] = {
    "status": ShowFloor(),
    "players": ListPlayers(),
    "alert list": ListAlerts(),
    "report floor": ReportFloor(),
}


def in_play(crew: Crew, tables: int) -> None:
    """A patron and two guests at each table, who have bought in and played a few rounds."""
    for table in (f"BJ{number}" for number in range(1, tables + 1)):
        crew.key(Seat(table, 1, crew.register(0)), "bob")
        for seat in (1, 3, 5):
            crew.key(BuyIn(table, seat, 50_000), "bob")
        for words in dealt(600)[:ROUNDS]:
            crew.key(Play(table, " ".join(words)), "bob")


def _queries(folder: Path) -> Figures:
    with (
        casino(folder / "young.db", TABLES, durable=False) as young,
        casino(folder / "old.db", TABLES, durable=False) as old,
    ):
        works: dict[str, Callable[[], object]] = {"tables": partial(ask, young, ListTables())}
        for age, crew, days in (("young", young, 1), ("old", old, 10)):
            for _ in range(days):
                next_day(crew, counted=True)
            in_play(crew, TABLES)
            works |= {f"{name} {age}": partial(ask, crew, query) for name, query in ASKED.items()}
        took = by_turns(TURNS, **works)
    figures: dict[str, float | Held] = {"the bare list of 200 open tables, ms": 1000 * took["tables"]}
    for name in ASKED:
        figures[f"{name}, x that"] = took[f"{name} young"] / took["tables"]
        figures[f"{name} at ten times the history, x"] = at_most(1.2, took[f"{name} old"] / took[f"{name} young"])
    return figures


def _no_watch(*given: object) -> None:
    """A mock's own bookkeeping would cost more than what it stands for."""


def _cost_of_alerts(folder: Path) -> float:
    with casino(folder / "rounds.db", 2) as crew:
        rounds = {table: iter(dealt(600)) for table in ("BJ1", "BJ2")}

        def key(table: str) -> None:
            for _ in range(10):
                crew.key(Play(table, " ".join(next(rounds[table]))), "bob")

        def unwatched() -> None:
            with mock.patch.object(recording, "watch", _no_watch):
                key("BJ2")

        took = by_turns(59, watched=partial(key, "BJ1"), unwatched=unwatched)
    return took["watched"] / took["unwatched"]


def _on_a_quiet_night(folder: Path) -> int:
    simulate(database := str(folder / "night.db"), Plan(tables=20, rounds=300, slips=0.01))
    with closing(Service(database)) as service, service.snapshot() as pit:
        return sum(isinstance(entry.events[0], alerts.AlertRaised) for entry in pit.entries(alerts.STREAM))


def measure(folder: Path) -> Figures:
    return {
        **_queries(folder),
        "a keyed round, x one with no alerts": at_most(1.05, _cost_of_alerts(folder)),
        "alerts in a quiet shift of 20 tables": _on_a_quiet_night(folder),
    }
