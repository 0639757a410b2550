"""Lines of styled text. They are Rich's segments, which it prints as they are and never reads as markup."""

from rich.cells import cell_len, chop_cells
from rich.segment import Segment
from rich.style import Style

Line = list[Segment]

BOLD = Style(bold=True)
DIM = Style(dim=True)
FINDING = Style(bold=True, color="red")


def measure(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def pad(text: str, width: int, *, right: bool = False) -> str:
    spaces = " " * (width - measure(text))
    return spaces + text if right else text + spaces


def wrap(text: str, width: int) -> list[str]:
    """Break between words, and inside a word only if it is wider than a line."""
    if "\n" in text:
        return [line for part in text.split("\n") for line in wrap(part, width)]
    if measure(text) <= width:
        return [text]
    lines: list[str] = []
    for word in text.split():
        if lines and measure(lines[-1]) + 1 + measure(word) <= width:
            lines[-1] += " " + word
        else:
            lines += [word] if measure(word) <= width else chop_cells(word, max(width, 2))
    return lines or [""]


def paragraph(text: str, width: int, style: Style | None = None) -> list[Line]:
    return [[Segment(line, style)] for line in wrap(text, width)] if text else []


def trimmed(line: Line) -> Line:
    for index in reversed(range(len(line))):
        if text := line[index].text.rstrip():
            return [*line[:index], Segment(text, line[index].style)]
    return []
