"""The reports on a shift, a day and a period, the reconciliation, and the exceptions."""

from collections.abc import Sequence

from msgspec.structs import asdict

from engine.accounting.findings import Status
from engine.accounting.reconcile import reconcile
from engine.commands.audit import shift_under_audit
from engine.money import percent, total
from engine.streams.day import Shift, day_of
from engine.table.state import Table, by_game
from ledger.analysis.luck import Luck
from ledger.analysis.theory import Action
from ledger.api.results.report import Report, Verdict
from ledger.api.results.review import (
    AdjustmentLine,
    DayReport,
    DaysReport,
    DayTotals,
    DealerLuck,
    ExceptionList,
    GameTotals,
    InFull,
    LuckLine,
    Note,
    PeriodReport,
    Reconciliation,
    ShiftReport,
    ShiftTotals,
    TableLuck,
    TableTotals,
    Totals,
)
from ledger.narration.telling import tell
from ledger.reports.exceptions import Exceptions
from ledger.reports.paper import marker_lines, slip_lines
from ledger.reports.periods import by_day, reported
from ledger.reports.pit_log import pit_notes
from ledger.reports.review import Review
from ledger.reports.sheets import Sheets
from ledger.reports.verdict import concern_line, finding_lines, judged, verdict
from ledger.state.periods import Period, read_days
from ledger.state.snapshot import Snapshot

_STATUSES: tuple[Status, ...] = ("open", "provisional", "final")


def shift_report(pit: Snapshot, name: str | None) -> Report[ShiftReport]:
    pit, period = pit.over(pit.shift(name).name)
    review, in_full = _in_full(pit, period.shifts)
    return reported(pit, period, ShiftReport(review.line_of(review.shifts[0]), in_full), verdict(review))


def days_report(pit: Snapshot, typed: str | None) -> Report[DaysReport]:
    if typed is not None:
        read_days(typed)
    pit, period = pit.over(typed)
    if period.name != str(period.first) or not period.shifts:
        sheets = Sheets(pit, period.shifts)
        sheets.judge()
        return reported(pit, period, DaysReport(period=_in_brief(pit, period, sheets)), verdict(sheets))
    review, in_full = _in_full(pit, period.shifts)
    shifts = _shift_totals(review)
    day = DayReport(period.first, _status(shifts), _is_signed_off(shifts), shifts, in_full)
    return reported(pit, period, DaysReport(day), verdict(review))


def _shift_totals(sheets: Sheets) -> list[ShiftTotals]:
    pit = sheets.pit
    return [
        ShiftTotals(sheets.line_of(shift), _totals(pit, list(map(pit.opening, shift.openings))))
        for shift in sheets.shifts
    ]


def _status(shifts: Sequence[ShiftTotals]) -> Status:
    return min((each.shift.status for each in shifts), key=_STATUSES.index, default="final")


def _is_signed_off(shifts: Sequence[ShiftTotals]) -> bool:
    return all(each.shift.signed_off_by for each in shifts)


def _in_brief(pit: Snapshot, period: Period, sheets: Sheets) -> PeriodReport:
    shifts, games, totals = _shift_totals(sheets), by_game(sheets.tables), _totals(pit, sheets.tables)
    days = [
        DayTotals(
            day,
            _status(its),
            _is_signed_off(its),
            _totals(pit, [table for table, line in zip(sheets.tables, sheets.lines, strict=True) if line.day == day]),
        )
        for day in period.days
        if (its := [each for each in shifts if day_of(each.shift.shift) == day])
    ]
    adjustments = adjustment_lines(pit.present, period)
    later = sum(each.amount for each in adjustments if period.first <= each.of <= period.last and each.kind != "cage")
    return PeriodReport(
        period=period.name,
        status=_status(shifts),
        signed_off=_is_signed_off(shifts),
        totals=totals,
        games=[GameTotals(**asdict(_totals(pit, its)), game=game) for game, its in games.items()],
        days=days,
        shifts=shifts,
        by_table=[
            TableTotals(**asdict(_totals(pit, [table for table in its if table.name == name])), table=name, game=game)
            for game, its in games.items()
            for name in dict.fromkeys(table.name for table in its)
        ],
        tables=sheets.lines,
        findings=finding_lines(sheets),
        concerns=[concern_line(pit, concern) for concern in sheets.concerns],
        adjustments=adjustments,
        win_adjusted=None if totals.win_counted is None else totals.win_counted + later,
    )


def adjustment_lines(pit: Snapshot, period: Period) -> list[AdjustmentLine]:
    return [
        AdjustmentLine(
            said.dated,
            said.day,
            each.position,
            said.table,
            said.kind,
            pit.money(said.amount),
            each.by,
            tell(said, pit.casino),
        )
        for each in pit.casino.adjustments
        for said in [each.said]
        if any(period.first <= day <= period.last for day in (said.day, said.dated))
    ]


