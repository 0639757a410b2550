"""Dates as people type and save them. One order of day and month holds for a whole column, and it is never guessed."""

import re
import time
from contextlib import suppress
from datetime import date
from functools import cache
from typing import NamedTuple

from cli.importers.sheet_cells import Cell
from engine.refusal import Refusal, quoted

_ORDERS = {
    "day first": ("%d %m %Y", "%d %m %y"),
    "month first": ("%m %d %Y", "%m %d %y"),
    "year first": ("%y %m %d",),
}
_PLAIN = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %b %d", "%d %b %y", "%d %B %y", "%b %d %y")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)\b|(?<=sep)t\b", re.IGNORECASE)
_TIME = re.compile(r"[ T](\d\d?:\d\d[\d:.]*(?: ?[AP]M)?)(?:Z| ?[-+]\d\d:?\d\d)?$", re.IGNORECASE)
_MIDNIGHT = re.compile(r"[0:.]+|12[0:.]+ ?AM", re.IGNORECASE)
_REWRITE = "Write the dates with the year first, such as 2026-12-25."


class Dated(NamedTuple):
    """What a date is of."""

    years_ahead: int
    """How far in the future it can be, which gives a year of two digits its century."""
    if_timed: str = "so it may be another day's in another time zone. Write the date alone."


BIRTH, AN_END = Dated(0), Dated(80)


class Written(NamedTuple):
    cell: Cell
    readings: dict[str, date]
    """The date under each order that can read it."""


def read_date(typed: str | None, of: Dated) -> date | None:
    """One that stands alone, on the command line."""
    if typed is None:
        return None
    readings = sorted(set(_readings(typed, of).values()))
    if len(readings) != 1:
        doubt = f"can be {readings[0]} or {readings[1]}" if readings else "is not a date"
        raise Refusal("bad-time", f"{quoted(typed)} {doubt}. Write it like 2026-12-25, or 25 Dec 2026.")
    return readings[0]


def read_dates(cells: list[Cell], of: Dated, notes: list[str]) -> list[date]:
    dates = [_written(cell, of) for cell in cells]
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


def _written(cell: Cell, of: Dated) -> Written:
    if not cell.text:
        raise cell.refusal("the date is missing, and other rows have one. Fill it in.")
    clock, readings = _TIME.search(cell.text), _readings(_TIME.sub("", cell.text), of)
    if not readings:
        raise cell.refusal(f"{quoted(cell.text)} is not a date. {_REWRITE}")
    if clock and not _MIDNIGHT.fullmatch(clock[1]):
        raise cell.refusal(f"{quoted(cell.text)} has a time, {of.if_timed}")
    return Written(cell, readings)


def _readings(typed: str, of: Dated) -> dict[str, date]:
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", _WEEKDAY.sub("", typed.strip()))
    text = re.sub(r"[-\s,./年月日]+", " ", text)
    text = re.sub(r"(?<=\d)(?=[A-Za-z])|(?<=[A-Za-z])(?=\d)", " ", text).strip()
    latest = time.gmtime().tm_year + of.years_ahead
    plain = _parsed(text, _PLAIN, latest)
    return {order: day for order, forms in _ORDERS.items() if (day := plain or _parsed(text, forms, latest))}


@cache
def _parsed(text: str, forms: tuple[str, ...], latest: int) -> date | None:
    for form in forms:
        with suppress(ValueError):
            year, month, day = time.strptime(text, form)[:3]
            return date(latest - (latest - year) % 100 if "%y" in form else year, month, day)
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
