"""What a report is about: a shift, a gaming day, a month, or a range of days."""

from datetime import date, timedelta

from msgspec import Struct

from engine.refusal import Refusal, quoted
from engine.streams.day import Shift
from engine.times import MONTH, read_day, read_month

MOST_DAYS = 366


class Period(Struct, frozen=True):
    name: str
    first: date
    last: date
    shifts: list[Shift]
    one_shift: bool = False

    @property
    def days(self) -> list[date]:
        return [self.first + timedelta(days=number) for number in range((self.last - self.first).days + 1)]

    @property
    def before(self) -> tuple[date, date]:
        """The month before a month, and otherwise as many days."""
        last = self.first - timedelta(days=1)
        return last.replace(day=1) if MONTH.fullmatch(self.name) else last - (self.last - self.first), last


def read_days(typed: str) -> tuple[str, date, date]:
    """Its name, its first day and its last."""
    start, is_a_range, end = (part.strip() for part in typed.partition(".."))
    try:
        first, last = _ends(start)[0], _ends(end if is_a_range else start)[1]
    except Refusal:
        raise Refusal(
            "bad-time",
            f"{quoted(typed)} is not a day or a period. Write it like 2026-06-15, 2026-06 or 2026-06-01..2026-06-15.",
        ) from None
    if last < first:
        raise Refusal("bad-time", f"{quoted(typed)} ends before it begins. Put the earlier day first.")
    if (last - first).days >= MOST_DAYS:
        raise Refusal("too-large", f"A period may have {MOST_DAYS} days at most. Take it a year at a time.")
    return start if MONTH.fullmatch(typed.strip()) else name_of(first, last), first, last


def name_of(first: date, last: date) -> str:
    return str(first) if first == last else f"{first}..{last}"


def _ends(typed: str) -> tuple[date, date]:
    if not MONTH.fullmatch(typed):
        return read_day(typed), read_day(typed)
    return read_month(typed).replace(day=1), read_month(typed)
