"""The hand-over. It keeps to one page, so a long list shows its start and says how much is left."""

from msgspec.structs import asdict, replace

from cli.render.document import Figures, Grid, Outline, Section, columns, rows
from cli.render.layouts.alerts import alert_grid
from cli.render.layouts.floor import in_a_line
from cli.render.layouts.pit_log import pit_log
from ledger.api.results.report import Report
from ledger.reports.handover import HandOver

_ROWS = 18
"""That fit on the page, among all of its lists."""


def hand_over(report: Report[HandOver], *, in_full: bool = False) -> Outline:
    found = report.figures
    figures = Figures("", [("Totals", in_a_line(found.totals))] if found.totals else [])
    figures.items.append(("Tables to roll or close", ", ".join(found.tables_to_roll) or "none"))
    if found.to_confirm:
        figures.items.append(("To confirm", ", ".join(f"{each.name} ({each.amount:,})" for each in found.to_confirm)))
    if found.closed_by:
        figures.items.append(("Closed by", ", ".join(found.closed_by)))
    players = [asdict(each) | {"name": each.name or ""} for each in found.players]
    lists = [
        Grid("Slips in transit", columns("serial", "kind", "table", "amount", "waits_for"), rows(found.slips)),
        Grid("Markers in the pit", columns("serial", "patron", "name", "table", "amount"), rows(found.markers)),
        replace(alert_grid(found.alerts), title="Open alerts"),
        Grid("Players to watch", columns("player", "name", "seats", "bought", "owes", "result"), players),
        *pit_log(found.notes[::-1]),
    ]
    grids = [grid for grid in lists if grid.rows]
    sections: list[Section] = [figures, *(grids if in_full else _to_fit(grids))]
    title = f"Hand-over of {found.shift}" + (f" to {found.to.partition('/')[2]}" if found.to else "")
    bosses = ("The boss who leaves", "The boss who takes over")
    return Outline(title, sections, bosses, signed_by=dict(zip(bosses, found.closed_by, strict=False)))


def _to_fit(grids: list[Grid]) -> list[Grid]:
    most = next(most for most in range(_ROWS, 0, -1) if sum(min(len(grid.rows), most) for grid in grids) <= _ROWS)
    return [
        replace(grid, title=f"{grid.title}: {most} of {len(grid.rows)}", rows=grid.rows[:most])
        if len(grid.rows) > most
        else grid
        for grid in grids
    ]
