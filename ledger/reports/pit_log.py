"""The pit log's notes, wherever they are shown."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

from engine.streams.day import Shift
from ledger.api.queries import ON_THE_FLOOR
from ledger.state.snapshot import Snapshot


class PitNoteLine(Struct, frozen=True):
    time: datetime
    by: str
    table: str | None
    round: int | None
    patron: str | None
    note: str


def pit_notes(pit: Snapshot, shifts: Iterable[Shift]) -> list[PitNoteLine]:
    """A note that is filed under two of the shifts is shown once."""
    if not pit.viewer.may_be(*ON_THE_FLOOR):
        return []
    lines = (
        PitNoteLine(pit.time(note.at), note.by, note.said.table, note.said.round, note.said.patron, note.said.note)
        for shift in shifts
        for note in shift.pit_log
    )
    return sorted(dict.fromkeys(lines), key=lambda line: line.time)
