"""The floor at a glance."""

from msgspec import Struct
from msgspec.structs import replace

from engine.controls.findings import findings
from engine.streams.day import day_of
from engine.table.state import label, opening_of, shift_of, table_of
from ledger.api.queries import Query
from ledger.api.results.report import Report
from ledger.narration.of_the_pit import spelled_rotation
from ledger.reports.alerts import AlertLine, alerts_and_notices, open_alerts
from ledger.reports.pit_log import PitNoteLine, pit_notes
from ledger.reports.tables import TableLine, table_line
from ledger.reports.takings import Takings, in_all, taken_at, takings
from ledger.state.snapshot import Snapshot

MOST_ALERTS, MOST_NOTES = 20, 10


class BoxLine(Struct):
    """A drop box that waits for its count."""

    table: str
    shift: str
    opening: int


class FloorView(Struct):
    totals: Takings | None
    """Of the open shifts, or else of the last one. They are for those who may see an estimate."""
    shifts: list[str]
    uncounted_boxes: list[str]
    boxes: list[BoxLine]
    tables: list[TableLine]
    alerts: list[AlertLine]
    """The newest of those that wait, and then the notices."""
    alerts_waiting: int
    rotation: str | None
    pit_log: list[PitNoteLine]
    """The latest notes of the open shifts, and of the last one that closed."""
    earlier_notes: int
    """How many more those shifts have."""
    unexplained: dict[str, int]
    """How many variances wait for an explanation, by shift."""


class ShowFloor(Query[Report[FloorView]], frozen=True):
    tailored = True
    cost = "brief"

    def answer(self, pit: Snapshot) -> Report[FloorView]:
        floor = pit.floor
        recent = [pit.shift(name) for name in dict.fromkeys(filter(None, [floor.last_closed, *floor.shifts.open]))]
        pit.prefetch([stream for shift in recent for stream in shift.openings])
        unexplained = {
            shift.name: sum(bool(found.amount) and found.is_open for found in findings(pit, shift)) for shift in recent
        }
        shown = [stream for shift in recent for stream in shift.openings if not shift.closed or not floor.shifts.open]
        taken = in_all(taken_at(pit.opening(stream)) for stream in shown)
        notes = pit_notes(pit, recent)
        view = FloorView(
            totals=takings(pit, taken) if shown and pit.viewer.sees_estimates else None,
            shifts=list(floor.shifts.open),
            uncounted_boxes=[f"{label(stream)} of {shift_of(stream)}" for stream in floor.uncounted],
            boxes=[BoxLine(table_of(each), shift_of(each), opening_of(each)) for each in floor.uncounted],
            tables=[table_line(pit, table) for table in pit.open_tables()],
            alerts=alerts_and_notices(pit, most=MOST_ALERTS),
            alerts_waiting=len(open_alerts(pit)),
            rotation="; ".join(map(spelled_rotation, pit.casino.rotations.values())) or None,
            pit_log=notes[-MOST_NOTES:],
            earlier_notes=len(notes[:-MOST_NOTES]),
            unexplained={shift: count for shift, count in unexplained.items() if count},
        )
        waiting = sorted({day_of(shift) for shift in floor.unsigned if shift not in floor.shifts.open})
        return replace(pit.report(view), not_signed_off=waiting)
