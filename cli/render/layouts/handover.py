"""The hand-over. On paper it keeps to one page, so on a busy night its lists run on as paragraphs, and may be cut."""

from itertools import accumulate

from msgspec.structs import asdict, replace

from cli.render.cells import show
from cli.render.document import Figures, Grid, Outline, Section, columns, rows
from cli.render.layouts.alerts import alert_grid
from cli.render.layouts.floor import in_a_line
from cli.render.layouts.pit_log import pit_log
from ledger.api.results.report import Report
from ledger.reports.handover import HandOver

_LINES, _LETTERS = 22, 2200
"""That fit on the page, as grids or as paragraphs."""


def hand_over(report: Report[HandOver], *, in_full: bool = False) -> Outline:
    found = report.figures
    figures = Figures("", [("Totals", in_a_line(found.totals))] if found.totals else [])
    lists = {
        "Tables to roll or close": found.tables_to_roll,
        "To confirm": [f"{each.name}'s word for {each.amount:,}" for each in found.to_confirm],
    }
    grids = _in_grids(found)
    wrapped = sum(len(each.note) // 50 for each in found.notes) + len(found.tables_to_roll) // 10
    if not in_full and sum(len(grid.rows) + 3 for grid in grids) + wrapped > _LINES:
        grids = []
        lists |= _in_sentences(found)
    figures.items.extend(_to_fit(lists))
    if found.closed_by:
        figures.items.append(("Closed by", ", ".join(found.closed_by)))
    sections: list[Section] = [figures, *grids]
    title = f"Hand-over of {found.shift}" + (f" to {found.to.partition('/')[2]}" if found.to else "")
    bosses = ("The boss who leaves", "The boss who takes over")
    return Outline(title, sections, bosses, signed_by=dict(zip(bosses, found.closed_by, strict=False)))


def _in_grids(found: HandOver) -> list[Grid]:
    players = [asdict(each) | {"name": each.name or ""} for each in found.players]
    grids = [
        Grid("Slips in transit", columns("serial", "kind", "table", "amount", "waits_for"), rows(found.slips)),
        Grid("Markers in the pit", columns("serial", "patron", "name", "table", "amount"), rows(found.markers)),
        replace(alert_grid(found.alerts), title="Open alerts"),
        Grid("Players to watch", columns("player", "name", "seats", "bought", "owes", "result"), players),
        *pit_log(found.notes),
    ]
    return [grid for grid in grids if grid.rows]


def _in_sentences(found: HandOver) -> dict[str, list[str]]:
    return {
        "Slips in transit": [
            f"{each.kind} {each.serial} of {each.amount:,} at {each.table}, for the {each.waits_for}"
            for each in found.slips
        ],
        "Markers in the pit": [f"no. {each.serial}, {each.patron}, {each.amount:,}" for each in found.markers],
        "Open alerts": [f"no. {each.alert}, {each.table}: {each.detail.rstrip('.')}" for each in found.alerts],
        "Players to watch": [
            f"{each.name or each.player} at {show(each.seats)}, bought {show(each.bought)}, "
            f"result {show(each.result, signed=True)}"
            for each in found.players
        ],
        "Notes, latest first": [f"{each.time:%H:%M} {each.by}: {each.note}" for each in reversed(found.notes)],
    }


def _to_fit(lists: dict[str, list[str]]) -> list[tuple[str, str]]:
    """The short lists are whole, and the long ones share the room that is left."""
    room, texts = _LETTERS, {}
    for done, label in enumerate(sorted(lists, key=lambda label: sum(map(len, lists[label])))):
        items, share = lists[label], room // (len(lists) - done)
        fitting = sum(length <= share for length in accumulate(len(item) + 3 for item in items))
        more = [f"and {len(items) - fitting} more" if fitting else f"{len(items)}, too long to print"]
        texts[label] = " · ".join(items if fitting == len(items) else [*items[:fitting], *more])
        room -= len(texts[label])
    return [(label, texts[label] or "none") for label in lists]
