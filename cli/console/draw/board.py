"""Under the floor: each rotation in its order, with who is at each stop and for how many minutes."""

from textual.strip import Strip

from cli.console.draw.styles import BOLD, MUTED, ROOM, on, paragraph, styled
from ledger.reports.rotations import DealerLine, RotationBoard

_LABEL = 13


def draw_board(board: RotationBoard, width: int, most: int) -> list[Strip]:
    lines = {f"Rotation {each.rotation}": _in_order(each.stops) for each in board.rotations}
    lines["On a break"] = ", ".join(_who(each) for each in board.others if not each.table)
    rows = [
        styled(" ", ((label if number == 0 else "").ljust(_LABEL - 1), BOLD), row)
        for label, text in lines.items()
        if text
        for number, row in enumerate(paragraph(text, width - _LABEL - 1))
    ]
    if len(rows) > most:
        rows = [*rows[: most - 1], styled((" `dealer list` shows the rest.", MUTED))]
    return on(ROOM, rows, width)


def _in_order(stops: list[DealerLine]) -> str:
    """It starts from a break, so that whoever comes in next is first."""
    manned = [stop for stop in stops if stop.dealer]
    first = max((number for number, stop in enumerate(manned) if not stop.table), default=0)
    return " → ".join(f"{stop.table or 'break'} {_who(stop)}" for stop in manned[first:] + manned[:first])


def _who(line: DealerLine) -> str:
    return f"{line.dealer}" if line.minutes is None else f"{line.dealer} {line.minutes}m"
