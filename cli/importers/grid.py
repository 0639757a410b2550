"""The cells of one sheet, whichever kind of file they came from."""

from string import ascii_letters, digits
from typing import NamedTuple

from engine.refusal import Refusal

MAX_BYTES = 10 * 2**20
MAX_ROWS = 100_100  # 100,000 patrons, with titles, headings and totals
MAX_COLUMNS = 256
MAX_CELLS = 1_000_000
MAX_CELL = 32_767
UNCALCULATED = "#UNCALCULATED"

_INVISIBLE = "\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff"
_FULL_WIDTH = {ord(plain) + 0xFEE0: plain for plain in ascii_letters + digits + "./-"}
_PLAIN = _FULL_WIDTH | dict.fromkeys(map(ord, _INVISIBLE), "")


class Cell(NamedTuple):
    """`kind` is text, number, date, error, or merged for the lower part of a merged cell."""

    row: int
    column: int
    text: str = ""
    kind: str = "text"
    shown: str = ""
    """A workbook's number with the zeros and signs that its format adds. Its decimals may be left out."""

    @property
    def place(self) -> str:
        return f"Row {self.row}, column {letters(self.column)}"

    def refusal(self, cause: str, code: str = "bad-sheet") -> Refusal:
        return Refusal(code, f"{self.place}: {cause}")


class Row(NamedTuple):
    """Its cells are the ones that hold something. `fields` counts a CSV row's empty ones too."""

    number: int
    cells: dict[int, Cell]
    fields: int = 0

    def at(self, column: int) -> Cell:
        return self.cells.get(column) or Cell(self.number, column)


class Grid(NamedTuple):
    rows: list[Row]
    name: str = ""
    delimiter: str = ""
    hidden_rows: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()


def tidy(text: str) -> str:
    return " ".join((text if text.isascii() else text.translate(_PLAIN)).split())


def letters(column: int) -> str:
    rest, last = divmod(column, 26)
    return (letters(rest - 1) if rest else "") + chr(ord("A") + last)