def reconciliation(pit: Snapshot, name: str | None) -> Report[Reconciliation]:
    pit, period = pit.over(shift_under_audit(pit, name).name)
    review = Review(pit, period.shifts)
    review.judge()
    figures = Reconciliation(
        **asdict(judged(review)),
        shift=review.line_of(review.shifts[0]),
        reconciled=not review.outstanding,
        tables=review.lines,
    )
    return reported(pit, period, figures, verdict(review))


def exception_list(pit: Snapshot, typed: str | None) -> Report[ExceptionList]:
    period = pit.period(typed)
    exceptions = Exceptions(pit, period.first)
    for then, shifts in by_day(pit, period):
        Review(then, shifts, exceptions=exceptions)
    for each in () if period.one_shift else pit.casino.adjustments:
        days = (each.said.dated,) if period.first == period.last else (each.said.dated, each.said.day)
        if (within := [day for day in days if day in period.days]) and (entry := pit.entry(each.position)):
            exceptions.pit, exceptions.day = pit, within[0]
            exceptions.add_entry(entry)
    lines = exceptions.lines
    said = (
        Verdict("warn", f"{len(lines)} to read.")
        if lines
        else Verdict("good", "No exceptions. Any variances are in `pitbook audit reconcile`.")
    )
    return reported(
        pit, period, ExceptionList(period.name, lines, exceptions.by_signer, exceptions.typos.lines(pit.currency)), said
    )


def _in_full(pit: Snapshot, shifts: Sequence[Shift]) -> tuple[Review, InFull]:
    luck = Luck()
    review = Review(pit, shifts, luck.add)
    review.judge()
    markers = ((pit.patron(id), pit.patron(id).markers[serial]) for id, serial in review.markers)
    return review, InFull(
        totals=_totals(pit, review.tables),
        games=[GameTotals(**asdict(_totals(pit, its)), game=game) for game, its in by_game(review.tables).items()],
        tables=review.lines,
        **asdict(judged(review)),
        win_through_time=review.win_through_time(),
        slips=slip_lines(pit, review.slips),
        markers=marker_lines(pit, markers),
        exceptions=review.exceptions.lines,
        corrections_by_signer=review.exceptions.by_signer,
        typos_by_keyer=review.exceptions.typos.lines(review.pit.currency),
        luck_by_table=[TableLuck(**asdict(_luck(pit, its)), table=name) for name, its in luck.tables.items()],
        luck_by_dealer=[
            DealerLuck(**asdict(_luck(pit, its)), dealer=name) for name, its in sorted(luck.dealers.items())
        ],
        luck=_luck(pit, luck.total),
        pit_log=pit_notes(pit, review.shifts),
        notes=[
            Note(pit.time(note.at), note.by, note.text)
            for shift in review.shifts
            for note in pit.present.shift(shift.name).notes
        ],
    )


def _totals(pit: Snapshot, tables: Sequence[Table]) -> Totals:
    sheets, money = [reconcile(table) for table in tables], pit.money
    with_hands = [sheet for sheet, table in zip(sheets, tables, strict=True) if not table.money_only]
    drop, win = total(sheet.drop for sheet in sheets), total(sheet.win_counted for sheet in sheets)
    return Totals(
        opener=money(total(sheet.opener for sheet in sheets)),
        fills=money(total(sheet.fills for sheet in sheets)),
        credits=money(total(sheet.credits for sheet in sheets)),
        closer=money(total(sheet.closer for sheet in sheets)),
        box=money(total(sheet.box for sheet in sheets)),
        drop=money(drop),
        win_counted=money(win),
        win_logged=money(total(sheet.win_logged for sheet in with_hands) if with_hands or not sheets else None),
        win_unlogged=money(total(sheet.win_unlogged for sheet in sheets)),
        markers_issued=money(total(sheet.markers_issued for sheet in sheets)),
        markers_repaid_chips=money(total(sheet.markers_repaid_chips for sheet in sheets)),
        markers_repaid_cash=money(total(sheet.markers_repaid_cash for sheet in sheets)),
        tokes=money(sum(table.flow("tokes") for table in tables)),
        rulings=money(sum(sheet.rulings for sheet in sheets)),
        goodwill=money(sum(sheet.goodwill for sheet in sheets)),
        coupon_wins=money(sum(sheet.coupon_wins for sheet in sheets)),
        promotions=money(sum(sheet.coupon_wins + sheet.goodwill for sheet in sheets)),
        coupons=money(total(sheet.coupons for sheet in sheets)),
        hold_percent=None if win is None or drop is None else percent(win, drop),
        rounds=sum(table.rounds for table in tables),
    )


def _luck(pit: Snapshot, action: Action) -> LuckLine:
    theoretical = pit.money(round(action.theoretical))
    return LuckLine(
        action.rounds, pit.money(action.staked), pit.money(action.win), theoretical, round(action.deviations, 1)
    )
