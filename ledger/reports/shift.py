"""The end-of-shift report."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import asdict

from engine.accounting.reconcile import reconcile
from engine.controls.findings import Status
from engine.money import percent, total
from engine.streams.day import Shift
from engine.table.state import Table, by_game
from ledger.analysis.luck import Luck
from ledger.analysis.theory import Action
from ledger.api.queries import AUDIT, Query
from ledger.api.results.report import Report
from ledger.api.results.sheets import Judged, SheetLine
from ledger.reports.keying import TypoLine
from ledger.reports.markers import MarkerLine, marker_lines
from ledger.reports.periods import reported
from ledger.reports.pit_log import PitNoteLine, pit_notes
from ledger.reports.review import Point, Review, review_of
from ledger.reports.slips import SlipLine, slip_lines
from ledger.reports.unusual import ExceptionLine, SignerLine
from ledger.reports.verdict import judged, verdict
from ledger.state.snapshot import Snapshot


class Totals(Struct):
    """A total with an unknown part is unknown. Variances have no total, because they can cancel.

    The logged win leaves out the tables that are run for their money only.
    """

    opener: Decimal | None
    fills: Decimal | None
    credits: Decimal | None
    closer: Decimal | None
    box: Decimal | None
    drop: Decimal | None
    win_counted: Decimal | None
    win_logged: Decimal | None
    win_unlogged: Decimal | None
    markers_issued: Decimal | None
    markers_repaid_chips: Decimal | None
    markers_repaid_cash: Decimal | None
    tokes: Decimal | None
    rulings: Decimal
    goodwill: Decimal
    coupon_wins: Decimal
    promotions: Decimal
    coupons: Decimal | None
    hold_percent: Decimal | None
    rounds: int


class GameTotals(Totals):
    game: str


class LuckLine(Struct):
    rounds: int
    staked: Decimal
    win: Decimal
    theoretical: Decimal
    deviations: float


class TableLuck(LuckLine):
    table: str


class DealerLuck(LuckLine):
    dealer: str


class Note(Struct):
    time: datetime
    by: str
    note: str


class InFull(Judged):
    """All that a shift's report and a day's have in common."""

    totals: Totals
    theoretical: Decimal | None
    """Of the tables that have one."""
    games: list[GameTotals]
    tables: list[SheetLine]
    win_through_time: list[Point]
    slips: list[SlipLine]
    markers: list[MarkerLine]
    exceptions: list[ExceptionLine]
    corrections_by_signer: list[SignerLine]
    typos_by_keyer: list[TypoLine]
    luck_by_table: list[TableLuck]
    luck_by_dealer: list[DealerLuck]
    luck: LuckLine
    pit_log: list[PitNoteLine]
    notes: list[Note]


class ShiftReport(InFull):
    shift: str
    status: Status
    opened: datetime
    closed: datetime | None
    closed_by: str | None
    signed_off_by: str | None


class ReportShift(Query[Report[ShiftReport]], frozen=True):
    roles = AUDIT
    shift: str | None = None

    def answer(self, pit: Snapshot) -> Report[ShiftReport]:
        pit, period = pit.over(pit.shift(self.shift).name)
        review, whole = in_full(pit, period.shifts)
        shift = review.shifts[0]
        closing = pit.entry(shift.closed) if shift.closed else None
        figures = ShiftReport(
            **asdict(whole), **asdict(review.line_of(shift)), closed_by=closing.stamp.actor if closing else None
        )
        return reported(pit, period, figures, verdict(review))


def in_full(pit: Snapshot, shifts: Sequence[Shift]) -> tuple[Review, InFull]:
    luck = Luck()
    review = review_of(pit, shifts, luck.add)
    markers = ((pit.patron(id), pit.patron(id).markers[serial]) for id, serial in review.markers)
    known = [line.theoretical for line in review.lines if line.theoretical is not None]
    return review, InFull(
        totals=totals_of(pit, review.tables),
        theoretical=sum(known, pit.money(0)) if known else None,
        games=[GameTotals(**asdict(totals_of(pit, its)), game=game) for game, its in by_game(review.tables).items()],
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


def totals_of(pit: Snapshot, tables: Sequence[Table]) -> Totals:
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
