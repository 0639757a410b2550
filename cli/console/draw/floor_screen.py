"""The floor: a row for each open table, and what needs attention."""

from textual.strip import Strip

from cli.console.draw.styles import (
    BADGE,
    BLANK,
    BOLD,
    CHALK,
    FELT,
    MUTED,
    ROOM,
    TONES,
    amount,
    gain,
    left,
    on,
    padded,
    right,
    styled,
)
from cli.render.layouts.floor import in_a_line
from ledger.reports.alerts import AlertLine
from ledger.reports.status import FloorView
from ledger.reports.tables import TableLine

_HEADINGS = ("Table", "Dealer", "Players", "Limits", "Rounds", "An hour", "Drop, about", "Win by log")
_NAMES = 2


def draw_floor(floor: FloorView, chosen: int, width: int, height: int) -> list[Strip]:
    tables, alerts = floor.tables, floor.alerts
    below = min(len(alerts) + 2, max(height // 3, height - len(tables) - 3)) if alerts else 0
    room = max(height - below - 3, 1)
    chosen = min(chosen, len(tables) - 1)
    top = max(chosen, 0) // room * room
    more = f"  {top + 1} to {min(top + room, len(tables))} of {len(tables)} tables" if len(tables) > room else ""
    rows = _grid(tables[top : top + room], chosen - top, {alert.table for alert in alerts}, width)
    if not tables:
        rows = [styled("  No table is open. `table open --help` shows how to open one.")]
    totals = styled((f"    {in_a_line(floor.totals).capitalize()}", BOLD)) if floor.totals else BLANK
    felt = [*padded([totals, *rows], height - below - 1), styled((more, CHALK))]
    first = tables[chosen].table if tables and len(alerts) > below - 2 else ""
    return on(FELT, felt, width) + on(ROOM, padded(_alerts(alerts, first, below - 2), below), width)


def _grid(tables: list[TableLine], chosen: int, alerted: set[str], width: int) -> list[Strip]:
    grid = [[styled((heading, CHALK)) for heading in _HEADINGS], *map(_cells, tables)]
    widths = [max(cell.cell_length for cell in column) for column in zip(*grid, strict=True)]
    # Names give way before figures do.
    for column in range(_NAMES):
        widths[column] = max(6, min(widths[column], widths[column] + width - 5 - sum(widths) - len(widths)))
    gap = " " * max(1, min(6, (width - 5 - sum(widths)) // len(widths)))
    rows = []
    for number, cells in enumerate(grid, -1):
        aligned = [(left if n < _NAMES else right)(cell, widths[n]) for n, cell in enumerate(cells)]
        mark = "!" if number >= 0 and tables[number].table in alerted else " "
        row = styled(
            " ▸" if number == chosen else "  ", (mark, TONES["warn"]), " ", *(styled(each, gap) for each in aligned)
        )
        rows.append(styled((left(row, width).text, BADGE)) if number == chosen else row)
    return rows


def _cells(table: TableLine) -> list[Strip]:
    return [
        styled((table.table, BOLD)),
        *(styled(str(each)) for each in (table.dealer, table.players, table.limits, table.rounds, table.pace)),
        styled("" if table.drop_estimate is None else amount(table.drop_estimate)),
        styled("no log") if table.win_logged is None else gain(table.win_logged),
    ]


def _alerts(alerts: list[AlertLine], first: str, room: int) -> list[Strip]:
    """Where they do not all fit, those of the chosen table come first."""
    shown = sorted(alerts, key=lambda alert: alert.table != first)[: max(room, 0)]
    more = f": {len(shown)} of {len(alerts)}. `alert list` has them all." if len(shown) < len(alerts) else ""
    return [
        BLANK,
        styled((f" Alerts{more}", MUTED)),
        *(
            styled((f" ! {alert.table}  ", TONES["warn"] + BOLD), alert.detail, (_number(alert), MUTED))
            for alert in shown
        ),
    ]


def _number(alert: AlertLine) -> str:
    return f"  alert ack {alert.alert}" if alert.alert else ""
