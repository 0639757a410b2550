"""A QR code in a terminal."""

import segno
from rich.text import Text

QUIET_ZONE = 4
# Past the sixteen that a theme may change, so that it is black on white in any terminal.
_BLACK_ON_WHITE = "color(16) on color(231)"
_BLOCKS = {(0, 0): " ", (1, 0): "▀", (0, 1): "▄", (1, 1): "█"}


def draw_qr(link: str, width: int) -> Text:
    """Each character is two modules, one above the other, which makes them about square."""
    rows = [list(row) for row in segno.make_qr(link, error="L").matrix_iter(border=QUIET_ZONE)]
    if len(rows) > width:
        return Text(f"The link's QR code needs {len(rows)} columns. Widen the window, and add the terminal again.")
    rows.append([0] * len(rows))
    pairs = (zip(upper, lower, strict=True) for upper, lower in zip(rows[::2], rows[1::2], strict=True))
    return Text("\n").join(Text("".join(_BLOCKS[each] for each in line), _BLACK_ON_WHITE) for line in pairs)
