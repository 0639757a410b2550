"""The gaming days in a column. One order of day and month holds for the whole column, and it is never guessed."""

import re
import time
from contextlib import suppress
from datetime import date
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from cli.importers.sheet_cells import Cell, Row
from engine.refusal import quoted

_ORDERS = {
    "day first": ("%d %m %Y", "%d %m %y"),
    "month first": ("%m %d %Y", "%m %d %y"),
    "year first": ("%y %m %d",),
}
_PLAIN = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %b %d", "%d %b %y")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)\b", re.IGNORECASE)
_TIME = re.compile(r"[ T](\d\d?:\d\d[\d:.]*(?: ?[AP]M)?)(?:Z| ?[-+]\d\d:?\d\d)?$", re.IGNORECASE)
_MIDNIGHT = re.compile(r"[0:.]+|12[0:.]+ ?AM", re.IGNORECASE)
_LIKE_A_DATE = re.compile(r"(?i)\d[-/.]\d|\d{4}|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*\W+\d")
_GAMING_DAY = re.compile(r"(?i)\b(?:(?:gaming|game|business|trading) da(?:y|te)|shift date)\b[: ]*(.*)")
_REWRITE = "Write the dates with the year first, such as 2026-12-25."


class Written(NamedTuple):
    cell: Cell
    readings: dict[str, date]
    """The date under each order that can read it."""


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
    dates = [_written(cell) for cell in cells]
    orders = set(_ORDERS)
    for cell, readings in dates:
        orders &= readings.keys()
        if not orders:
            raise cell.refusal(
                f"{quoted(cell.text)} has its day and month in another order than other rows. {_REWRITE}"
            )
    for cell, readings in dates:
        first, *others = sorted({readings[order] for order in orders})
        if others:
            raise cell.refusal(
                f"{quoted(cell.text)} can be {first} or {others[0]}, and no other date in the column says which. "
                f"{_REWRITE}"
            )
    order = min(orders)
    _check_none_swapped(dates)
    if doubtful := next((each for each in dates if len(set(each.readings.values())) > 1), None):
        notes.append(
            f"{doubtful.cell.place}: {quoted(doubtful.cell.text)} was read as {doubtful.readings[order]}: "
            f"other dates in the column have the {order}."
        )
    return [each.readings[order] for each in dates]


def _written(cell: Cell) -> Written:
    if not cell.text:
        raise cell.refusal("the date is missing, and other rows have one. Fill it in.")
    clock = _TIME.search(cell.text)
    text = _WEEKDAY.sub("", _TIME.sub("", cell.text))
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", text)
    text = re.sub(r"[-\s,./年月日]+", " ", text).strip()
    plain = _parsed(text, _PLAIN)
    readings = {order: day for order, forms in _ORDERS.items() if (day := plain or _parsed(text, forms))}
    if not readings:
        raise cell.refusal(f"{quoted(cell.text)} is not a date. {_REWRITE}")
    if clock and not _MIDNIGHT.fullmatch(clock[1]):
        raise cell.refusal(
            f"{quoted(cell.text)} has a time, so it may belong to another gaming day than its date. "
            "Write the gaming day alone, or head the column 'Counted at' to have it ignored."
        )
    return Written(cell, readings)


@cache
def _parsed(text: str, forms: tuple[str, ...]) -> date | None:
    for form in forms:
        with suppress(ValueError):
            return date(*time.strptime(text, form)[:3])
    return None


def _check_none_swapped(dates: list[Written]) -> None:
    """A spreadsheet that expects the other order leaves 13/02/2026 as text, and makes 12/02/2026 a day in December."""
    left = next((cell for cell, readings in dates if len(readings) < len(_ORDERS)), None)
    for cell, readings in dates:
        day = min(readings.values())
        if left and cell.kind == "date" and day.month != day.day <= 12:
            raise cell.refusal(
                f"the spreadsheet made this cell into {day} and left {quoted(left.text)} in row {left.row} as text, "
                f"so it may have swapped the day and the month. {_REWRITE}"
            )
