"""`audit verify` on every core against one, and its memory at ten times the log."""

from pathlib import Path

from engine.commands.drop import CountBoxes
from engine.commands.drop_sheets import BoxCount
from engine.commands.play import Play
from engine.commands.shifts import CloseShift, OpenShift
from engine.commands.tables import RollTable
from ledger.api.results.log import Verification
from ledger.audit.cores import LEAST_ENTRIES
from ledger.audit.verify import verifying
from ledger.simulation.any_table import OPENER
from ledger.simulation.crew import Crew
from ops.bench.rig import by_turns, casino, dealt, key_in_bulk, peak_of_verify
from ops.figures import Figures, at_least, at_most

TABLES = 20
CALLS = 2 * LEAST_ENTRIES // TABLES
"""At each table in a shift, so that even one shift is verified in two stretches."""


def _a_shift(crew: Crew, number: int) -> None:
    """Half of its rounds are keyed whole, and the others word by word."""
    names = [f"BJ{table}" for table in range(1, TABLES + 1)]
    calls = list[str]()
    for turn, words in enumerate(dealt(600)):
        if len(calls) < CALLS:
            calls += words if turn % 2 else [" ".join(words)]
    key_in_bulk(crew, (Play(name, call) for call in calls for name in names), "bob")
    crew.key(OpenShift(f"shift{number}"), "bob")
    for name in names:
        with crew.service.snapshot() as pit:
            dealer = pit.table(name).dealer
        crew.key(RollTable(name, OPENER), "bob", dealer)
        crew.key(CountBoxes((BoxCount(name, 0),)), "cora", "cole")
    crew.key(CloseShift(), "bob")


def measure(folder: Path) -> Figures:
    database, found = folder / "large.db", list[Verification]()
    with casino(database, TABLES, durable=False) as crew:

        def verify(address: str | None) -> None:
            with crew.service.snapshot() as pit:
                steps = verifying(pit.store, first=1, last=pit.position, kept=(), address=address)
                found.extend(step.outcome for step in steps if step.outcome)

        _a_shift(crew, 1)
        small = peak_of_verify(database)
        for number in range(2, 11):
            _a_shift(crew, number)
        large = peak_of_verify(database)
        took = by_turns(3, one=lambda: verify(None), every=lambda: verify(str(database)))
    if found[0] != found[1]:
        raise RuntimeError("One core and every core found different things.")
    return {
        "entries in the larger log": found[0].entries,
        "audit verify on every core, x one core's speed": at_least(1.6, took["one"] / took["every"]),
        "its peak memory on a tenth of that log, all processes together, MB": small,
        "the same on the whole log, x that": at_most(1.2, large / small),
    }
