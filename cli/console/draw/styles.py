"""The colours, and the few ways of setting text. Whatever a colour says, a sign or a word says too."""

from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache

from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from cli.render.lines import wrap
from engine.text import harmless

ROOM = Style(color="#dfe5e1", bgcolor="#101513")
FELT = Style(color="#f4f1e4", bgcolor="#005f3c")
RAIL = Style(color="#f0e2bd", bgcolor="#3b2418")
PANEL = Style(color="#dfe5e1", bgcolor="#242c29")
PLAIN, BOLD = Style(), Style(bold=True)
MUTED, CHALK = Style(color="#8e9c95"), Style(color="#87c4a4")
GOLD = Style(color="#ffd75f", bold=True)
TONES = {
    "plain": PLAIN,
    "good": Style(color="#9af0a8"),
    "warn": Style(color="#ffc861"),
    "bad": Style(color="#ffa396"),
}
# These are reversed, so that they still stand out with no colour.
BLACK_CARD = Style(color="#fbf8ee", bgcolor="#15181a", bold=True, reverse=True)
RED_CARD = BLACK_CARD + Style(bgcolor="#c4161c")
CARD_BACK = Style(color="#8c1c24", bgcolor="#f0d0d0", reverse=True)
BADGE = Style(color="#ffd75f", bgcolor="#101513", bold=True, reverse=True)
ALARM = Style(color="#b3261e", bgcolor="#ffffff", bold=True, reverse=True)
CURSOR = Style(reverse=True)

BLANK = Strip([])
Part = str | tuple[str, Style] | Strip


def styled(*parts: Part) -> Strip:
    segments: list[Segment] = []
    for part in parts:
        if isinstance(part, Strip):
            segments += part
        else:
            text, style = (part, PLAIN) if isinstance(part, str) else part
            if text:
                segments.append(Segment(harmless(text).replace("\n", " "), style))
    return Strip(segments)


def left(strip: Strip, width: int) -> Strip:
    """What does not fit ends in an ellipsis, so that a cut amount is never taken for a whole one."""
    if strip.cell_length > width:
        return styled(strip.crop(0, width - 1), "…") if width > 0 else BLANK
    return styled(strip, " " * (width - strip.cell_length))


def right(strip: Strip, width: int) -> Strip:
    return left(styled(" " * (width - strip.cell_length), strip), width)


def centred(strip: Strip, width: int) -> Strip:
    spare = width - strip.cell_length
    return left(strip, width) if spare < 0 else styled(" " * (spare // 2), strip, " " * (spare - spare // 2))


def spread(start: Strip, end: Strip, width: int) -> Strip:
    return styled(left(start, width - end.cell_length), end)


def on(ground: Style, rows: Iterable[Strip], width: int) -> list[Strip]:
    return [_row_on(ground, tuple(row), width) for row in rows]


@lru_cache(maxsize=512)
def _row_on(ground: Style, row: tuple[Segment, ...], width: int) -> Strip:
    """Most rows are the same from one key to the next."""
    return left(Strip(row), width).apply_style(ground)


def flow(pieces: Iterable[Strip], width: int, gap: str = " ") -> list[Strip]:
    rows: list[Strip] = []
    for piece in pieces:
        if rows and rows[-1].cell_length + len(gap) + piece.cell_length <= width:
            rows[-1] = styled(rows[-1], gap, piece)
        elif piece.cell_length:
            rows.append(piece)
    return rows


def paragraph(text: str, width: int, style: Style = PLAIN) -> list[Strip]:
    return [styled((row, style)) for line in harmless(text).splitlines() for row in wrap(line, max(width, 8))]


def padded(rows: list[Strip], height: int) -> list[Strip]:
    return (rows + [BLANK] * height)[: max(height, 0)]


def amount(money: Decimal, sign: str = "") -> str:
    """Without the cents, where there are none."""
    return f"{money:{sign},.0f}" if money == money.to_integral() else f"{money:{sign},}"


def gain(net: Decimal) -> Strip:
    return styled((amount(net, "+"), TONES["good" if net > 0 else "bad"] + BOLD) if net else "0")
