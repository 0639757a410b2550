"""The shift's report, the day's, the reconciliation and the exceptions."""

from collections.abc import Sequence
from datetime import datetime, time
from decimal import Decimal
from itertools import accumulate

from msgspec.structs import asdict

from cli.render.document import Chart, Figures, Grid, Outline, Section, columns, rows, subtotalled
from cli.render.layouts import judged
from cli.render.layouts.floor import pit_log, standing
from cli.render.layouts.judged import TABLE
from cli.render.layouts.paper import marker_grid, slip_grid
from ledger.api.results.report import Report
from ledger.api.results.review import (
    DayReport,
    DaysReport,
    ExceptionList,
    InFull,
    LuckLine,
    PeriodReport,
    Reconciliation,
    SheetLine,
    ShiftReport,
    Totals,
)

_HOW_TO_READ_LUCK = (
    "The house's luck is how far its win is from the expected one, in standard deviations. Below zero, the players "
    "did better. "
    "Chance alone puts about 1 line in 20 beyond 2 either way, and 1 in 370 beyond 3; more where rounds are few. "
    "The expected win assumes basic strategy. Staked leaves out doubles and splits."
)


def shift_report(report: Report[ShiftReport]) -> Outline:
    shift = report.figures.shift
    sections = _in_full(report.figures.review, several_shifts=False)
    return Outline(
        f"Shift report, {shift.shift} ({standing(shift)})", sections, ("Pit boss", "Shift manager", "Auditor")
    )


def days_report(report: Report[DaysReport]) -> Outline:
    day, period = report.figures.day, report.figures.period
    return _day(day) if day else _period(period) if period else Outline("", [])


def _standing(status: str, signed_off: bool) -> str:
    return "signed off" if signed_off else "counted" if status == "final" else status


def _day(day: DayReport) -> Outline:
    sections = _in_full(day.review, several_shifts=len(day.shifts) > 1)
    shown = columns("shift", "status", "rounds", "drop")
    shown += columns(win_counted="Win", hold_percent="Hold %", signed_off_by="Signed off")
    shifts = [asdict(each.shift) | asdict(each.totals) | {"status": standing(each.shift)} for each in day.shifts]
    sections.insert(2 if day.review.morning else 1, Grid("Shifts", shown, shifts))
    return Outline(
        f"Day report, {day.day} ({_standing(day.status, day.signed_off)})", sections, ("Casino manager", "Auditor")
    )


def _period(period: PeriodReport) -> Outline:
    totals = asdict(period.totals)
    headlines = _headlines(period.totals, period.tables)
    if period.win_adjusted != period.totals.win_counted:
        headlines.items.insert(2, ("Win, adjusted", period.win_adjusted))
    money = columns("fills", "credits", "drop", win_counted="Win", hold_percent="Hold %")
    days = [
        asdict(each.totals) | {"day": each.day, "status": _standing(each.status, each.signed_off)}
        for each in period.days
    ]
    won = accumulate(each.totals.win_counted or Decimal(0) for each in period.days)
    tables = Grid(
        "By table", columns("table", "rounds") + money + columns("promotions", "tokes"), rows(period.by_table), totals
    )
    adjusted = columns(day="Booked on", of="For") + columns("table", "amount", "by", "detail")
    findings = columns("day", detail="Finding", standing="Explanation, or what next")
    sections: list[Section] = [
        headlines,
        Grid("By day", columns("day", "status", "rounds") + money, days, totals),
        Chart(
            "The win so far, by day",
            [(datetime.combine(each.day, time()), win) for each, win in zip(period.days, won, strict=True)],
        ),
        subtotalled(tables, "game", period.games),
        *([Grid("Adjustments", adjusted, rows(period.adjustments))] if period.adjustments else []),
        judged.variance_totals(period.findings),
        Grid(
            "Variances not yet explained",
            findings,
            rows(each for each in period.findings if not (each.explanation or each.tolerated)),
            tab="Unexplained",
        ),
        Grid("Concerns", columns("day", "amount", detail="Concern", answer="Answer"), rows(period.concerns)),
    ]
    title = f"Period report, {period.period} ({_standing(period.status, period.signed_off)})"
    return Outline(title, sections, ("Casino manager", "Auditor"))


def reconciliation(report: Report[Reconciliation], *, in_full: bool = True) -> Outline:
    found, shift = report.figures, report.figures.shift
    sections: list[Section] = [*judged.morning(found), *judged.picture(found, found.tables)]
    if in_full:
        sections += [*judged.against_the_log(found, found.tables, several_shifts=False), *_sums(found.tables)]
    return Outline(f"Reconciliation, {shift.shift} ({standing(shift)})", sections)


def exception_list(report: Report[ExceptionList]) -> Outline:
    return Outline(f"Exceptions, {report.figures.period}", _exceptions(report.figures), ("Auditor",))


def _in_full(review: InFull, *, several_shifts: bool) -> list[Section]:
    points = [(point.time, point.amount) for point in review.win_through_time]
    return [
        _headlines(review.totals, review.tables),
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
        *_exceptions(review),
        _luck("table", review.luck_by_table, review.luck, _HOW_TO_READ_LUCK),
        _luck("dealer", review.luck_by_dealer, review.luck, "The same rounds, by who dealt them."),
        Grid("Auditor's notes", columns("time", "by", "note"), rows(review.notes)),
    ]


def _headlines(totals: Totals, tables: Sequence[SheetLine]) -> Figures:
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
    dated = columns("day") if isinstance(found, ExceptionList) else []
    shown = dated + columns(position="Entry") + columns("time", "table", "kind", "detail", "by")
    signers = columns("name", "corrections", moved="Money moved")
    keyers = columns("name", "typos", reopened="After settling", moved="Money moved", to_players="To the players")
    note = "To the players is what they gained over what was first keyed as paid. Honest typos go both ways."
    return [
        Grid("Exceptions", shown, rows(found.exceptions)),
        Grid("Corrections by signer", signers, rows(found.corrections_by_signer)),
        *([Grid("Typos by keyer", keyers, rows(found.typos_by_keyer), note=note)] if found.typos_by_keyer else []),
    ]


def _luck(by: str, lines: Sequence[LuckLine], total: LuckLine, note: str) -> Grid:
    shown = columns(by, "rounds", "staked", "win", theoretical="Expected win", deviations="House's luck")
    title = f"Luck by {by}"
    return Grid(title, shown, rows(lines), asdict(total), note if lines else "", "No rounds were logged.")
