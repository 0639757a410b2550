"""What comes to light after a day is signed off. The day stays as it was signed, and the books take the change."""

from datetime import date, timedelta

from msgspec.structs import replace

from engine import text
from engine.commands.command import Command
from engine.commands.fields import Number, SignedAmount
from engine.commands.recounts import cancellable, stretch_of
from engine.controls.independence import check_established
from engine.controls.signatures import need, need_apart, signed_as
from engine.log import Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from engine.streams import casino
from engine.streams.day import day_of
from engine.table.state import Table, is_of
from engine.times import month_end


def closes_on(end: date) -> date:
    """The last day on which a month that nobody signs off takes an adjustment."""
    return month_end(end + timedelta(days=1))


def takes_adjustments(pit: Pit, end: date, today: date) -> bool:
    return pit.casino.months_signed_through < end and today <= closes_on(end)


class SignOffMonth(Command, frozen=True, tag="SignOffMonth"):
    roles = ("auditor",)
    month: date
    """Any day of it."""

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        end = month_end(self.month)
        check_established(pit, stamp, stamp.actor)
        if end <= pit.casino.months_signed_through:
            raise Refusal("no-change", f"{end:%Y-%m} is already signed off.")
        if pit.first_open_day(stamp.day) <= end:
            raise Refusal("day-unfinished", f"{end:%Y-%m} is not over yet.")
        if waiting := [day for day in map(day_of, pit.floor.unsigned) if day <= end]:
            said = f"{end:%Y-%m} cannot be signed off before all of its days are, and {min(waiting)} is not."
            raise Refusal("day-unfinished", said, Facts("list-shifts"))
        return [Write(casino.STREAM, [casino.MonthSignedOff(end)])]


class Adjust(Command, frozen=True, tag="Adjust"):
    """It gives one of `box`, `cage` and `slip`. A plus is the house's gain."""

    roles = ("auditor", "manager")
    day: date
    reason: str
    table: str | None = None
    box: SignedAmount | None = None
    cage: SignedAmount | None = None
    slip: Number | None = None
    into: date | None = None
    """Any day of the month that is being closed, to book it there and not today."""

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        given = [each for each in (self.box, self.cage, self.slip) if each is not None]
        if len(given) != 1 or not given[0] or (self.box and not self.table):
            raise Refusal("usage", "An adjustment is one thing, and more than nothing.", Facts("adjust-how"))
        reason, shifts = text.prose(self.reason, "The reason"), pit.day(self.day).shifts.values()
        signed = [stream for shift in shifts if shift.signed_off for stream in shift.openings]
        if not any(shift.signed_off for shift in shifts):
            raise Refusal(
                "day-unfinished", f"{self.day} is not signed off, so it can still be mended.", Facts("mend-the-day")
            )
        need(pit, stamp, "auditor", "An adjustment")
        need(pit, stamp, "manager", "An adjustment")
        need_apart(pit, stamp, ("auditor",), ("manager",))
        for name in signed_as(pit, stamp, "auditor"):
            check_established(pit, stamp, name)
        dated = pit.first_open_day(stamp.day)
        if self.slip is not None:
            adjusted = self._of_a_slip(pit, self.slip, signed, dated, reason)
        else:
            table = None if self.table is None else self._opening(pit, self.table, signed)
            adjusted = casino.Adjusted(
                self.day,
                dated,
                "box" if self.box else "cage",
                given[0],
                reason,
                table.name if table else None,
                unlogged=bool(self.box and table and table.money_only),
            )
        return [Write(casino.STREAM, [replace(adjusted, month_end=self._month_end(pit, stamp, dated))])]

    def _month_end(self, pit: Pit, stamp: Stamp, dated: date) -> date | None:
        """Nothing, where it is booked today."""
        if self.into is None or month_end(self.into) == month_end(dated):
            return None
        end = month_end(self.into)
        if not self.day <= end < dated:
            raise Refusal("outside-time", f"An adjustment for {self.day} cannot be booked into {end:%Y-%m} today.")
        if not takes_adjustments(pit, end, stamp.day):
            said = "is signed off" if end <= pit.casino.months_signed_through else f"closed on {closes_on(end)}"
            raise Refusal("too-late", f"{end:%Y-%m} {said}, and its books take nothing more.", Facts("book-today"))
        return end

    def _opening(self, pit: Pit, typed: str, signed: list[str]) -> Table:
        name = pit.table(typed).name
        if not (its := [stream for stream in signed if is_of(stream, name)]):
            raise Refusal("unknown-table", f"{name} was not open on {self.day}.", Facts("list-shifts"))
        return pit.opening(its[-1])

    def _of_a_slip(self, pit: Pit, serial: int, signed: list[str], dated: date, reason: str) -> casino.Adjusted:
        paper = cancellable(pit, serial)
        if paper.opening not in signed or (self.table and pit.table(self.table).name != paper.table):
            raise Refusal("unknown-slip", f"Slip {serial} is {paper.table}'s, of {paper.shift}.")
        if any(each.said.serial == serial for each in pit.casino.adjustments):
            raise Refusal("not-reversible", f"Slip {serial} has already been cancelled.")
        to_cage = paper.amount if paper.kind == "fill" else -paper.amount - (paper.variance or 0)
        logged = pit.opening(paper.opening).stretches[stretch_of(pit, paper)].logged
        return casino.Adjusted(self.day, dated, "slip", to_cage, reason, paper.table, serial, unlogged=not logged)
