"""The casino's time: the gaming day, and the times that people type."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from msgspec import Struct

from engine.refusal import Refusal, did_you_mean, quoted
from engine.streams.casino import Casino
from engine.times import TIME_OF_DAY, YEARS, read_clock


def now() -> datetime:
    """To the millisecond, as the log keeps it."""
    return to_the_millisecond(datetime.now(UTC))


def to_the_millisecond(at: datetime) -> datetime:
    return at.replace(microsecond=at.microsecond // 1000 * 1000)


def zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        hint = did_you_mean(name, available_timezones())
        raise Refusal(
            "bad-setting", f"There is no time zone {quoted(name)}.{hint} Name one like Europe/Tirane."
        ) from None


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
        if not TIME_OF_DAY.fullmatch(text.strip()):
            return to_the_millisecond(self._instant(self._whole(text), text))
        wall = datetime.combine(self.local(latest).date(), read_clock(text))
        if wall.replace(tzinfo=self.zone) > latest:
            wall -= timedelta(days=1)
        return self._instant(wall, text)

    def read_past(self, text: str, now: datetime) -> datetime:
        """A time of day that is soon to come is a slip of the finger more often than it is yesterday's."""
        at = self.read(text, now)
        if TIME_OF_DAY.fullmatch(text.strip()) and now - at > timedelta(hours=21):
            raise Refusal(
                "outside-time",
                f"It is {self.local(now):%H:%M}, so {text} is yet to come. "
                f'If you mean yesterday, write "{self.local(at):%Y-%m-%d %H:%M}".',
            )
        return at

    def _whole(self, text: str) -> datetime:
        try:
            typed = datetime.fromisoformat(text.strip())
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
