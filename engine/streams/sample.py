"""One gaming day's sample of the surveillance tape: what was drawn, and what the tape showed."""

from datetime import date, datetime
from typing import assert_never

from msgspec import Struct

from engine.event import Quiet
from engine.log import Entry


class Window(Struct, frozen=True, omit_defaults=True):
    """A table's time, from the end of the round before to the end of this one. With no round keyed, `round` is 0.

    Rounds that were keyed all at once share their times, and `place` says which of how many this is. `people` keyed it,
    corrected it or held the table meanwhile. Its weight in a draw is its `exposure`, which is what it could hide,
    times the `boost` that the evidence so far gave it.
    """

    opening: str
    stretch: int
    round: int
    start: datetime
    end: datetime
    people: tuple[str, ...]
    exposure: int
    boost: int = 1
    place: tuple[int, int] | None = None

    @property
    def key(self) -> tuple[str, int, int]:
        return self.opening, self.stretch, self.round


class Lot(Struct, frozen=True):
    """The windows that chance picked. `exposure` is each shift's in all, and `weight` is that of all their windows."""

    windows: tuple[Window, ...]
    exposure: dict[str, int]
    weight: int


class SampleDrawn(Quiet, frozen=True, tag="SampleDrawn"):
    """Windows were drawn as checks, numbered from `first`. `keyed` is the players' net that the log had for each."""

    day: date
    first: int
    lot: Lot
    keyed: tuple[int, ...]


class TapeRead(Quiet, frozen=True, tag="TapeRead"):
    """The players' net that the tape shows for a check, or none with no tape. A later reading has a reason."""

    check: int
    net: int | None
    reason: str | None = None


SampleEvent = SampleDrawn | TapeRead


class Reading(Struct, frozen=True):
    net: int | None
    reason: str | None
    by: tuple[str, ...]
    at: datetime
    position: int


class Check(Struct):
    number: int
    window: Window
    keyed: int
    readings: list[Reading] = []
    """Oldest first. The last one stands."""

    @property
    def difference(self) -> int | None:
        """How much more the log gave the players than the tape did. It is unknown until a tape has been seen."""
        seen = self.readings[-1].net if self.readings else None
        return None if seen is None else self.keyed - seen


class Drawing(Struct, frozen=True):
    size: int
    exposure: dict[str, int]
    weight: int
    by: str
    at: datetime
    position: int


class Sample(Struct):
    day: date
    drawings: list[Drawing] = []
    checks: dict[int, Check] = {}

    @property
    def waiting(self) -> list[Check]:
        return [check for check in self.checks.values() if not check.readings]


def stream(day_or_shift: date | str) -> str:
    return f"sample/{str(day_or_shift)[:10]}"


def begin(entry: Entry, event: SampleDrawn) -> Sample:
    return Sample(event.day)


def evolve(sample: Sample, entry: Entry[SampleEvent]) -> None:
    stamp = entry.stamp
    for event in entry.events:
        match event:
            case SampleDrawn(lot=lot):
                drawing = Drawing(len(lot.windows), lot.exposure, lot.weight, stamp.actor, stamp.at, entry.position)
                sample.drawings.append(drawing)
                for number, (window, keyed) in enumerate(zip(lot.windows, event.keyed, strict=True), event.first):
                    sample.checks[number] = Check(number, window, keyed)
            case TapeRead():
                reading = Reading(event.net, event.reason, stamp.people, stamp.at, entry.position)
                sample.checks[event.check].readings.append(reading)
            case _:
                assert_never(event)
