"""Who had a table, from when, after the rotations that were mended."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

from engine.log import Entry
from engine.table import table_events as e
from engine.table.state import Table


class Turn(Struct):
    """`position` is the entry that began it. Only a mend says which round was its first."""

    dealer: str
    since: datetime
    position: int
    first_round: int | None = None


def turns(table: Table, entries: Iterable[Entry]) -> list[Turn]:
    found = [Turn(table.opened.dealer, table.counts[0].time, table.counts[0].position)]
    for entry in entries:
        match entry.events[0]:
            case e.DealerChanged(dealer=dealer) | e.CloseUndone(dealer=dealer) if dealer != found[-1].dealer:
                found.append(Turn(dealer, entry.stamp.time, entry.position))
            case e.RotationMended(first_round=None):
                found.pop()
            case e.RotationMended() as mended:
                found[-1].since, found[-1].first_round = mended.since, mended.first_round
    return found
