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


def marker_grid(title: str, markers: list[MarkerLine]) -> Grid:
    shown = columns("serial", "patron", "table", "day", "amount", in_pit="In the pit", at_cage="At the cage")
    totals = {
        "amount": sum(marker.amount for marker in markers),
        "in_pit": sum(marker.in_pit for marker in markers),
        "at_cage": sum(marker.at_cage for marker in markers),
    }
    return Grid(title, shown + columns("status", age_days="Days"), rows(markers), totals, tab="Markers")


def marker_list(report: Report[MarkerList], *, everything: bool = False) -> Outline:
    found = report.figures
    title = "Markers" if everything else f"Open markers at the end of {found.as_of}" if found.as_of else "Open markers"
    ageing = [Grid("Ageing", columns("age", "markers", "owed"), rows(found.ageing))] if found.markers else []
    return Outline(title, [marker_grid(title, found.markers), *ageing])


def marker_view(report: Report[MarkerView]) -> Outline:
    marker = report.figures
    shown = columns(position="Entry") + columns("time", "amount", "paid_in", place="Where", by="By")
    repayments = Grid("Repayments", shown, rows(marker.repayments))
    return Outline(
        f"Marker {marker.serial}",
        [particulars(marker, but=["history", "repayments"]), repayments, history_grid(marker.history)],
    )
