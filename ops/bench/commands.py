"""How long a command takes from a shell, and whether the casino's age shows in it."""

import sys
from collections.abc import Callable
from itertools import chain
from pathlib import Path

from engine.commands.play import Play
from ledger.simulation.plan import Plan
from ledger.simulation.run import simulate
from ops.bench.rig import PITBOOK, by_turns, casino, dealt, run
from ops.figures import Figures, at_most

EMPTY = "import typer, sqlalchemy, structlog\napp = typer.Typer()\napp.command()(lambda: None)\napp()"
TURNS = 9


def _next_word(database: Path, first_round: int) -> Callable[[], None]:
    words = chain.from_iterable(dealt(600)[first_round:])
    return lambda: run(PITBOOK, "play", "BJ1", next(words), "--db", database)


def _aged(database: Path, shifts: int) -> None:
    """Ends with a shift open, and BJ1 open in it."""
    simulate(str(database), Plan(tables=10, rounds=5, shifts=shifts))
    run(PITBOOK, "shift", "open", "now", "--db", database)
    run(PITBOOK, *"table open BJ1 --min 5 --max 500 --dealer dan --chips 25x400 --sign dan --db".split(), database)  # noqa: SIM905


def measure(folder: Path) -> Figures:
    with casino(folder / "shift.db", durable=False) as crew:
        for word in chain.from_iterable(dealt(600)[:500]):
            crew.key(Play("BJ1", word), "dan")
    young, old = folder / "young.db", folder / "old.db"
    _aged(young, 3)
    _aged(old, 30)
    took = by_turns(
        TURNS,
        empty=lambda: run(sys.executable, "-c", EMPTY),
        one_shot=_next_word(folder / "shift.db", 500),
        young=_next_word(young, 0),
        old=_next_word(old, 0),
    )
    return {
        "imports and an empty command, ms": 1000 * took["empty"],
        "a one-shot play, 500 rounds in, x that": at_most(0.74, took["one_shot"] / took["empty"]),
        "a command with ten times the history, x": at_most(1.2, took["old"] / took["young"]),
    }
