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
    ink,
    left,
    on,
    padded,
    right,
)
from ledger.reports.model import Row

_HEADINGS = ("Table", "Dealer", "Players", "Limits", "Rounds", "An hour", "Drop, about", "Win")
_NAMES = 2


def draw_floor(seen: Row, chosen: int, width: int, height: int) -> list[Strip]:
    tables, alerts = seen["tables"], seen["alerts"]
    below = min(len(alerts) + 2, max(height // 3, height - len(tables) - 3)) if alerts else 0
    room = max(height - below - 3, 1)
    chosen = min(chosen, len(tables) - 1)
    top = max(chosen, 0) // room * room
    more = f"  {top + 1} to {min(top + room, len(tables))} of {len(tables)} tables" * (len(tables) > room)
    rows = _grid(tables[top : top + room], chosen - top, {alert["table"] for alert in alerts}, width)
    if not tables:
        rows = [ink("  No table is open. `table open --help` shows how to open one.")]
    felt = [*padded([BLANK, *rows], height - below - 1), ink((more, CHALK))]
    first = tables[chosen]["table"] if tables and len(alerts) > below - 2 else ""
    return on(FELT, felt, width) + on(ROOM, padded(_alerts(alerts, first, below - 2), below), width)


def _grid(tables: list[Row], chosen: int, alerted: set[str], width: int) -> list[Strip]:
    grid = [[ink((heading, CHALK)) for heading in _HEADINGS], *map(_cells, tables)]
    widths = [max(cell.cell_length for cell in column) for column in zip(*grid, strict=True)]
    # Names give way before figures do.
    for column in range(_NAMES):
        widths[column] = max(6, min(widths[column], widths[column] + width - 5 - sum(widths) - len(widths)))
    gap = " " * max(1, min(6, (width - 5 - sum(widths)) // len(widths)))
    rows = []
    for number, cells in enumerate(grid, -1):
        aligned = [(left if n < _NAMES else right)(cell, widths[n]) for n, cell in enumerate(cells)]
        mark = "!" if number >= 0 and tables[number]["table"] in alerted else " "
        row = ink(" ▸" if number == chosen else "  ", (mark, TONES["warn"]), " ", *(ink(each, gap) for each in aligned))
        rows.append(ink((left(row, width).text, BADGE)) if number == chosen else row)
    return rows


def _cells(table: Row) -> list[Strip]:
    return [
        ink((table["table"], BOLD)),
        *(ink(str(table[name])) for name in ("dealer", "players", "limits", "rounds", "pace")),
        ink(amount(table["drop_estimate"])),
        ink("no log") if table["win_logged"] is None else gain(table["win_logged"]),
    ]


def _alerts(alerts: list[Row], first: str, room: int) -> list[Strip]:
    """Where they do not all fit, those of the chosen table come first."""
    shown = sorted(alerts, key=lambda alert: alert["table"] != first)[: max(room, 0)]
    more = f": {len(shown)} of {len(alerts)}. `status` lists them all." * (len(shown) < len(alerts))
    return [
        BLANK,
        ink((f" Alerts{more}", MUTED)),
        *(ink((f" ! {alert['table']}  ", TONES["warn"] + BOLD), alert["detail"]) for alert in shown),
    ]
