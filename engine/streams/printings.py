"""The printings of one slip, marker or count, so that a second one can say that it is."""

from datetime import datetime

from msgspec import Struct

from engine.event import Event
from engine.log import Entry


class PaperPrinted(Event, frozen=True, tag="PaperPrinted"):
    """A form was printed. The original's `reprint` is 0."""

    title: str
    reprint: int


class Printings(Struct):
    first_by: str
    first_at: datetime
    count: int = 0


def stream(form: str) -> str:
    return f"paper/{form}"


def begin(entry: Entry, event: PaperPrinted) -> Printings:
    return Printings(entry.stamp.actor, entry.stamp.at)


def evolve(printings: Printings, entry: Entry) -> None:
    printings.count += 1
