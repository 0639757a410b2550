"""The auditor's word on a shift: explanations, answers, notes and the sign-off."""

import re
from datetime import date
from typing import Annotated, Literal

from msgspec import Meta

from engine import text
from engine.any_event import AnyEvent
from engine.commands.command import Command
from engine.commands.fields import Number, SignedAmount
from engine.controls.findings import Finding, findings
from engine.controls.independence import check_established, who_worked
from engine.log import MAX_POSITION, Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from engine.streams import casino, day, staff
from engine.streams.day import Day, Shift
from engine.table.state import is_of, label, label_in_a_day
from engine.text import key
from engine.times import read_day

_PLACES = {"tray-variance": "tray", "opener-variance": "tray", "box-variance": "box", "coupon-variance": "box"}


def shift_under_audit(pit: Pit, name: str | None) -> day.Shift:
    return pit.shift(pit.floor.last_closed if name is None else name)


def shifts_under_audit(pit: Pit, name: str | None) -> list[Shift]:
    """One shift, or all of a gaming day."""
    if name and re.fullmatch(r"\d{4}-\d\d-\d\d", name):
        return list(pit.day(read_day(name)).shifts.values())
    return [shift_under_audit(pit, name)]


def _is_strict(pit: Pit) -> bool:
    return pit.settings.controls == "strict"


def _check_independence(pit: Pit, stamp: Stamp, shift: day.Shift) -> None:
    check_established(pit, stamp, stamp.actor)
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
    """Or a gaming day."""
    concern: str | None = None
    """A kind of concern or the person whom one is about, at the table or in the whole shift."""
    trays: tuple[tuple[str, SignedAmount], ...] | None = None
    """In place of a table: several tables' labels, each with the variance that the auditor was shown."""

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        if sum(each is not None for each in (self.table or self.concern, self.slip, self.trays)) != 1:
            raise Refusal("usage", "Name one thing: a table, a slip, a concern, or the ordinary variances.")
        note = text.prose(self.note, "The note")
        asked = self.shifts(pit)
        shifts = {shift.name: shift for shift in asked if not shift.signed_off}
        name = asked[0].name if len(asked) == 1 else str(self.shift)
        if not shifts:
            raise Refusal("too-late", f"{name} is signed off.", Facts("note", shift=asked[-1].name))
        for shift in shifts.values():
            _check_independence(pit, stamp, shift)
        variances = [
            (day.VarianceExplained(shift.name, finding.subject, finding.amount, note), finding.explanation)
            for shift in shifts.values()
            for finding in findings(pit, shift)
            if finding.amount and self._is_about(finding, pit)
        ]
        answers = [
            (
                day.ConcernAnswered(each.shift, each.subject, each.amount, note),
                shifts[each.shift].explanation(each.subject, each.amount),
            )
            for each in pit.givens.concerns
        ]
        events: list[AnyEvent] = [event for event, before in variances if not before]
        events = events or [event for event, before in answers if not before]
        if not events and self.trays is None:
            events = [event for event, _ in variances] or [event for event, _ in answers]
        if not events:
            what = "concern" if self.concern else "variance" if self.trays is None else "ordinary variance to explain"
            raise Refusal("nothing-to-explain", f"{name} has no such {what}.", Facts("list-findings", shift=name))
        return [Write(day.stream(name), events)]

    def shifts(self, pit: Pit) -> list[day.Shift]:
        return shifts_under_audit(pit, pit.slip(self.slip).shift if self.slip and not self.shift else self.shift)

    def _is_about(self, finding: Finding, pit: Pit) -> bool:
        if self.trays is not None:
            names = label(finding.opening), label_in_a_day(finding.opening)
            return finding.kind == "tray-variance" and any((name, finding.amount) in self.trays for name in names)
        if self.table is None or self.concern:
            return finding.kind == "transit-variance" and finding.serial == self.slip
        is_there = finding.kind in _PLACES and self.only in (None, _PLACES[finding.kind])
        return is_there and is_of(finding.opening, pit.table(self.table).name)

    @property
    def is_of_concerns(self) -> bool:
        return bool(self.concern or (self.table and not self.only))

    def means(self, concern: day.Concern, pit: Pit) -> bool:
        table, wanted = self.table and pit.table(self.table).name, self.concern and key(self.concern)
        return any(
            wanted in (None, each.kind, key(each.about)) and table in (None, each.table) for each in concern.grounds
        )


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
        names = tuple(shift.name for shift in shifts)
        signed = day.DaySignedOff(gaming_day.day, names, shown, revision, pit.givens.in_view, pit.givens.reviewed)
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


class ReviewGrants(Command, frozen=True, tag="ReviewGrants"):
    roles = ("auditor",)
    through: Annotated[int, Meta(ge=1, le=MAX_POSITION)]
    """The last position of the log that the auditor was shown."""

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        check_established(pit, stamp, stamp.actor)
        return [Write(casino.STREAM, [casino.GrantsReviewed(self.through)])]


class Confirm(Command, frozen=True, tag="Confirm"):
    """Vouches for all that has left the house on another person's word."""

    roles = ("boss", "auditor")
    name: str

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        name, word = pit.person(self.name).name, pit.givens.word
        if name == stamp.actor:
            raise Refusal("not-permitted", f"{name} cannot confirm their own word. Another boss or an auditor must.")
        if word is None or not word.amount:
            raise Refusal("no-change", f"Nothing waits to be confirmed on {name}'s word.")
        if not pit.person(stamp.actor).may_be("boss"):
            check_established(pit, stamp, stamp.actor)
        return [Write(staff.stream(name), [word])]


class RecordSealKey(Command, frozen=True, tag="RecordSealKey"):
    roles = ("auditor",)
    signer: Annotated[str, Meta(pattern="^[0-9a-f]{32}$", max_length=32)]

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        check_established(pit, stamp, stamp.actor)
        is_known = self.signer in pit.casino.seal_keys
        return [] if is_known else [Write(casino.STREAM, [casino.SealKeyRecorded(self.signer)])]
