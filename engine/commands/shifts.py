"""Opening and closing shifts."""

from engine import text
from engine.commands.command import Command
from engine.log import Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal, listed
from engine.streams import day
from engine.table.state import shift_of, table_of

MOST_OPEN = 2


class OpenShift(Command, frozen=True, tag="OpenShift"):
    roles = ("boss",)
    name: str

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        shift = f"{stamp.day}/{text.name(self.name, 'the name of a shift').lower()}"
        today: day.Day | None = pit.state(day.stream(shift))
        if today and text.key(shift) in map(text.key, today.shifts):
            raise Refusal("shift-exists", f"{shift} has already been opened. Give the new shift another name.")
        if len(pit.shifts.open) >= MOST_OPEN:
            raise Refusal(
                "too-many-shifts",
                f"{listed(pit.shifts.open)} are both open.",
                Facts("close-shift"),
            )
        return [Write(day.stream(shift), [day.ShiftOpened(shift)])]


class CloseShift(Command, frozen=True, tag="CloseShift"):
    roles = ("boss",)
    name: str | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        if self.name is None and not pit.shifts.open:
            raise Refusal("no-open-shift", "No shift is open.")
        shift = pit.shift(pit.shifts.open[0] if self.name is None else self.name)
        if shift.closed:
            raise Refusal("shift-closed", f"{shift.name} is already closed.")
        posts = pit.floor.tables.values()
        if tables := [table_of(post.opening) for post in posts if post.dealer and shift_of(post.opening) == shift.name]:
            raise Refusal(
                "tables-open",
                f"{shift.name} still has {listed(tables)} open.",
                Facts("close-tables", shift=shift.name),
            )
        return [Write(day.stream(shift.name), [day.ShiftClosed(shift.name)])]
