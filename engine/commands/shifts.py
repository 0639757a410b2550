"""Opening and closing shifts, and the auditor's word on them."""

from datetime import date
from typing import Literal

from engine import text
from engine.accounting.findings import Finding, findings
from engine.commands.command import Command
from engine.log import Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal, listed
from engine.streams import day
from engine.table.state import label, shift_of, table_of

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


def shift_under_audit(pit: Pit, name: str | None) -> day.Shift:
    return pit.shift(pit.floor.last_closed if name is None else name)


class Explain(Command, frozen=True, tag="Explain"):
    """With no `only`, the note explains the table's tray and box alike."""

    roles = ("auditor",)
    note: str
    table: str | None = None
    slip: int | None = None
    only: Literal["tray", "box"] | None = None
    shift: str | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        if (self.table is None) == (self.slip is None):
            raise Refusal("usage", "Name either a table or a slip.")
        note = text.prose(self.note, "The note")
        named = shift_of(pit.slip(self.slip).opening) if self.slip and not self.shift else self.shift
        shift = shift_under_audit(pit, named)
        if shift.signed_off:
            raise Refusal("too-late", f"{shift.name} is signed off.", Facts("note", shift=shift.name))
        matching = [finding for finding in findings(pit, shift) if self._is_about(finding, pit)]
        events = [
            day.VarianceExplained(shift.name, finding.subject, finding.amount, note)
            for finding in [finding for finding in matching if not finding.explanation] or matching
            if finding.amount
        ]
        if not events:
            raise Refusal(
                "nothing-to-explain",
                f"{shift.name} has no such variance.",
                Facts("list-findings", shift=shift.name),
            )
        return [Write(day.stream(shift.name), events)]

    def _is_about(self, finding: Finding, pit: Pit) -> bool:
        if self.table is None:
            return finding.kind == "transit-variance" and finding.serial == self.slip
        place = {"tray-variance": "tray", "box-variance": "box", "coupon-variance": "box"}.get(finding.kind)
        is_there = place is not None and self.only in (None, place)
        return is_there and table_of(finding.opening) == pit.table(self.table).name


class AddNote(Command, frozen=True, tag="AddNote"):
    roles = ("auditor",)
    note: str
    shift: str | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        shift = shift_under_audit(pit, self.shift)
        return [Write(day.stream(shift.name), [day.NoteAdded(shift.name, text.prose(self.note, "The note"))])]


class SignOff(Command, frozen=True, tag="SignOff"):
    roles = ("auditor",)
    day: date | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        gaming_day = pit.day(self.day or day.day_of(shift_under_audit(pit, None).name))
        shifts = [shift for shift in gaming_day.shifts.values() if not shift.signed_off]
        if not shifts:
            raise Refusal("no-change", f"{gaming_day.day} is already signed off.")
        if obstacles := [obstacle for shift in shifts for obstacle in _obstacles(pit, shift)]:
            more = f"\n  and {len(obstacles) - 10} more" if len(obstacles) > 10 else ""
            raise Refusal(
                "day-unfinished",
                f"{gaming_day.day} cannot be signed off yet:\n  " + "\n  ".join(obstacles[:10]) + more,
                Facts("reconcile"),
            )
        signed = day.DaySignedOff(gaming_day.day, tuple(shift.name for shift in shifts))
        return [Write(day.stream(gaming_day.day), [signed])]


def _obstacles(pit: Pit, shift: day.Shift) -> list[str]:
    if not shift.closed:
        return [f"{shift.name} is still open"]
    return [
        f"{shift.name}: {f'slip {finding.serial}' if finding.serial else label(finding.opening)}, "
        + finding.kind.replace("-", " ")
        + (f" of {pit.casino.currency.signed(finding.amount)}, not explained" if finding.amount else "")
        for finding in findings(pit, shift)
        if not finding.explanation
    ]
