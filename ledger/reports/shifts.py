"""The shifts, and one shift's tables. For the money, there is the shift's report."""

from datetime import datetime

from msgspec import Struct
from msgspec.structs import asdict

from engine.controls.findings import Finding, Status, findings, status
from engine.streams.day import Shift
from ledger.api.queries import Limit, Query
from ledger.api.results.report import Report
from ledger.reports.pit_log import PitNoteLine, pit_notes
from ledger.reports.tables import TableLine, table_line
from ledger.state.snapshot import Snapshot


class ShiftLine(Struct):
    shift: str
    status: Status
    opened: datetime
    closed: datetime | None
    signed_off_by: str | None


class ListedShift(ShiftLine):
    tables: int


class ShiftList(Struct):
    shifts: list[ListedShift]


class ShiftTable(TableLine):
    box_counted: bool


class ShiftView(ShiftLine):
    tables: list[ShiftTable]
    pit_log: list[PitNoteLine]


def shift_line(pit: Snapshot, shift: Shift, found: list[Finding]) -> ShiftLine:
    signed_off_by = shift.signed_off.by if shift.signed_off else None
    return ShiftLine(
        shift.name, status(shift, found), pit.time(shift.opened_at), pit.time(shift.closed_at), signed_off_by
    )


class ListShifts(Query[Report[ShiftList]], frozen=True):
    days: Limit = 7

    def answer(self, pit: Snapshot) -> Report[ShiftList]:
        lines = [
            ListedShift(**asdict(shift_line(pit, shift, findings(pit, shift))), tables=len(shift.openings))
            for day in pit.days()[-self.days :]
            for shift in pit.day(day).shifts.values()
        ]
        return pit.report(ShiftList(lines))


class ShowShift(Query[Report[ShiftView]], frozen=True):
    tailored = True
    cost = "brief"
    shift: str | None = None

    def answer(self, pit: Snapshot) -> Report[ShiftView]:
        shift = pit.shift(self.shift)
        pit.prefetch(shift.openings)
        tables = [
            ShiftTable(**asdict(table_line(pit, table)), box_counted=table.drop_box.cash is not None)
            for table in map(pit.opening, shift.openings)
        ]
        line = shift_line(pit, shift, findings(pit, shift))
        return pit.report(ShiftView(**asdict(line), tables=tables, pit_log=pit_notes(pit, [shift])))
