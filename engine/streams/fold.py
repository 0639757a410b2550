"""Each kind of stream, with its state and how that state begins and evolves."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from engine.log import Entry, stream_kind
from engine.streams import casino, day, paper, patron, slip, staff, terminal
from engine.table import evolve as table
from engine.table.state import Table


class Kind(NamedTuple):
    state: type
    begin: Callable[[Entry, Any], Any]
    evolve: Callable[[Any, Entry], None]


KINDS = {
    "casino": Kind(casino.Casino, casino.begin, casino.evolve),
    "staff": Kind(staff.Person, staff.begin, staff.evolve),
    "terminal": Kind(terminal.Terminal, terminal.begin, terminal.evolve),
    "patron": Kind(patron.Patron, patron.begin, patron.evolve),
    "day": Kind(day.Day, day.begin, day.evolve),
    "slip": Kind(slip.Slip, slip.begin, slip.evolve),
    "paper": Kind(paper.Printings, paper.begin, paper.evolve),
    "table": Kind(Table, table.begin, table.evolve),
}


def fold(stream: str, entries: Iterable[Entry], state: Any = None) -> Any:
    """Evolve a stream's state, in place, through its next entries. With no entries yet it is None."""
    kind = KINDS[stream_kind(stream)]
    for entry in entries:
        if state is None:
            state = kind.begin(entry, entry.events[0])
        kind.evolve(state, entry)
    return state
