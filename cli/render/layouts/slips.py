"""Fills and credits."""

from cli.render.document import Grid, Outline, columns, particulars, rows
from ledger.api.results.report import Report
from ledger.reports.history import HistoryLine
from ledger.reports.slips import SlipLine, SlipList, SlipSeries, SlipView


def history_grid(history: list[HistoryLine]) -> Grid:
    return Grid("History", columns(position="Entry") + columns("time", "by", "what"), rows(history))


def slip_grid(slips: list[SlipLine]) -> Grid:
    shown = columns("serial", "day", "kind", "table", "amount", "status", "variance", signed="Signed by")
    return Grid("Fills and credits", shown, rows(slips))


def slip_list(report: Report[SlipList], *, everything: bool) -> Outline:
    shown = columns("serial", "kind", "table", "amount", "raised", "status", "waits_for")
    title = "The latest slips" if everything else "Slips that wait"
    grid = Grid(title, shown, rows(report.figures.slips), empty="None. --all lists the finished ones too.")
    return Outline(title, [grid])


def slip_view(report: Report[SlipView]) -> Outline:
    slip = report.figures
    return Outline(f"Slip {slip.serial}", [particulars(slip, but=["history"]), history_grid(slip.history)])


def slip_series(report: Report[SlipSeries]) -> Outline:
    return Outline(f"Slips, {report.figures.period}", [slip_grid(report.figures.slips)])
