"""What must cost no more at ten times the usual size, or no more than its answer grows."""

from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

import msgspec

from engine.commands.patrons import ImportPatrons, Listing, Register
from engine.commands.pit_log import NotePit
from engine.commands.seating import BuyIn, Leave
from ledger.api.requests import Private
from ledger.reports.patrons import FindPatrons
from ledger.reports.shifts import ShowShift
from ledger.reports.status import ShowFloor
from ledger.simulation.crew import Crew
from ops.bench.rig import ask, by_turns, casino, next_day
from ops.figures import Figures, at_most

TURNS, FLAT = 21, 1.3
NOTES, PATRONS, TABLES, DAYS = 100, 5000, 40, 3


def _growth(usual: Callable[[], object], larger: Callable[[], object]) -> float:
    took = by_turns(TURNS, usual=usual, larger=larger)
    return took["larger"] / took["usual"]


def _notes(folder: Path) -> Figures:
    sizes = []
    with casino(folder / "notes.db", 2, durable=False) as crew:
        for more in (NOTES, 9 * NOTES):
            for _ in range(more):
                crew.key(NotePit("An example of a long note. " * 7), "bob")
            sizes.append(len(msgspec.json.encode(ask(crew, ShowFloor()))))
    return {f"the size of status with {10 * NOTES:,} notes, x with {NOTES}": at_most(FLAT, sizes[1] / sizes[0])}


def _listed(crew: Crew, patrons: int) -> None:
    names = {str(100_000 + number): f"Example Patron{number:06}" for number in range(patrons)}
    crew.key(ImportPatrons(tuple(map(Listing, names))), "mia", private=Private(names=names))


def _patrons(folder: Path) -> Figures:
    ids = map(str, count(900_000))

    def register(crew: Crew) -> None:
        id = next(ids)
        crew.key(Register(id), "mia", private=Private(names={id: f"Example Newcomer{id}"}))

    with casino(folder / "few.db", 2, durable=False) as few, casino(folder / "many.db", 2, durable=False) as many:
        _listed(few, PATRONS)
        _listed(many, 10 * PATRONS)
        search = FindPatrons("example patron004321")
        finding = _growth(partial(ask, few, search), partial(ask, many, search))
        adding = _growth(partial(register, few), partial(register, many))
    among = f"among {10 * PATRONS:,}, x among {PATRONS:,}"
    return {f"finding a patron {among}": at_most(FLAT, finding), f"adding a patron {among}": at_most(FLAT, adding)}


def _tables(folder: Path) -> Figures:
    with (
        casino(folder / "pit.db", TABLES, durable=False) as pit,
        casino(folder / "hall.db", 10 * TABLES, durable=False) as hall,
    ):
        grown = _growth(partial(ask, pit, ShowShift()), partial(ask, hall, ShowShift()))
    return {f"showing a shift of {10 * TABLES} tables, for each, x one of {TABLES}": at_most(FLAT, grown / 10)}


def _a_visit(crew: Crew) -> None:
    crew.key(BuyIn("BJ1", 1, 10_000), "bob")
    crew.key(Leave("BJ1", 1), "bob")


def _uncounted(folder: Path) -> Figures:
    works: dict[str, Callable[[Crew], object]] = {
        "status": lambda crew: ask(crew, ShowFloor()),
        "a buy-in": _a_visit,
        "a day's openings and closings": partial(next_day, counted=True),
    }
    with casino(folder / "days.db", 20, durable=False) as few, casino(folder / "month.db", 20, durable=False) as many:
        for crew in [few] * DAYS + [many] * 10 * DAYS:
            next_day(crew, counted=False)
        return {
            f"{name} after {10 * DAYS} uncounted days, x after {DAYS}": at_most(
                FLAT, _growth(partial(work, few), partial(work, many))
            )
            for name, work in works.items()
        }


def measure(folder: Path) -> Figures:
    return {**_notes(folder), **_patrons(folder), **_tables(folder), **_uncounted(folder)}
