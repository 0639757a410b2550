"""The shift's report."""

from collections.abc import Sequence
from decimal import Decimal

from msgspec.structs import asdict

from cli.render.document import Chart, Figures, Grid, Outline, Section, columns, rows, subtotalled
from cli.render.layouts import judged
from cli.render.layouts.exceptions import exception_sections
from cli.render.layouts.judged import TABLE
from cli.render.layouts.markers import marker_grid
from cli.render.layouts.pit_log import pit_log
from cli.render.layouts.shifts import standing
from cli.render.layouts.slips import slip_grid
from ledger.api.results.report import Report
from ledger.api.results.sheets import SheetLine
from ledger.reports.shift import InFull, LuckLine, ShiftReport, Totals

_HOW_TO_READ_LUCK = (
    "The house's luck is how far its win is from the expected one, in standard deviations. Below zero, the players "
    "did better. "
    "Chance alone puts about 1 line in 20 beyond 2 either way, and 1 in 370 beyond 3; more where rounds are few. "
    "The expected win assumes basic strategy. Staked leaves out doubles and splits."
)


def shift_report(report: Report[ShiftReport]) -> Outline:
    shift = report.figures
    sections = in_full_sections(shift, several_shifts=False)
    return Outline(
        f"Shift report, {shift.shift} ({standing(shift.status, shift.signed_off_by)})",
        sections,
        ("Pit boss", "Shift manager", "Auditor"),
    )


def in_full_sections(review: InFull, *, several_shifts: bool) -> list[Section]:
    points = [(point.time, point.amount) for point in review.win_through_time]
    return [
        headline_figures(review.totals, review.tables),
        *judged.morning(review),
        _master_sheet(review),
        *judged.picture(review, review.tables),
        *judged.against_the_log(review, review.tables, several_shifts=several_shifts),
        Chart(
            "The win through time",
            points,
            "By the log, and by the counts where it was off. Tables run for their money are left out.",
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


def headline_figures(totals: Totals, tables: Sequence[SheetLine]) -> Figures:
    by_the_log = _from_hands(tables)
    every_hand = all(line.logged_percent == 100 for line in tables)
    return Figures(
        "",
        [
            ("Drop", totals.drop),
            ("Win, counted", totals.win_counted),
            ("Win, logged" if every_hand else "Win, of keyed hands", by_the_log),
            ("Hold %", totals.hold_percent),
            ("Rounds", totals.rounds),
        ],
    )


def _from_hands(tables: Sequence[SheetLine]) -> Decimal | None:
    """The JSON's `win_logged` also has what the counts showed while the log was off."""
    logged = [line.win_logged - line.win_unlogged for line in tables if line.win_logged is not None]
    return sum(logged, Decimal(0)) if logged else None


def _master_sheet(review: InFull) -> Grid:
    repaid = {"markers_repaid_chips": "Repaid, chips"} if review.totals.markers_repaid_chips else {}
    shown = columns("opener", "fills", "credits", "closer", "drop", **repaid, win_counted="Win", hold_percent="Hold %")
    note = "Win is closer - opener + credits - fills + drop, less markers repaid in chips."
    sheet = Grid(
        "Master game sheet", TABLE + shown, rows(review.tables), asdict(review.totals), note, "No table opened."
    )
    return subtotalled(sheet, "game", review.games)


def _paid_out(review: InFull) -> list[Grid]:
    lines = [line for line in review.tables if line.promotions or line.rulings or line.coupons or line.coupons_expected]
    shown = columns("coupons", "coupon_variance", coupon_wins="Won on coupons", goodwill="Goodwill")
    shown += columns(promotions="Cost of promotions", rulings="Rulings paid")
    note = "Coupons are counted at face value, and are no part of the drop. Each win is after all that was paid here."
    return [Grid("Promotions and rulings", TABLE + shown, rows(lines), asdict(review.totals), note)] if lines else []


def _play_and_credit(review: InFull) -> Grid:
    shown = columns(
        rounds="Rounds",
        logged_percent="Logged %",
        from_hands="Win of keyed hands",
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
    shown = columns(by, "rounds", "staked", "win", theoretical="Expected win", deviations="House's luck")
    title = f"Luck by {by}"
    return Grid(title, shown, rows(lines), asdict(total), note if lines else "", "No rounds were logged.")
