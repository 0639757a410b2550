"""A gaming day: its shifts, what belongs to each, and the auditor's word on them."""

from datetime import date, datetime, timedelta
from typing import assert_never

from msgspec import Struct

from engine.event import Quiet
from engine.log import Entry

LONGEST_SHIFT = timedelta(hours=12)


class ShiftOpened(Quiet, frozen=True, tag="ShiftOpened"):
    """A shift opened. Its name starts with its gaming day."""

    shift: str


class TableJoined(Quiet, frozen=True, tag="TableJoined"):
    """A table opened in a shift, or rolled into it. `opening` is its stream."""

    shift: str
    opening: str


class SlipListed(Quiet, frozen=True, tag="SlipListed"):
    """A slip was raised in a shift, or moved one of its trays."""

    shift: str
    serial: int


class ShiftClosed(Quiet, frozen=True, tag="ShiftClosed"):
    """A shift closed."""

    shift: str


class VarianceExplained(Quiet, frozen=True, tag="VarianceExplained"):
    """An auditor's explanation. It holds for this amount only."""

    shift: str
    subject: str
    amount: int
    note: str


class NoteAdded(Quiet, frozen=True, tag="NoteAdded"):
    """An auditor's note, which may come after the sign-off."""

    shift: str
    note: str


class PitNoted(Quiet, frozen=True, tag="PitNoted"):
    """A line of the pit log. One about an earlier shift's round is filed under both shifts.

    `paid` is what a ruling paid that round's `seat`. The money itself moves in a table's stream.
    """

    shift: str
    note: str
    table: str | None = None
    round: int | None = None
    patron: str | None = None
    seat: int | None = None
    paid: int = 0


class Ground(Struct, frozen=True, omit_defaults=True):
    """One thing that the audit noticed, as facts. `case` is which form of its kind it is, and `sums` are money.

    It is `about` a person, a table or a slip.
    """

    kind: str
    case: str
    about: str
    amount: int
    table: str | None = None
    sums: dict[str, int] = {}
    facts: dict[str, int | str] = {}


class Concern(Struct, frozen=True, omit_defaults=True):
    """Something that reconciles, and should still be read: all of a shift's grounds that are `about` one matter.

    It has the kind of its first ground. It is a judgement, so the audit never makes it again. Release 1.1.0 stored a
    sentence, as `detail`, in place of grounds.
    """

    shift: str
    kind: str
    about: str
    amount: int
    detail: str = ""
    table: str | None = None
    grounds: tuple[Ground, ...] = ()

    @property
    def subject(self) -> str:
        return f"{self.kind} {self.about}"


class ConcernAnswered(Quiet, frozen=True, tag="ConcernAnswered"):
    """An auditor's answer to a concern. It holds for this amount only."""

    shift: str
    subject: str
    amount: int
    note: str


class DaySignedOff(Quiet, frozen=True, tag="DaySignedOff"):
    """An auditor signed off these shifts, and was shown these concerns. Release 1.0.0 looked for none.

    The grants up to the position `reviewed` were `in_view`, with the balances that nobody had counted.
    """

    day: date
    shifts: tuple[str, ...]
    concerns: tuple[Concern, ...] | None = None
    revision: int | None = None
    in_view: tuple[Ground, ...] = ()
    reviewed: int | None = None

    @property
    def judged_under(self) -> int:
        return self.revision or (1 if self.concerns is None else 2)


DayEvent = (
    ShiftOpened
    | TableJoined
    | SlipListed
    | ShiftClosed
    | VarianceExplained
    | ConcernAnswered
    | NoteAdded
    | PitNoted
    | DaySignedOff
)


class Remark(Struct, frozen=True):
    by: str
    at: datetime
    text: str = ""
    amount: int = 0
    subject: str = ""
    position: int = 0


class PitNote(Struct, frozen=True):
    by: str
    at: datetime
    said: PitNoted
    position: int


class Shift(Struct):
    name: str
    opened: int
    opened_at: datetime
    closed: int | None = None
    closed_at: datetime | None = None
    closed_by: tuple[str, ...] = ()
    openings: list[str] = []
    slips: list[int] = []
    explanations: list[Remark] = []
    """Of variances and of concerns, oldest first. None is ever replaced."""
    notes: list[Remark] = []
    pit_log: list[PitNote] = []
    signed_off: Remark | None = None
    concerns: list[Concern] = []
    in_view: tuple[Ground, ...] = ()
    revision: int = 0
    """These three are as its sign-off recorded them."""

    @property
    def signed_off_at(self) -> int | None:
        return self.signed_off.position if self.signed_off else None

    def explanation(self, subject: str, amount: int | None) -> Remark | None:
        """The latest, if it was for this amount."""
        latest = next((each for each in reversed(self.explanations) if each.subject == subject), None)
        return latest if latest and latest.amount == amount else None

    def is_stale(self, time: datetime, gaming_day: date) -> bool:
        """A shift may run on past the end of its gaming day, but not for long."""
        return self.closed is None and gaming_day > day_of(self.name) and time - self.opened_at > LONGEST_SHIFT


class Day(Struct):
    day: date
    shifts: dict[str, Shift] = {}

    @property
    def signed_off(self) -> bool:
        return all(shift.signed_off for shift in self.shifts.values())


def stream(day_or_shift: date | str) -> str:
    return f"day/{str(day_or_shift)[:10]}"


def day_of(shift: str) -> date:
    return date.fromisoformat(shift[:10])


def name_of(shift: str) -> str:
    """`swing`, of `2026-12-25/swing`."""
    return shift.partition("/")[2]


def begin(entry: Entry, event: ShiftOpened) -> Day:
    return Day(day_of(event.shift))


def evolve(day: Day, entry: Entry[DayEvent]) -> None:
    stamp = entry.stamp
    for event in entry.events:
        match event:
            case ShiftOpened():
                day.shifts[event.shift] = Shift(event.shift, entry.position, stamp.time)
            case TableJoined():
                day.shifts[event.shift].openings.append(event.opening)
            case SlipListed():
                day.shifts[event.shift].slips.append(event.serial)
            case ShiftClosed():
                shift = day.shifts[event.shift]
                shift.closed, shift.closed_at, shift.closed_by = entry.position, stamp.time, stamp.people
            case VarianceExplained() | ConcernAnswered():
                remark = Remark(stamp.actor, stamp.at, event.note, event.amount, event.subject, entry.position)
                day.shifts[event.shift].explanations.append(remark)
            case NoteAdded():
                day.shifts[event.shift].notes.append(Remark(stamp.actor, stamp.at, event.note, position=entry.position))
            case PitNoted():
                day.shifts[event.shift].pit_log.append(PitNote(stamp.actor, stamp.time, event, entry.position))
            case DaySignedOff():
                for name in event.shifts:
                    shift = day.shifts[name]
                    shift.signed_off = Remark(stamp.actor, stamp.at, position=entry.position)
                    shift.concerns = [each for each in event.concerns or () if each.shift == name]
                    shift.in_view, shift.revision = event.in_view, event.judged_under
            case _:
                assert_never(event)
