"""The cameras, which see what really happened, and the officer who checks a sample of it."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from engine.commands.tape import CheckTape, SampleTape
from ledger.reports.tape import ListChecks
from ledger.simulation.crew import TERMINAL, Crew

Tape = Sequence[tuple[datetime, int]]
"""When each of a table's rounds ended, and what the players really gained."""


def net_on(tape: Tape, start: datetime, end: datetime, place: tuple[int, int] | None) -> int:
    """A camera's clock shows whole seconds."""
    since, until = start.replace(microsecond=0), end.replace(microsecond=0)
    nets = [net for ended, net in tape if since < ended.replace(microsecond=0) <= until]
    nth, of = place or (1, 1)
    return sum(nets[nth - 1 : None if nth == of else nth])


def check_a_sample(crew: Crew, shift: str, size: int, tapes: Mapping[str, Tape]) -> None:
    crew.key(SampleTape(size, shift), "ada")
    for check in crew.service.query(ListChecks(), TERMINAL).figures.checks:
        crew.key(CheckTape(check.check, net_on(tapes[check.table], check.start, check.end, check.place)), "sam")
