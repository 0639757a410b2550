"""The casino's time: the gaming day, and the times that people type."""

import re
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import tzdata
from msgspec import Struct

from engine.refusal import Refusal, did_you_mean, quoted
from engine.streams.casino import Casino
from engine.times import TIME_OF_DAY, YEARS, read_clock

ZONE_RULES = tzdata.IANA_VERSION

_ZONE_FILES = Path(tzdata.__file__).parent
_WITH_NO_DATE = re.compile(rf"(?P<clock>{TIME_OF_DAY.pattern}) ?(?P<offset>Z|[-+][0-9]{{2}}(?::?[0-9]{{2}})?)?")


def now() -> datetime:
    """To the millisecond, as the log keeps it."""
    return to_the_millisecond(datetime.now(UTC))


def to_the_millisecond(at: datetime) -> datetime:
    return at.replace(microsecond=at.microsecond // 1000 * 1000)


@cache
def zone_names() -> list[str]:
    return (_ZONE_FILES / "zones").read_text().split()


def check_zone(name: str) -> None:
    """For a new casino. A name such as `localtime` would mean another zone on each machine."""
    if name not in zone_names():
        hint = did_you_mean(name, zone_names())
        raise Refusal("bad-setting", f"There is no time zone {quoted(name)}.{hint} Name one like Europe/Tirane.")


@cache
def zone(name: str) -> ZoneInfo:
    """By the rules that are installed with Pitbook. Each machine's own may be of another age, and give another day."""
    if name in zone_names():
        with (_ZONE_FILES / "zoneinfo" / name).open("rb") as file:
            return ZoneInfo.from_file(file, name)
    try:
        # Release 1.0.0 founded casinos in zones that only a machine knows.
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise Refusal("bad-setting", f"This machine does not have the casino's time zone, {quoted(name)}.") from None


class Calendar(Struct, frozen=True):
    zone: ZoneInfo
    day_starts: time

    @classmethod
    def of(cls, casino: Casino) -> "Calendar":
        return cls(zone(casino.timezone), casino.day_starts)

    def local(self, at: datetime) -> datetime:
        return at.astimezone(self.zone).replace(microsecond=0)

    def start_of(self, day: date) -> datetime:
        return datetime.combine(day, self.day_starts, self.zone).astimezone(UTC)

    def gaming_day(self, at: datetime) -> date:
        """Compares instants, not wall clocks, so a day never steps back when the clocks do."""
        day = at.astimezone(self.zone).date()
        return day if at >= self.start_of(day) else day - timedelta(days=1)

    def read(self, text: str, latest: datetime) -> datetime:
        """A whole time, or a time of day, which is the last one before `latest`."""
        typed = _WITH_NO_DATE.fullmatch(text.strip())
        if not typed:
            return to_the_millisecond(self._instant(self._whole(text, text), text))
        offset = self._whole(f"2000-01-01T00:00{typed['offset']}", text).tzinfo if typed["offset"] else None
        wall = datetime.combine(latest.astimezone(offset or self.zone).date(), read_clock(typed["clock"]), offset)
        if wall.replace(tzinfo=offset or self.zone) > latest:
            wall -= timedelta(days=1)
        return self._instant(wall, text)

    def read_past(self, text: str, now: datetime) -> datetime:
        """A time of day that is soon to come is a keying error more often than it is yesterday's."""
        at = self.read(text, now)
        if _WITH_NO_DATE.fullmatch(text.strip()) and now - at > timedelta(hours=21):
            raise Refusal(
                "outside-time",
                f"It is {self.local(now):%H:%M}, so {text} is yet to come. "
                f'If you mean yesterday, write "{self.local(at):%Y-%m-%d %H:%M}".',
            )
        return at

    def _whole(self, iso: str, text: str) -> datetime:
        try:
            typed = datetime.fromisoformat(iso.strip())
        except ValueError:
            typed = None
        if typed is None or typed.year not in YEARS or ":" not in text:
            raise Refusal("bad-time", f'{quoted(text)} is not a time. Write it like 23:40, or "2026-12-25 23:40".')
        return typed

    def _instant(self, wall: datetime, text: str) -> datetime:
        if wall.tzinfo:
            return wall.astimezone(UTC)
        first, second = (wall.replace(tzinfo=self.zone, fold=fold) for fold in (0, 1))
        if first.utcoffset() != second.utcoffset():
            raise Refusal(
                "bad-time",
                f"The clocks changed, so {quoted(text)} came twice on {wall.date()} or not at all. "
                f"Say which you mean: {first.isoformat(timespec='minutes')} or {second.isoformat(timespec='minutes')}.",
            )
        return first.astimezone(UTC)
