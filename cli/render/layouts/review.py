"""The shift's report, the day's, the reconciliation and the exceptions."""

from collections.abc import Sequence

from msgspec.structs import asdict

from cli.render.document import Chart, Figures, Grid, Outline, Section, columns, rows, subtotalled
from cli.render.layouts import judged
from cli.render.layouts.floor import pit_log
from cli.render.layouts.judged import TABLE
from cli.render.layouts.paper import marker_grid, slip_grid
from ledger.api.results.report import Report
from ledger.api.results.review import (
    DayReport,
    ExceptionList,
    InFull,
    LuckLine,
    Reconciliation,
    SheetLine,
    ShiftReport,
)

_HOW_TO_READ_LUCK = (
    "Deviations is win less theoretical, in standard deviations; below zero, the players did better. "
    "Chance alone puts about 1 line in 20 beyond 2 either way, and 1 in 370 beyond 3; more where rounds are few. "
    "Theoretical assumes basic strategy. Staked leaves out doubles and splits."
)


def shift_report(report: Report[ShiftReport]) -> Outline:
    shift = report.figures.shift
    sections = _in_full(report.figures.review, several_shifts=False)
    return Outline(f"Shift report, {shift.shift} ({shift.status})", sections, ("Pit boss", "Shift manager", "Auditor"))


def day_report(report: Report[DayReport]) -> Outline:
    day = report.figures
    sections = _in_full(day.review, several_shifts=len(day.shifts) > 1)
    shown = columns("shift", "status", "rounds", "drop")
    shown += columns(win_counted="Win", hold_percent="Hold %", signed_off_by="Signed off")
    sections.insert(
        2 if day.review.morning else 1,
        Grid("Shifts", shown, [asdict(each.shift) | asdict(each.totals) for each in day.shifts]),
    )
    return Outline(f"Day report, {day.day} ({day.status})", sections, ("Casino manager", "Auditor"))


def reconciliation(report: Report[Reconciliation], *, in_full: bool = True) -> Outline:
    found, shift = report.figures, report.figures.shift
    sections: list[Section] = [*judged.morning(found), *judged.picture(found, found.tables)]
    if in_full:
        sections += [*judged.against_the_log(found, found.tables, several_shifts=False), *_sums(found.tables)]
    return Outline(f"Reconciliation, {shift.shift} ({shift.status})", sections)


def exception_list(report: Report[ExceptionList]) -> Outline:
    return Outline(f"Exceptions, {report.figures.period}", _exceptions(report.figures), ("Auditor",))


def _in_full(review: InFull, *, several_shifts: bool) -> list[Section]:
    totals = review.totals
    headlines = Figures(
        "",
        [
            ("Drop", totals.drop),
            ("Win, counted", totals.win_counted),
            (
                "Win, where logged" if any(line.money_only for line in review.tables) else "Win, logged",
                totals.win_logged,
            ),
            ("Hold %", totals.hold_percent),
            ("Rounds", totals.rounds),
        ],
    )
    points = [(point.time, point.amount) for point in review.win_through_time]
    return [
        headlines,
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
        marker_grid("Markers, as they stand now", review.markers),
        *pit_log(review.pit_log),
        *_exceptions(review),
        _luck("table", review.luck_by_table, review.luck, _HOW_TO_READ_LUCK),
        _luck("dealer", review.luck_by_dealer, review.luck, "The same rounds, by who dealt them."),
        Grid("Auditor's notes", columns("time", "by", "note"), rows(review.notes)),
    ]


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
        win_logged="Logged win",
        win_unlogged="By count",
        markers_issued="Markers",
        markers_repaid_chips="Repaid, chips",
        markers_repaid_cash="Repaid, cash",
        tokes="Tokes",
    )
    note = "By count is the win of any time with no hand log. Where a table has a logged win, it is part of that."
    return Grid("Play and credit", TABLE + shown, rows(review.tables), asdict(review.totals), note)


def _hand_log(review: InFull) -> Grid:
    shown = columns(
        rounds_with_cards="With cards",
        rounds_by_result="By result",
        with_cards_percent="With cards %",
        by_result_percent="By result %",
        unlogged_percent="Unlogged %",
    )
    note = "Unlogged is the share of the table's time with the log off. The rounds divide the rest."
    lines = [asdict(line.hand_log) | {"label": line.label} for line in review.tables if not line.money_only]
    return Grid("The hand log", TABLE + shown, lines, note=note)


def _sums(tables: list[SheetLine]) -> list[Section]:
    tray = columns(
        opener="Opener",
        fills="+ Fills",
        credits="- Credits",
        buy_ins="- Buy-ins",
        markers_issued="- Markers",
        markers_repaid_chips="+ Repaid",
        win_logged="+ Win",
        tray_expected="= Expected",
    )
    box = columns(buy_ins="Buy-ins", markers_repaid_cash="+ Repaid in cash", box_expected="= Expected")
    blind = "Counts are blind: an expected figure is shown once its count is stored."
    return [
        Grid("What each tray should hold", TABLE + tray, rows(line for line in tables if not line.money_only)),
        Grid("What each box should hold", TABLE + box, rows(tables), note=blind),
    ]


def _exceptions(found: InFull | ExceptionList) -> list[Section]:
    shown = columns(position="Entry") + columns("time", "table", "kind", "detail", "by")
    signers = columns("name", "corrections", moved="Money moved")
    keyers = columns("name", "typos", reopened="After settling", moved="Money moved", to_players="To the players")
    note = "To the players is what they gained over what was first keyed as paid. Honest typos go both ways."
    return [
        Grid("Exceptions", shown, rows(found.exceptions)),
        Grid("Corrections by signer", signers, rows(found.corrections_by_signer)),
        *([Grid("Typos by keyer", keyers, rows(found.typos_by_keyer), note=note)] if found.typos_by_keyer else []),
    ]


def _luck(by: str, lines: Sequence[LuckLine], total: LuckLine, note: str) -> Grid:
    shown = columns(by, "rounds", "staked", "win", "theoretical", "deviations")
    title = f"Win against theoretical, by {by}"
    return Grid(title, shown, rows(lines), asdict(total), note if lines else "", "No rounds were logged.")
