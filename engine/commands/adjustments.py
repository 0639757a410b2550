"""What comes to light after a day is signed off. The day stays as it was signed, and today's books take the change."""

from datetime import date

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
from engine.table.state import Table, is_of


class Adjust(Command, frozen=True, tag="Adjust"):
    """It gives one of `box`, `cage` and `slip`. A plus is the house's gain."""

    roles = ("auditor", "manager")
    day: date
    reason: str
    table: str | None = None
    box: SignedAmount | None = None
    cage: SignedAmount | None = None
    slip: Number | None = None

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
        return [Write(casino.STREAM, [adjusted])]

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
