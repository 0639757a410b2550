"""Slips and markers."""

from cli.render.document import Grid, Outline, columns, particulars, rows
from ledger.api.results.paper import (
    HistoryLine,
    MarkerLine,
    MarkerList,
    MarkerView,
    SlipLine,
    SlipList,
    SlipSeries,
    SlipView,
)
from ledger.api.results.report import Report


def history_grid(history: list[HistoryLine]) -> Grid:
    return Grid("History", columns(position="Entry") + columns("time", "by", "what"), rows(history))


def slip_grid(slips: list[SlipLine]) -> Grid:
    shown = columns("serial", "kind", "table", "amount", "status", "variance", signed="Signed by")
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


def marker_grid(title: str, markers: list[MarkerLine]) -> Grid:
    shown = columns("serial", "patron", "table", "day", "amount", in_pit="In the pit", at_cage="At the cage")
    totals = {
        "amount": sum(marker.amount for marker in markers),
        "in_pit": sum(marker.in_pit for marker in markers),
        "at_cage": sum(marker.at_cage for marker in markers),
    }
    return Grid(title, shown + columns("status"), rows(markers), totals)


def marker_list(report: Report[MarkerList], *, everything: bool = False) -> Outline:
    title = "Markers" if everything else "Open markers"
    return Outline(title, [marker_grid(title, report.figures.markers)])


def marker_view(report: Report[MarkerView]) -> Outline:
    marker = report.figures
    return Outline(f"Marker {marker.serial}", [particulars(marker, but=["history"]), history_grid(marker.history)])
