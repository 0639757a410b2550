"""A day, or a period."""

from datetime import datetime, time
from decimal import Decimal
from itertools import accumulate

from msgspec.structs import asdict

from cli.render.document import Chart, Figures, Grid, Outline, Section, columns, rows, subtotalled, without_the_empty
from cli.render.layouts import front_page, judged
from cli.render.layouts.shift import in_full
from cli.render.layouts.shifts import standing
from cli.render.layouts.tape import what_the_tape_proves
from ledger.api.results.report import Report
from ledger.reports.day import DayReport, PeriodReport
from ledger.reports.roll_forward import RollForward


def day_report(report: Report[DayReport]) -> Outline:
    day = report.figures
    shown = columns("shift", "status", "rounds", "drop")
    shown += columns(win_counted="Win", hold_percent="Hold %", signed_off_by="Signed off")
    shifts = [asdict(each) | {"status": standing(each.status, each.signed_off_by)} for each in day.shifts]
    sheet, appendix = front_page.days_sheet(day), list[Section]([Grid("Shifts", shown, shifts)])
    if len({line.table for line in day.tables}) < len(day.tables):
        appendix.append(front_page.master_sheet(day, "Each shift's sheet"))
    outline = Outline(
        f"Day report, {day.day} ({standing(day.status, day.signed_off)})",
        [sheet],
        ("Casino manager", "Auditor"),
        signed_by={"Auditor": day.shifts[-1].signed_off_by if day.signed_off else None},
        appendix=[*appendix, *what_the_tape_proves(day.tape)],
    )
    return in_full(outline, day, str(day.day), several_shifts=len(day.shifts) > 1)


def period_report(report: Report[PeriodReport]) -> Outline:
    period = report.figures
    totals = asdict(period.totals)
    headlines = front_page.headlines(period.totals)
    if period.win_adjusted != period.totals.win_counted:
        headlines.items.insert(2, ("Win, adjusted", period.win_adjusted))
    money = columns("fills", "credits", "drop", win_counted="Win", hold_percent="Hold %")
    days = [asdict(each) | {"status": standing(each.status, each.signed_off)} for each in period.days]
    won = accumulate(each.win_counted or Decimal(0) for each in period.days)
    tables = Grid(
        "By table", columns("table", "rounds") + money + columns("promotions", "tokes"), rows(period.by_table), totals
    )
    adjusted = columns(day="Booked on", of="For") + columns("table", "amount", "by", "detail")
    findings = columns("day", detail="Finding")
    sections: list[Section] = [
        headlines,
        *([Figures("", [("Takes adjustments until", period.open_until)])] if period.open_until else []),
        Grid("By day", columns("day", "status", "rounds") + money, days, totals),
        Chart(
            "The win so far, by day",
            [(datetime.combine(each.day, time()), win) for each, win in zip(period.days, won, strict=True)],
        ),
        subtotalled(tables, "game", rows(period.games)),
        _markers(period.markers_rolled),
        Grid("Adjustments", adjusted, rows(period.adjustments)),
        judged.variance_totals(period.findings),
        Grid(
            "Variances not yet explained",
            findings,
            rows(each for each in period.findings if each.way_on),
            tab="Unexplained",
        ),
        Grid("Concerns", columns("day", "amount", detail="Concern", answer="Answer"), rows(period.concerns)),
        judged.in_view(period.in_view),
    ]
    title = f"Period report, {period.period} ({standing(period.status, period.signed_off)})"
    return Outline(
        title, [*without_the_empty(sections), *what_the_tape_proves(period.tape)], ("Casino manager", "Auditor")
    )


def _markers(rolled: RollForward) -> Grid:
    steps = {
        "Owed at the start": rolled.owed_at_start,
        "Issued": rolled.issued,
        "Repaid at tables": 0 - rolled.repaid_at_tables,
        "Settled at the cage": 0 - rolled.settled_at_cage,
        "Cancelled": 0 - rolled.cancelled,
    }
    note = "That is the books' balance of markers in the pit and at the cage."
    if rolled.in_the_books != rolled.owed_at_end:
        note = f"The books have {rolled.in_the_books:,}. They leave a table out until its box is counted."
    lines = [{"what": what, "amount": amount} for what, amount in steps.items()]
    end = {"what": "Owed at the end", "amount": rolled.owed_at_end}
    return Grid("Markers, rolled forward", columns(what="", amount="Amount"), lines, end, note, tab="Markers")
