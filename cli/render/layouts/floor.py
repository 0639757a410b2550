"""How the floor is doing."""

from itertools import accumulate

from msgspec.structs import asdict

from cli.render.document import Chart, Figures, Grid, Outline, Section, columns, rows
from ledger.api.results.report import Report
from ledger.reports.floor import FloorReport
from ledger.reports.takings import Takings

_ESTIMATES = "An estimate is rounded. With no hand log, it has the win only as far as the latest count."


def in_a_line(totals: Takings) -> str:
    hold = "" if totals.hold is None else f", hold {totals.hold:.1f}%"
    return f"drop {totals.drop:,}, win {totals.win:,}{hold} ({totals.basis})"


def floor_report(report: Report[FloorReport]) -> Outline:
    floor, totals = report.figures, report.figures.totals
    figures = Figures("", [("Totals", in_a_line(totals)), ("Theoretical win", totals.theoretical)])
    if usual := floor.usual:
        hold = "" if usual.hold is None else f", hold {usual.hold:.1f}%"
        over = "last week" if usual.weeks == 1 else f"mean of {usual.weeks} weeks"
        figures.items.append(
            ("This weekday's usual", f"drop {usual.drop:,}, win {usual.win:,}{hold} ({over}, to the end)")
        )
    win, note = ("Win", "") if totals.basis == "counted" else ("Estimated win", _ESTIMATES)
    money = columns("drop", win=win, hold="Hold %", theoretical="Theoretical win") + columns("players", "basis")
    sections: list[Section] = [
        figures,
        Grid("By table", columns(label="Table") + money, rows(floor.tables), asdict(totals) | {"label": "All"}, note),
    ]
    if len(floor.games) > 1:
        sections.append(Grid("By game", columns("game") + money, rows(floor.games)))
    shown = columns("hour", "drop", win=win, theoretical="Theoretical win", heads="Head count")
    sections.append(Grid("By hour", shown, rows(floor.hours)))
    if len(floor.hours) > 2:
        sections.append(win_by_hour(floor))
    return Outline(f"The floor, {floor.shift}", sections)


def win_by_hour(floor: FloorReport) -> Chart:
    so_far = accumulate(each.win for each in floor.hours)
    win = "Win" if floor.totals.basis == "counted" else "Estimated win"
    return Chart(f"{win} so far, by hour", list(zip((each.hour for each in floor.hours), so_far, strict=True)))
