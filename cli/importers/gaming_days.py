"""The gaming days in a column, or in a sheet's title."""

import re
from datetime import date
from itertools import pairwise

from cli.importers.dates import Dated, read_dates
from cli.importers.sheet_cells import Cell, Row
from engine.refusal import quoted

_LIKE_A_DATE = re.compile(r"(?i)\d[-/.]\d|\d{4}|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*\W+\d")
_GAMING_DAY = re.compile(r"(?i)\b(?:(?:gaming|game|business|trading) da(?:y|te)|shift date)\b[: ]*(.*)")
_A_GAMING_DAY = Dated(
    40,
    "so it may belong to another gaming day than its date. "
    "Write the gaming day alone, or head the column 'Counted at' to have it ignored.",
)


def looks_like_a_date(cell: Cell) -> bool:
    """A shift's full name, such as 2026-12-25/swing, is no date."""
    return bool(_LIKE_A_DATE.search(cell.text)) and not re.search(r"\d ?/ ?[^\W\d]\w*$", cell.text)


def day_in(titles: list[Row], notes: list[str]) -> date | None:
    """Only one that is called the gaming day: any other may be the day of the count, or of the printing."""
    for cell, after in (pair for row in titles for pair in pairwise([*row.filled, row.at(-1)])):
        named = _GAMING_DAY.search(cell.text)
        if named and looks_like_a_date(day := cell._replace(text=named[1]) if named[1] else after):
            notes.append(f"{day.place}: {quoted(day.text)} was read as the gaming day of every box.")
            return read_days([day], notes)[0]
    return None


def read_days(cells: list[Cell], notes: list[str]) -> list[date]:
    return read_dates(cells, _A_GAMING_DAY, notes)
