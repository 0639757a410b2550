"""The shift's report."""

from collections.abc import Sequence
from decimal import Decimal

from msgspec.structs import asdict, replace

from cli.render.document import Chart, Grid, Outline, Section, columns, rows, without_the_empty
from cli.render.layouts import front_page, judged
from cli.render.layouts.exceptions import exception_sections
from cli.render.layouts.judged import TABLE
from cli.render.layouts.markers import marker_grid
from cli.render.layouts.pit_log import pit_log
from cli.render.layouts.shifts import standing
from cli.render.layouts.slips import slip_grid
from ledger.api.results.report import Report
from ledger.api.results.sheets import SheetLine
from ledger.reports.shift import InFull, LuckLine, ShiftReport

_HOW_TO_READ_LUCK = (
    "The house's luck is how far its win by the log is from the theoretical one, in standard deviations. "
    "Below zero, the players did better. "
    "Chance alone puts about 1 line in 20 beyond 2 either way, and 1 in 370 beyond 3; more where rounds are few. "
    "The theoretical win assumes basic strategy. Staked leaves out doubles and splits."
)


def shift_report(report: Report[ShiftReport]) -> Outline:
    shift = report.figures
    outline = Outline(
        f"Shift report, {shift.shift} ({standing(shift.status, shift.signed_off_by)})",
        [front_page.master_sheet(shift)],
        ("Pit boss", "Shift manager", "Auditor"),
        signed_by={"Pit boss": shift.closed_by, "Auditor": shift.signed_off_by},
    )
    return in_full(outline, shift, shift.shift, several_shifts=False)


def in_full(own: Outline, review: InFull, period: str, *, several_shifts: bool) -> Outline:
    """What a shift's report and a day's have in common, around the sections that are a report's `own`."""
    points = [(point.time, point.amount) for point in review.win_through_time]
    to_answer, more_to_answer = front_page.to_answer(review)
    appendix: list[Section] = [
        *judged.picture(review, review.tables),
        *judged.against_the_log(review, review.tables, several_shifts=several_shifts, ways_on=False),
        Chart(
            "The win by the log",
            points,
            "Where the log was off, it is by the counts. Tables run for their money are left out.",
        ),
        _play_and_credit(review),
        *_paid_out(review),
        _hand_log(review),
        slip_grid(review.slips),
        marker_grid("Markers", review.markers),
        *pit_log(review.pit_log),
        *exception_sections(review),
        _luck("table", review.luck_by_table, review.luck, _HOW_TO_READ_LUCK),
        _luck("dealer", review.luck_by_dealer, review.luck, "The same rounds, by who dealt them."),
        Grid("Auditor's notes", columns("time", "by", "note"), rows(review.notes)),
    ]
    return replace(
        own,
        sections=[
            front_page.headlines(review.totals, review.theoretical),
            *own.sections,
            *without_the_empty([to_answer]),
        ],
        appendix=[*more_to_answer, *own.appendix, *without_the_empty(appendix)],
        hint=f"`pitbook audit reconcile {period}` says how to answer each." if to_answer.rows else "",
    )


def _from_hands(tables: Sequence[SheetLine]) -> Decimal | None:
    """The JSON's `win_logged` also has what the counts showed while the log was off."""
    logged = [line.win_logged - line.win_unlogged for line in tables if line.win_logged is not None]
    return sum(logged, Decimal(0)) if logged else None


def _paid_out(review: InFull) -> list[Grid]:
    lines = [line for line in review.tables if line.promotions or line.rulings or line.coupons or line.coupons_expected]
    shown = columns("coupons", "coupon_variance", coupon_wins="Won on coupons", goodwill="Goodwill")
    shown += columns(promotions="Cost of promotions", rulings="Rulings paid")
    note = "Coupons are counted at face value, and are no part of the drop. The win is after all that was paid here."
    return [Grid("Promotions and rulings", TABLE + shown, rows(lines), asdict(review.totals), note)] if lines else []


def _play_and_credit(review: InFull) -> Grid:
    shown = columns(
        rounds="Rounds",
        logged_percent="Logged %",
        from_hands="Win by the log",
        win_unlogged="Win with no log",
        markers_issued="Markers",
        markers_repaid_chips="Repaid, chips",
        markers_repaid_cash="Repaid, cash",
        tokes="Tokes",
    )
    lines = [asdict(line) | {"from_hands": _from_hands([line])} for line in review.tables]
    note = "The win with no log is what the counts show for any time when hands were not keyed."
    return Grid(
        "Play and credit",
        TABLE + shown,
        lines,
        asdict(review.totals) | {"from_hands": _from_hands(review.tables)},
        note,
    )


def _hand_log(review: InFull) -> Grid:
    shown = columns(
        rounds_with_cards="With cards",
        rounds_by_result="By result",
        with_cards_percent="With cards %",
        by_result_percent="By result %",
        unlogged_percent="Unlogged %",
    )
    note = "Unlogged is the share of the table's time with the log off. The rounds divide the rest."
    lines = [
        asdict(line.hand_log) | {"label": line.label} for line in review.tables if line.hand_log and not line.money_only
    ]
    return Grid("The hand log", TABLE + shown, lines, note=note)


def _luck(by: str, lines: Sequence[LuckLine], total: LuckLine, note: str) -> Grid:
    shown = columns(
        by, "rounds", "staked", win="Win by the log", theoretical="Theoretical win", deviations="House's luck"
    )
    title = f"Luck by {by}"
    return Grid(title, shown, rows(lines), asdict(total), note)
