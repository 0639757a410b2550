"""The auditor's word on a shift: explanations, answers, notes and the sign-off."""

from datetime import date
from typing import Annotated, Literal

from msgspec import Meta

from engine import text
from engine.any_event import AnyEvent
from engine.commands.command import Command
from engine.commands.fields import Number, SignedAmount
from engine.controls.findings import Finding, findings
from engine.controls.independence import who_worked
from engine.log import Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from engine.streams import casino, day
from engine.streams.day import Day, Shift
from engine.table.state import label, table_of

_PLACES = {"tray-variance": "tray", "opener-variance": "tray", "box-variance": "box", "coupon-variance": "box"}


def shift_under_audit(pit: Pit, name: str | None) -> day.Shift:
    return pit.shift(pit.floor.last_closed if name is None else name)


def _is_strict(pit: Pit) -> bool:
    return pit.settings.controls == "strict"


def _check_independence(pit: Pit, stamp: Stamp, shift: day.Shift) -> None:
    if _is_strict(pit) and stamp.actor in who_worked(pit, shift):
        raise Refusal(
            "not-permitted", f"{stamp.actor} worked {shift.name}, and may not audit it.", Facts("another-auditor")
        )


class Explain(Command, frozen=True, tag="Explain"):
    """With no `only`, the note explains the table's tray and box alike, and once they are explained, its concerns."""

    roles = ("auditor",)
    note: str
    table: str | None = None
    slip: Number | None = None
    only: Literal["tray", "box"] | None = None
    shift: str | None = None
    concern: str | None = None
    """A kind of concern, at the table or in the whole shift."""
    trays: tuple[tuple[str, SignedAmount], ...] | None = None
    """In place of a table: several tables' labels, each with the variance that the auditor was shown."""

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        if sum(each is not None for each in (self.table or self.concern, self.slip, self.trays)) != 1:
            raise Refusal("usage", "Name one thing: a table, a slip, a concern, or the ordinary variances.")
        note = text.prose(self.note, "The note")
        (shift,) = self.shifts(pit)
        if shift.signed_off:
            raise Refusal("too-late", f"{shift.name} is signed off.", Facts("note", shift=shift.name))
        _check_independence(pit, stamp, shift)
        variances = [
            (day.VarianceExplained(shift.name, finding.subject, finding.amount, note), finding.explanation)
            for finding in findings(pit, shift)
            if finding.amount and self._is_about(finding, pit)
        ]
        answers = [
            (
                day.ConcernAnswered(shift.name, each.subject, each.amount, note),
                shift.explanation(each.subject, each.amount),
            )
            for each in pit.givens.concerns
        ]
        events: list[AnyEvent] = [event for event, before in variances if not before]
        events = events or [event for event, before in answers if not before]
        if not events and self.trays is None:
            events = [event for event, _ in variances] or [event for event, _ in answers]
        if not events:
            what = "concern" if self.concern else "variance" if self.trays is None else "ordinary variance to explain"
            raise Refusal(
                "nothing-to-explain", f"{shift.name} has no such {what}.", Facts("list-findings", shift=shift.name)
            )
        return [Write(day.stream(shift.name), events)]

    def shifts(self, pit: Pit) -> list[day.Shift]:
        return [shift_under_audit(pit, pit.slip(self.slip).shift if self.slip and not self.shift else self.shift)]

    def _is_about(self, finding: Finding, pit: Pit) -> bool:
        if self.trays is not None:
            return finding.kind == "tray-variance" and (label(finding.opening), finding.amount) in self.trays
        if self.table is None or self.concern:
            return finding.kind == "transit-variance" and finding.serial == self.slip
        is_there = finding.kind in _PLACES and self.only in (None, _PLACES[finding.kind])
        return is_there and table_of(finding.opening) == pit.table(self.table).name

    def means(self, concern: day.Concern, pit: Pit) -> bool:
        is_of_concerns = self.concern or (self.table and not self.only)
        table = self.table and pit.table(self.table).name
        return bool(is_of_concerns) and self.concern in (None, concern.kind) and table in (None, concern.table)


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

    def _day(self, pit: Pit) -> Day:
        return pit.day(self.day or day.day_of(shift_under_audit(pit, None).name))

    def shifts(self, pit: Pit) -> list[Shift]:
        return [shift for shift in self._day(pit).shifts.values() if not shift.signed_off]

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        gaming_day, shifts = self._day(pit), self.shifts(pit)
        if not shifts:
            raise Refusal("no-change", f"{gaming_day.day} is already signed off.")
        shown = pit.givens.concerns if pit.revision.has_concerns else None
        obstacles = [obstacle for shift in shifts for obstacle in _obstacles(pit, shift)]
        for shift in shifts:
            _check_independence(pit, stamp, shift)
        obstacles += [
            f"{each.shift}: the concern {each.kind}{f' at {each.table}' if each.table else ''}, not answered"
            for each in shown or ()
            if _is_strict(pit) and not gaming_day.shifts[each.shift].explanation(each.subject, each.amount)
        ]
        if obstacles:
            more = f"\n  and {len(obstacles) - 10} more" if len(obstacles) > 10 else ""
            raise Refusal(
                "day-unfinished",
                f"{gaming_day.day} cannot be signed off yet:\n  " + "\n  ".join(obstacles[:10]) + more,
                Facts("reconcile"),
            )
        revision = pit.revision.number if pit.revision.strict_by_default else None
        signed = day.DaySignedOff(gaming_day.day, tuple(shift.name for shift in shifts), shown, revision)
        return [Write(day.stream(gaming_day.day), [signed])]


def _obstacles(pit: Pit, shift: day.Shift) -> list[str]:
    if not shift.closed:
        return [f"{shift.name} is still open"]
    return [
        f"{shift.name}: {f'slip {finding.serial}' if finding.serial else label(finding.opening)}, "
        + finding.kind.replace("-", " ")
        + (f" of {pit.casino.currency.signed(finding.amount)}, not explained" if finding.amount else "")
        for finding in findings(pit, shift)
        if finding.is_open
    ]


class RecordSealKey(Command, frozen=True, tag="RecordSealKey"):
    roles = ("auditor",)
    signer: Annotated[str, Meta(pattern="^[0-9a-f]{32}$", max_length=32)]

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        is_known = self.signer in pit.casino.seal_keys
        return [] if is_known else [Write(casino.STREAM, [casino.SealKeyRecorded(self.signer)])]
