"""The floor at a glance."""

from cli.render.cells import runs_of
from cli.render.document import Figures, Grid, Outline, columns, rows
from cli.render.layouts.alerts import alert_grid
from cli.render.layouts.floor import in_a_line
from cli.render.layouts.pit_log import pit_log
from ledger.api.results.report import Report
from ledger.reports.status import FloorView


def floor_view(report: Report[FloorView]) -> Outline:
    floor = report.figures
    figures = Figures(report.casino, [("Open shifts", ", ".join(floor.shifts) or "none")])
    if floor.totals:
        figures.items.insert(0, ("Totals", in_a_line(floor.totals)))
    if floor.uncounted_boxes:
        figures.items.append(("Boxes to count", ", ".join(floor.uncounted_boxes)))
    if report.not_signed_off:
        figures.items.append(("Not signed off", runs_of(report.not_signed_off)))
    if floor.rotation:
        figures.items.append(("Rotation", floor.rotation))
    if floor.earlier_notes:
        figures.items.append(("Earlier notes", f"{floor.earlier_notes:,}: pitbook shift show"))
    for shift, count in floor.unexplained.items():
        figures.items.append(("Unexplained variances", f"{count}: pitbook audit reconcile {shift}"))
    games = ["game"] if len({line.game for line in floor.tables}) > 1 else []
    shown = columns("table", *games, "dealer", "players", "limits", "rounds")
    shown += columns(pace="An hour", drop_estimate="Drop, about", win_logged="Win by log")
    way_on = "`pitbook table open` opens one." if floor.shifts else "`pitbook shift open day` starts a shift."
    tables = Grid("Open tables", shown, rows(floor.tables), empty=f"None. {way_on}")
    more = floor.alerts_waiting > sum(line.alert is not None for line in floor.alerts)
    alerts = alert_grid(floor.alerts, f"{floor.alerts_waiting} wait: `pitbook alert list`." if more else "")
    return Outline("The floor", [figures, tables, alerts, *pit_log(floor.pit_log)])
