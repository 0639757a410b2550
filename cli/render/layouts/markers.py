"""Markers."""

from cli.render.document import Grid, Outline, columns, particulars, rows
from cli.render.layouts.slips import history_grid
from ledger.api.results.report import Report
from ledger.reports.markers import MarkerLine, MarkerList, MarkerView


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
