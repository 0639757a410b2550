"""The days and the times of day that people type, and the minutes that they are told."""

import re
from calendar import monthrange
from datetime import date, datetime, time, timedelta

from engine.refusal import Refusal, quoted

TIME_OF_DAY = re.compile(r"([0-9]{1,2})[:.]([0-9]{2})(?::([0-9]{2}))?")
MONTH = re.compile(r"[0-9]{4}-[0-9]{2}")
YEARS = range(1971, 9000)


def read_clock(text: str) -> time:
    match = TIME_OF_DAY.fullmatch(text.strip())
    if not match or int(match[1]) > 23 or int(match[2]) > 59 or int(match[3] or 0) > 59:
        raise Refusal("bad-time", f"{quoted(text)} is not a time. Write it like 06:00 or 23:40.")
    return time(int(match[1]), int(match[2]), int(match[3] or 0))


def is_of_days(typed: str) -> bool:
    """And not a shift's name."""
    return typed.strip()[:4].isdigit() and "/" not in typed and "-" in typed


def read_day(text: str) -> date:
    try:
        day = date.fromisoformat(text.strip())
    except ValueError:
        day = date.min
    if day.year not in YEARS:
        raise Refusal("bad-time", f"{quoted(text)} is not a day. Write it like 2026-12-25.")
    return day


def minutes_left(until: datetime | None, now: datetime) -> int:
    """Of a lock-out, rounded up. 0 where there is none, or it is over."""
    return max(0, -((now - until) // timedelta(minutes=1))) if until else 0


def read_month(text: str) -> date:
    """Its last day."""
    try:
        return month_end(read_day(f"{text.strip()}-01"))
    except Refusal:
        raise Refusal("bad-time", f"{quoted(text)} is not a month. Write it like 2026-12.") from None


def month_end(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])
