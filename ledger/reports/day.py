"""A gaming day in full, or the money of several."""

from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import asdict

from engine.commands.adjustments import closes_on, takes_adjustments
from engine.controls.findings import Status, least_final
from engine.streams.day import day_of
from engine.table.state import by_game
from engine.times import MONTH
from ledger.api.queries import AUDIT, Query
from ledger.api.results.report import Report
from ledger.api.results.sheets import ConcernLine, FindingLine, InViewLine, SheetLine
from ledger.narration.telling import tell
from ledger.reports.periods import reported
from ledger.reports.roll_forward import RollForward, roll_forward
from ledger.reports.sheets import Sheets
from ledger.reports.shift import GameTotals, InFull, Totals, in_full, totals_of
from ledger.reports.tape import TapeProof, since_the_sign_off, tape_proof
from ledger.reports.verdict import concern_line, finding_lines, in_view_lines, verdict
from ledger.state.periods import Period, read_days
from ledger.state.snapshot import Snapshot


class ShiftTotals(Totals):
    shift: str
    status: Status
    opened: datetime
    closed: datetime | None
    signed_off_by: str | None


class DayReport(InFull, tag_field="of", tag="day"):
    day: date
    status: Status
    signed_off: bool
    shifts: list[ShiftTotals]
    tape: TapeProof | None


class DayTotals(Totals):
    day: date
    status: Status
    signed_off: bool


class TableTotals(Totals):
    table: str
    game: str


class AdjustmentLine(Struct):
    """Booked on `day`, for the signed-off day `of`."""

    day: date
    of: date
    position: int
    table: str | None
    kind: str
    amount: Decimal
    by: tuple[str, ...]
    detail: str


class PeriodReport(Struct, tag_field="of", tag="period"):
    """Several days' money. It is made without replaying a hand."""

    period: str
    status: Status
    signed_off: bool
    totals: Totals
    games: list[GameTotals]
    days: list[DayTotals]
    shifts: list[ShiftTotals]
    by_table: list[TableTotals]
    tables: list[SheetLine]
    findings: list[FindingLine]
    concerns: list[ConcernLine]
    in_view: list[InViewLine]
    adjustments: list[AdjustmentLine]
    """Those for these days, and those booked on them."""
    win_adjusted: Decimal | None
    """The counted win, with the adjustments for these days."""
    markers_rolled: RollForward
    open_until: date | None
    """For a month, the last day on which an adjustment can be booked into it, unless it is signed off first."""
    tape: TapeProof | None


class ReportDay(Query[Report[DayReport | PeriodReport]], frozen=True):
    roles = AUDIT
    day: str | None = None

    def answer(self, pit: Snapshot) -> Report[DayReport | PeriodReport]:
        if self.day is not None:
            read_days(self.day)
        pit, period = pit.over(self.day)
        if period.name != str(period.first) or not period.shifts:
            sheets = Sheets(pit, period.shifts)
            return reported(pit, period, _in_brief(pit, period, sheets), verdict(sheets))
        review, whole = in_full(pit, period.shifts)
        shifts = _shift_totals(review)
        day = DayReport(
            **asdict(whole),
            day=period.first,
            status=_status(shifts),
            signed_off=_is_signed_off(shifts),
            shifts=shifts,
            tape=tape_proof(pit, period),
        )
        return reported(pit, period, day, verdict(review), since_the_sign_off(pit, period))


def _shift_totals(sheets: Sheets) -> list[ShiftTotals]:
    pit = sheets.pit
    return [
        ShiftTotals(**asdict(sheets.line_of(shift)), **asdict(totals_of(pit, list(map(pit.opening, shift.openings)))))
        for shift in sheets.shifts
    ]


def _status(shifts: Sequence[ShiftTotals]) -> Status:
    return least_final(each.status for each in shifts)


def _is_signed_off(shifts: Sequence[ShiftTotals]) -> bool:
    return all(each.signed_off_by for each in shifts)


def _in_brief(pit: Snapshot, period: Period, sheets: Sheets) -> PeriodReport:
    shifts, games, totals = _shift_totals(sheets), by_game(sheets.tables), totals_of(pit, sheets.tables)
    days = [
        DayTotals(
            **asdict(totals_of(pit, [table for table in sheets.tables if day_of(table.opened.shift) == day])),
            day=day,
            status=_status(its),
            signed_off=_is_signed_off(its),
        )
        for day in period.days
        if (its := [each for each in shifts if day_of(each.shift) == day])
    ]
    adjustments = adjustment_lines(pit.present, period)
    later = sum(each.amount for each in adjustments if period.first <= each.of <= period.last and each.kind != "cage")
    today = pit.calendar.gaming_day(pit.present.now)
    is_open = MONTH.fullmatch(period.name) and takes_adjustments(pit.present, period.last, today)
    return PeriodReport(
        period=period.name,
        status=_status(shifts),
        signed_off=_is_signed_off(shifts),
        totals=totals,
        games=[GameTotals(**asdict(totals_of(pit, its)), game=game) for game, its in games.items()],
        days=days,
        shifts=shifts,
        by_table=[
            TableTotals(**asdict(totals_of(pit, [table for table in its if table.name == name])), table=name, game=game)
            for game, its in games.items()
            for name in dict.fromkeys(table.name for table in its)
        ],
        tables=sheets.lines,
        findings=finding_lines(sheets),
        concerns=[concern_line(pit, concern) for concern in sheets.concerns],
        in_view=in_view_lines(pit, sheets.in_view),
        adjustments=adjustments,
        win_adjusted=None if totals.win_counted is None else totals.win_counted + later,
        markers_rolled=roll_forward(pit, period, sheets.tables),
        open_until=closes_on(period.last) if is_open else None,
        tape=tape_proof(pit.present, period),
    )


def adjustment_lines(pit: Snapshot, period: Period) -> list[AdjustmentLine]:
    lines = []
    for each in pit.casino.adjustments:
        said = each.said
        if any(period.first <= day <= period.last for day in (said.day, said.booked)):
            amount, told = pit.money(said.amount), tell(said, pit.casino)
            lines.append(
                AdjustmentLine(said.booked, said.day, each.position, said.table, said.kind, amount, each.by, told)
            )
    return lines
