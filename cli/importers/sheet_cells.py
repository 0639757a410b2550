"""The cells of one sheet, whichever kind of file they came from."""

import re
import unicodedata
from collections.abc import Callable
from string import ascii_letters, digits
from typing import NamedTuple

from engine import text as typed
from engine.refusal import Refusal, listed, quoted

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

    def identifier(self, what: str) -> str:
        """As the sheet shows it: the 004217 or P-4217 that a format makes of 4217, but not its 4,217.00 or €4217."""
        if not self.text:
            raise self.refusal(f"{what} is missing. Fill it in, or delete the row.")
        if self.kind == "date" or (self.kind == "number" and not re.fullmatch(r"\d{1,15}", self.text)):
            raise self.refusal(
                f"the spreadsheet has made {what} into {quoted(self.text)}. Format the cell as text and type it again."
            )
        shown = re.sub(r"[.,]00?$", "", self.shown)
        digits = re.sub(r"\D", "", shown)
        is_dressed = digits.endswith(self.text) and (digits != self.text or re.fullmatch(r"[\w-]+", shown))
        return self._checked(typed.name, re.sub(r"^(\d+)\.00?$", r"\1", shown if is_dressed else self.text), what)

    def prose(self, what: str) -> str | None:
        return self._checked(typed.prose, self.text, what) if self.text else None

    def _checked(self, check: Callable[[str, str], str], text: str, what: str) -> str:
        try:
            return check(text, what)
        except Refusal as refusal:
            raise refusal.at(self.place) from None


class Row(NamedTuple):
    """Its cells are the ones that hold something. `fields` counts a CSV row's empty ones too."""

    number: int
    cells: dict[int, Cell]
    fields: int = 0

    @property
    def filled(self) -> list[Cell]:
        return list(self.cells.values())

    @property
    def spelled(self) -> str:
        return listed(quoted(cell.text) for cell in self.filled[:10])

    def at(self, column: int) -> Cell:
        return self.cells.get(column) or Cell(self.number, column)


class Grid(NamedTuple):
    rows: list[Row]
    name: str = ""
    delimiter: str = ""
    hidden_rows: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()


def tidy(text: str) -> str:
    return " ".join((text if text.isascii() else unicodedata.normalize("NFC", text.translate(_PLAIN))).split())


def letters(column: int) -> str:
    rest, last = divmod(column, 26)
    return (letters(rest - 1) if rest else "") + chr(ord("A") + last)
