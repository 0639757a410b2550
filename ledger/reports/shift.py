"""The end-of-shift report, the day's, the reconciliation and the exceptions: four views of one review."""

from collections.abc import Sequence

from msgspec.structs import asdict

from engine.accounting.money import percent, total
from engine.accounting.reconcile import reconcile
from engine.commands.audit import shift_under_audit
from engine.streams.day import Shift
from engine.table.state import Table, by_game
from ledger.analysis.luck import Luck
from ledger.analysis.theory import Action
from ledger.api.results.report import Report, Verdict
from ledger.api.results.review import (
    DayReport,
    DealerLuck,
    ExceptionList,
    GameTotals,
    InFull,
    LuckLine,
    Note,
    Reconciliation,
    ShiftReport,
    ShiftTotals,
    TableLuck,
    Totals,
)
from ledger.reports.paper import marker_lines, slip_lines
from ledger.reports.pit_log import pit_notes
from ledger.reports.review import Review
from ledger.reports.verdict import judged, verdict
from ledger.state.snapshot import Snapshot

_STATUSES = ("open", "provisional", "final")


def shift_report(pit: Snapshot, name: str | None) -> Report[ShiftReport]:
    review, in_full = _in_full(pit, [pit.shift(name)])
    return pit.report(ShiftReport(review.line_of(review.shifts[0]), in_full), verdict(review))


def day_report(pit: Snapshot, typed: str | None) -> Report[DayReport]:
    day = pit.day_named(typed)
    review, in_full = _in_full(pit, list(day.shifts.values()))
    shifts = [
        ShiftTotals(
            review.line_of(shift), _totals(pit, [each for each in review.tables if each.opening.shift == shift.name])
        )
        for shift in review.shifts
    ]
    status = min((each.shift.status for each in shifts), key=_STATUSES.index)
    return pit.report(DayReport(day.day, status, day.signed_off, shifts, in_full), verdict(review))


def reconciliation(pit: Snapshot, name: str | None) -> Report[Reconciliation]:
    review = Review(pit, [shift_under_audit(pit, name)])
    figures = Reconciliation(
        **asdict(judged(review)),
        shift=review.line_of(review.shifts[0]),
        reconciled=not review.outstanding,
        tables=review.lines,
    )
    return pit.report(figures, verdict(review))


def exception_list(pit: Snapshot, period: str | None) -> Report[ExceptionList]:
    name, shifts = pit.period(period)
    exceptions = Review(pit, shifts).exceptions
    lines = exceptions.lines
    said = (
        Verdict("warn", f"{len(lines)} to read.")
        if lines
        else Verdict("good", "No exceptions. Any variances are in `pitbook audit reconcile`.")
    )
    return pit.report(ExceptionList(name, lines, exceptions.by_signer, exceptions.typos.lines(pit.currency)), said)


def _in_full(pit: Snapshot, shifts: Sequence[Shift]) -> tuple[Review, InFull]:
    luck = Luck()
    review = Review(pit, shifts, luck.add)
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
        notes=[Note(pit.time(note.at), note.by, note.text) for shift in review.shifts for note in shift.notes],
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
