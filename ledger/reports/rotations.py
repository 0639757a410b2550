"""The rotation board: who deals where and for how long, who is on a break, and who is next."""

from datetime import datetime, timedelta

from msgspec import Struct

from engine.commands.dealers import at_each_stop, dealing, moved_on
from engine.streams.casino import Rotation
from engine.streams.duties import still_at_work
from engine.table.state import table_of
from engine.text import key
from ledger.api.queries import Query
from ledger.api.results.report import Report
from ledger.state.snapshot import Snapshot


class DealerLine(Struct):
    """With no `table`, it is a break. With no `dealer`, it is a stop that is passed over."""

    table: str | None
    dealer: str | None = None
    since: datetime | None = None
    minutes: int | None = None
    """On this break, or else dealing without one, at whichever tables."""
    next: str | None = None
    """Who comes here when the rotation moves on."""


class RotationLine(Struct):
    rotation: int
    stops: list[DealerLine]


class RotationBoard(Struct):
    rotations: list[RotationLine]
    others: list[DealerLine]
    """The open tables that are in no rotation, and whoever else has lately been relieved, longest break first."""


def _line(pit: Snapshot, table: str | None, dealer: str | None, next: str | None = None) -> DealerLine:
    duty = pit.floor.duties.get(dealer or "")
    if duty is None:
        return DealerLine(table, dealer, next=next)
    since = duty.relieved or duty.since
    return DealerLine(table, dealer, pit.time(since), max((pit.now - since) // timedelta(minutes=1), 0), next)


def _stops(pit: Snapshot, stops: Rotation, dealers: dict[str, str]) -> list[DealerLine]:
    now = at_each_stop(pit, stops, dealers)
    then = moved_on(now) if len(now) > 1 else {}
    return [
        _line(pit, stop.table and table_of(pit.floor.tables[key(stop.table)].opening), now.get(at), then.get(at))
        for at, stop in enumerate(stops)
    ]


def rotation_board(pit: Snapshot) -> RotationBoard:
    dealers = dealing(pit)
    rotations = [
        RotationLine(number, _stops(pit, stops, dealers)) for number, stops in sorted(pit.casino.rotations.items())
    ]
    placed = {stop.dealer for rotation in rotations for stop in rotation.stops}
    at_work = still_at_work(pit.floor.duties, pit.now) if dealers else {}
    resting = sorted((duty.relieved, name) for name, duty in at_work.items() if duty.relieved)
    others = [*dealers.items(), *((None, name) for _, name in resting)]
    return RotationBoard(rotations, [_line(pit, table, name) for table, name in others if name not in placed])


class ShowRotations(Query[Report[RotationBoard]], frozen=True):
    cost = "brief"

    def answer(self, pit: Snapshot) -> Report[RotationBoard]:
        return pit.report(rotation_board(pit))
