"""What has happened to a slip, a marker or one of the staff, entry by entry."""

from datetime import datetime

from msgspec import Struct

from engine.streams import patron as patrons
from ledger.narration.telling import tell
from ledger.state.snapshot import Snapshot


class HistoryLine(Struct):
    position: int
    time: datetime
    by: tuple[str, ...]
    what: str


def history(pit: Snapshot, stream: str, serial: int | None = None) -> list[HistoryLine]:
    return [
        HistoryLine(entry.position, pit.time(entry.stamp.time), entry.stamp.people, tell(event, pit.casino))
        for entry in pit.entries(stream)
        for event in entry.events
        if serial is None or (isinstance(event, patrons.MarkerEvent) and event.serial == serial)
    ][-100:]
