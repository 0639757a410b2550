"""The floor at a glance."""

from collections.abc import Iterator
from datetime import timedelta

from msgspec import Struct
from msgspec.structs import replace

from engine.accounting.reconcile import tray_is_low, variance_so_far
from engine.blackjack import spots
from engine.controls.findings import findings
from engine.controls.signatures import a
from engine.streams.day import day_of
from engine.table.positions import is_guest
from engine.table.state import Table, label, shift_of
from ledger.api.queries import ON_THE_FLOOR, Query
from ledger.api.results.report import Report
from ledger.narration.of_the_pit import spelled_rotation
from ledger.narration.phrases import because, left_open, off_by
from ledger.reports.pit_log import PitNoteLine, pit_notes
from ledger.reports.tables import TableLine, table_line
from ledger.state.snapshot import Snapshot

BREAK_AFTER = timedelta(minutes=60)


class Alert(Struct):
    table: str
    kind: str
    detail: str


class FloorView(Struct):
    shifts: list[str]
    uncounted_boxes: list[str]
    tables: list[TableLine]
    alerts: list[Alert]
    rotation: str | None
    pit_log: list[PitNoteLine]
    """Of the open shifts, and of the last one that closed."""
    unexplained: dict[str, int]
    """How many variances wait for an explanation, by shift."""


def alerts(pit: Snapshot, only: Table | None = None) -> Iterator[Alert]:
    settings, today = pit.casino.settings, pit.calendar.gaming_day(pit.now)
    for shift in map(pit.shift, pit.shifts.open):
        if shift.is_stale(pit.now, today) and (only is None or only.opened.shift == shift.name):
            yield Alert(only.name if only else "", "stale-shift", left_open(shift.name))
    for table in pit.open_tables() if only is None else [] if only.closer else [only]:
        for number, flag in table.flags.items():
            yield Alert(table.name, "flag", f"{flag.by} flagged round {number} for a boss.{because(flag.note)}")
        if tray_is_low(table, settings.low_tray_percent):
            yield Alert(table.name, "low-tray", "The tray is running low.")
        if table.deal.round.shoe.overdrawn(table.game.rules.decks):
            yield Alert(table.name, "impossible-card", "This shoe has shown a card that it cannot hold.")
        if (dealt := pit.now - table.dealer_since) >= BREAK_AFTER:
            yield Alert(
                table.name, "break-due", f"{table.dealer} has dealt for {dealt // timedelta(minutes=1)} minutes."
            )
        if pit.person(table.dealer).locked(pit.now):
            yield Alert(table.name, "locked-out", f"{table.dealer} is locked out, and cannot key or sign.")
        if variance := variance_so_far(table):
            yield Alert(table.name, "variance", f"The tray was {off_by(variance, pit.currency)} at its last count.")
        if not table.logged and table.opened.logged:
            yield Alert(table.name, "log-off", "The hand log is off.")
        for name, player in table.seating.players.items() if pit.viewer.may_be(*ON_THE_FLOOR) else ():
            if settings.is_large(player.cash_on(today) if is_guest(name) else pit.patron(name).cash.get(today, 0)):
                yield Alert(table.name, "large-cash", f"{name} is past the large-cash threshold today.")
            if not is_guest(name) and pit.patron(name).excluded:
                seat = spots.name(table.seats_of(name)[0])
                yield Alert(table.name, "excluded-patron", f"{name}, in seat {seat}, is excluded, and cannot bet.")
    for slip in map(pit.slip, pit.floor.unfinished):
        if only and slip.table != only.name:
            continue
        yield Alert(
            slip.table, "waiting-slip", f"{slip.kind.capitalize()} {slip.serial} waits for {a(slip.awaits[0])}."
        )


class ShowFloor(Query[Report[FloorView]], frozen=True):
    tailored = True
    cost = "brief"

    def answer(self, pit: Snapshot) -> Report[FloorView]:
        floor = pit.floor
        recent = [pit.shift(name) for name in dict.fromkeys(filter(None, [floor.last_closed, *floor.shifts.open]))]
        unexplained = {
            shift.name: sum(bool(found.amount) and found.is_open for found in findings(pit, shift)) for shift in recent
        }
        view = FloorView(
            shifts=list(floor.shifts.open),
            uncounted_boxes=[f"{label(stream)} of {shift_of(stream)}" for stream in floor.uncounted],
            tables=[table_line(pit, table) for table in pit.open_tables()],
            alerts=list(alerts(pit)),
            rotation=spelled_rotation(pit.casino.rotation) or None,
            pit_log=pit_notes(pit, recent),
            unexplained={shift: count for shift, count in unexplained.items() if count},
        )
        waiting = sorted({day_of(shift) for shift in floor.unsigned if shift not in floor.shifts.open})
        return replace(pit.report(view), not_signed_off=waiting)
