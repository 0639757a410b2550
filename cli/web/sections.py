"""A report's layout as a page shows it: the same sections, with each figure a link to what makes it up."""

from typing import Any

from msgspec.structs import replace

from cli.render.cells import is_number, rows_and_totals, show, shown, without_commands
from cli.render.document import Cells, Chart, Figures, Grid, Ranges, Section
from cli.render.plot import NOTHING, bars, plot
from cli.web.page import url

_EVENTS = {
    **dict.fromkeys(("opener", "opener_variance"), "TableOpened TrayRecounted"),
    "closer": "TableClosed TrayRecounted",
    "fills": "FillReceived FillRecounted",
    "credits": "CreditSent CreditReturned FillRecounted",
    "buy_ins": "ChipsBought EntryReversed",
    "markers_issued": "MarkerIssued EntryReversed",
    **dict.fromkeys(("markers_repaid_chips", "markers_repaid_cash"), "MarkerRepaid EntryReversed"),
    **dict.fromkeys(("box_expected", "box_variance"), "ChipsBought MarkerRepaid EntryReversed BoxCounted BoxRecounted"),
    "box": "BoxCounted BoxRecounted",
    "drop": "ChipsBought MarkerIssued MarkerRepaid EntryReversed BoxCounted BoxRecounted",
}
"""The entries behind each figure of a table's line. Any other figure has all that moved money."""
_OF_ROUNDS = ("rounds", "win_logged", "theoretical", "staked")


def drawn(section: Section, period: str | None = None, most: int | None = None) -> dict[str, Any]:
    """`period` is that of the rows which name none."""
    if isinstance(section, Grid) and most and len(section.rows) > most:
        note = f"These are the first {most} of {len(section.rows):,} rows. A download has them all."
        section = replace(section, rows=section.rows[:most], note=f"{note} {section.note}")
    heading = {"title": show(section.title), "note": without_commands(show(section.note))}
    match section:
        case Grid() if section.rows and section.columns:
            return heading | {"type": "grid"} | _grid(section, period)
        case Grid():
            return heading | {"type": "empty", "text": without_commands(show(section.empty)) or "None."}
        case Figures():
            return heading | {"type": "figures", "pairs": [(show(label), show(each)) for label, each in section.items]}
        case Ranges():
            return heading | {"type": "ranges", "bars": bars(section)}
        case Chart():
            found = plot(section)
            return heading | ({"type": "chart", "plot": found} if found else {"type": "empty", "text": NOTHING})


def _grid(grid: Grid, period: str | None) -> dict[str, Any]:
    columns, rows = shown(grid), []
    for number, row in enumerate(rows_and_totals(grid)):
        is_a_sum = number == len(grid.rows) or number in grid.subtotals
        cells = [
            (
                without_commands(column.cells[number]),
                column.kind + (" finding" if number in column.findings else ""),
                None if is_a_sum else _link(row, declared.key, period),
            )
            for declared, column in zip(grid.columns, columns, strict=True)
        ]
        rows.append((is_a_sum, cells))
    return {"columns": columns, "rows": rows}


def _link(row: Cells, key: str, period: str | None) -> str | None:
    value, table = row.get(key), row.get("table")
    period = row.get("shift") or row.get("day") or period
    if value is None or value == "":
        return None
    if key == "round" and table and str(value).isdigit():
        return url("replay", table, value)
    if key == "rounds" and table and isinstance(value, tuple) and value:
        return url("replay", table, value[0])
    if key == "position" and isinstance(value, int):
        return url("reports", "log", first=value, last=value)
    if key == "patron":
        return url("reports", "patron", patron=value)
    if key == "serial":
        return url("reports", "marker" if "patron" in row else "slip", serial=value)
    if key == "shift":
        return url("reports", "shift", shift=value)
    if not (table and period and is_number(value)):
        return None
    if key in _OF_ROUNDS:
        return url("reports", "rounds", table=table, period=period)
    return url(
        "reports",
        "log",
        table=table,
        period=str(period)[:10],
        types=_EVENTS.get(key),
        money=1 if key not in _EVENTS else None,
    )
