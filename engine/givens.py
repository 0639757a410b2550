"""What a command is told from outside the log. Its events record it, so the audit gives it again unquestioned."""

from collections.abc import Iterable, Set

from msgspec import Struct

from engine.event import Event
from engine.streams import patron, staff
from engine.streams.alerts import Alert, AlertAnswered
from engine.streams.day import Concern, ConcernAnswered, DaySignedOff, Ground
from engine.streams.sample import Lot, SampleDrawn
from engine.table.table_events import GuestDescribed
from engine.text import key


class Givens(Struct):
    pin: str | None = None
    recovery: str | None = None
    """The digests of the hashes of a new PIN and of a new recovery code."""
    fuller: Set[str] = frozenset()
    """The keys of the patrons whose personal details a sheet adds to."""
    concerns: tuple[Concern, ...] = ()
    """Those that a sign-off was shown, or that an explanation is meant to answer."""
    lot: Lot | None = None
    in_view: tuple[Ground, ...] = ()
    reviewed: int | None = None
    alert: Alert | None = None
    guest: str | None = None
    """Who has the description that came with the command."""
    word: staff.WordConfirmed | None = None


def as_recorded(events: Iterable[Event]) -> Givens:
    fuller = set[str]()
    givens = Givens(fuller=fuller)
    for event in events:
        if isinstance(event, staff.StaffHired | staff.PinChanged):
            givens.pin, givens.recovery = event.pin, event.recovery
        elif isinstance(event, DaySignedOff):
            givens.concerns, givens.in_view, givens.reviewed = event.concerns or (), event.in_view, event.reviewed
        elif isinstance(event, AlertAnswered):
            givens.alert = event.alert
        elif isinstance(event, staff.WordConfirmed):
            givens.word = event
        elif isinstance(event, ConcernAnswered):
            kind, _, about = event.subject.partition(" ")
            givens.concerns += (Concern(event.shift, kind, about, event.amount),)
        elif isinstance(event, patron.DetailsChanged):
            fuller.add(key(event.patron))
        elif isinstance(event, GuestDescribed) and event.again:
            givens.guest = event.player
        elif isinstance(event, SampleDrawn):
            givens.lot = event.lot
    return givens
