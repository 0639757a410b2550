"""Each kind of stream, with its state and how that state begins and evolves."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from engine.accounting.summary import post
from engine.log import Entry, stream_kind
from engine.streams import alerts, casino, day, patron, printings, sample, slip, staff, tape, terminal
from engine.table import evolve as table
from engine.table.state import Table
from engine.table.table_events import Correction


class Kind(NamedTuple):
    state: type
    begin: Callable[[Entry, Any], Any]
    evolve: Callable[[Any, Entry], None]


def _evolve_a_table(state: Table, entry: Entry) -> None:
    table.evolve(state, entry)
    # Most entries are rounds with no riders, and post nothing more.
    if not entry.round or state.deal.round.riders or isinstance(entry.events[0], Correction):
        post(state, entry)


KINDS = {
    "alerts": Kind(alerts.Alerts, alerts.begin, alerts.evolve),
    "casino": Kind(casino.Casino, casino.begin, casino.evolve),
    "staff": Kind(staff.Person, staff.begin, staff.evolve),
    "terminal": Kind(terminal.Terminal, terminal.begin, terminal.evolve),
    "patron": Kind(patron.Patron, patron.begin, patron.evolve),
    "guest": Kind(patron.Patron, patron.begin, patron.evolve),
    "day": Kind(day.Day, day.begin, day.evolve),
    "slip": Kind(slip.Slip, slip.begin, slip.evolve),
    "paper": Kind(printings.Printings, printings.begin, printings.evolve),
    "tape": Kind(tape.Register, tape.begin, tape.evolve),
    "sample": Kind(sample.Sample, sample.begin, sample.evolve),
    "table": Kind(Table, table.begin, _evolve_a_table),
}


def fold(stream: str, entries: Iterable[Entry], state: Any = None) -> Any:
    """Evolve a stream's state, in place, through its next entries. With no entries yet it is None."""
    kind = KINDS[stream_kind(stream)]
    for entry in entries:
        if state is None:
            state = kind.begin(entry, entry.events[0])
        kind.evolve(state, entry)
    return state
