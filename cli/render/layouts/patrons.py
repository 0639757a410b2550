"""The patrons."""

from cli.render.document import Grid, Outline, columns, particulars, rows
from cli.render.layouts.markers import marker_grid
from cli.render.layouts.pit_log import pit_log
from cli.render.layouts.ratings import visit_grid
from ledger.api.results.report import Report
from ledger.reports.patrons import PatronList, PatronView


def patron_list(report: Report[PatronList]) -> Outline:
    shown = columns("patron", "name", "credit", "owed", "excluded")
    if any(line.excluded_until for line in report.figures.patrons):
        shown += columns(excluded_until="Until")
    return Outline("Patrons", [Grid("Patrons", shown, rows(report.figures.patrons))])


def patron_view(report: Report[PatronView]) -> Outline:
    patron = report.figures
    left_out = ["markers", "visits", "pit_log", *(["credit_today"] if patron.credit_today == patron.credit else [])]
    if not patron.excluded_until:
        left_out.append("excluded_until")
    return Outline(
        patron.patron,
        [
            particulars(patron, but=left_out),
            marker_grid("Open markers", patron.markers),
            visit_grid(patron.visits, columns("day", "tables")),
            *pit_log(patron.pit_log),
        ],
    )
