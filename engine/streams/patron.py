"""A known player: credit, markers, exclusion, the day's cash and the latest visit.

Personal details stay outside the log. A guest who is followed from table to table has such a stream too,
with only the cash and the visit.
"""

from bisect import bisect
from datetime import date, datetime, timedelta
from typing import Literal, assert_never

from msgspec import Struct
from msgspec.structs import replace

from engine.event import Event, Quiet
from engine.log import Entry
from engine.table.positions import is_guest
from engine.table.stays import SittingTotals, last_visit
from engine.text import key

DAYS_OF_CASH = 31
MOST_SITTINGS = 100

Attempt = Literal["seat", "bet", "buy-in", "marker"]


class PatronRegistered(Quiet, frozen=True, tag="PatronRegistered"):
    """An id was given to a patron."""

    patron: str
    credit: int


class CreditLimitSet(Quiet, frozen=True, tag="CreditLimitSet"):
    """The most that a patron may owe."""

    patron: str
    credit: int
    was: int


class CreditExtended(Event, frozen=True, tag="CreditExtended"):
    """A higher limit for one gaming day. `was` is the standing limit, and a change to that ends it."""

    patron: str
    day: date
    credit: int
    was: int


class DetailsChanged(Quiet, frozen=True, tag="DetailsChanged"):
    """The personal details kept outside the log were changed."""

    patron: str


class DetailsErased(Quiet, frozen=True, tag="DetailsErased"):
    """The personal details kept outside the log were erased."""

    patron: str
    reason: str | None = None


class PatronExcluded(Quiet, frozen=True, tag="PatronExcluded"):
    """The patron may not sit, bet, buy in or draw credit. It takes the place of any exclusion that stands.

    Why, and the last day of one `for_a_term`, are personal details.
    """

    patron: str
    for_a_term: bool = False


class PatronReinstated(Quiet, frozen=True, tag="PatronReinstated"):
    """An exclusion was lifted, or it `lapsed` at the end of its term. Why is a personal detail."""

    patron: str
    lapsed: bool = False


class PatronTurnedAway(Event, frozen=True, tag="PatronTurnedAway"):
    """An excluded patron's attempt."""

    patron: str
    table: str
    attempt: Attempt


class CashTallied(Event, frozen=True, tag="CashTallied"):
    """A change to the patron's cash in for a gaming day. The money itself moves in the table's stream."""

    patron: str
    day: date
    amount: int


class GuestNamed(Quiet, frozen=True, tag="GuestNamed"):
    """A guest who was followed turned out to be someone else, whose stream takes over the cash and the visit."""

    patron: str
    really: str


class SittingTotalled(Quiet, frozen=True, tag="SittingTotalled"):
    """The totals of a sitting that has ended. After a correction they come again, and replace the earlier ones."""

    patron: str
    sitting: SittingTotals


class SittingWithdrawn(Quiet, frozen=True, tag="SittingWithdrawn"):
    """A sitting that was totalled here belongs under another name."""

    patron: str
    opening: str
    number: int


SittingEvent = SittingTotalled | SittingWithdrawn


class MarkerEvent(Event, frozen=True):
    """`owed` is what the patron owes afterwards, on all markers."""

    patron: str
    serial: int
    amount: int
    owed: int


class MarkerSigned(MarkerEvent, frozen=True, tag="MarkerSigned"):
    """The patron signed for a marker."""

    table: str


class MarkerReduced(MarkerEvent, frozen=True, tag="MarkerReduced"):
    """Part of a marker was repaid at a table. A reversed repayment has a negative amount."""


class CageEvent(MarkerEvent, frozen=True, kw_only=True):
    """It is booked on the gaming day `dated`. Without one, it goes with the shift that had last opened."""

    dated: date | None = None


class MarkerTransferred(CageEvent, frozen=True, tag="MarkerTransferred"):
    """What was unpaid went from the pit to the cage."""


class MarkerSettled(CageEvent, frozen=True, tag="MarkerSettled"):
    """Part of a marker was paid at the cage."""


class SettlementReversed(CageEvent, frozen=True, tag="SettlementReversed"):
    """The payment at the cage at position `of` was mis-keyed, and is owed again."""

    of: int
    reason: str


class MarkerCancelled(CageEvent, frozen=True, tag="MarkerCancelled"):
    """A mis-keyed marker was reversed. `at_cage` of it had been transferred."""

    at_cage: int


AnyMarkerEvent = MarkerSigned | MarkerReduced | MarkerTransferred | MarkerSettled | SettlementReversed | MarkerCancelled


PatronEvent = (
    PatronRegistered
    | CreditLimitSet
    | CreditExtended
    | DetailsChanged
    | DetailsErased
    | PatronExcluded
    | PatronReinstated
    | PatronTurnedAway
    | CashTallied
    | GuestNamed
    | SittingEvent
    | AnyMarkerEvent
)


class Marker(Struct):
    serial: int
    amount: int
    table: str
    issued: datetime
    in_pit: int
    at_cage: int = 0
    cancelled: bool = False
    changes: list[tuple[datetime, int, int]] = []
    """Each time that it changed, and by how much in the pit and at the cage."""

    def at(self, time: datetime) -> "Marker":
        then = replace(self)
        for when, in_pit, at_cage in self.changes:
            if when > time:
                then.in_pit, then.at_cage, then.cancelled = then.in_pit - in_pit, then.at_cage - at_cage, False
        return then

    @property
    def owed(self) -> int:
        return self.in_pit + self.at_cage


class Patron(Struct):
    id: str
    credit: int
    excluded: bool = False
    for_a_term: bool = False
    erased: bool = False
    markers: dict[int, Marker] = {}
    cash: dict[date, int] = {}
    most_cash: int = 0
    """In any one of the days that `cash` has dropped."""
    extended: dict[date, int] = {}
    reversed: set[int] = set()
    exclusions: list[int] = []
    """The positions at which each exclusion began and ended, by turns."""
    sittings: list[SittingTotals] = []
    """Those that have ended, of the latest visit and of the day before its end."""
    named: str | None = None
    """Whom a guest turned out to be."""
    described: bool = False
    last_seen: tuple[date, datetime] | None = None
    """The gaming day and the time of a guest's latest entry."""

    def credit_on(self, day: date) -> int:
        return self.extended.get(day, self.credit)

    def excluded_at(self, position: int) -> bool:
        return bisect(self.exclusions, position) % 2 == 1

    @property
    def owed(self) -> int:
        return sum(marker.owed for marker in self.markers.values())


def stream(patron: str) -> str:
    return f"{'guest' if is_guest(patron) else 'patron'}/{key(patron)}"


def begin(entry: Entry, event: PatronEvent) -> Patron:
    return Patron(event.patron, event.credit if isinstance(event, PatronRegistered) else 0)


def evolve(patron: Patron, entry: Entry[PatronEvent]) -> None:
    if is_guest(patron.id):
        patron.last_seen = entry.stamp.day, entry.stamp.time
        patron.described |= isinstance(entry.events[0], DetailsChanged)
    for event in entry.events:
        match event:
            case CreditLimitSet():
                patron.credit, patron.extended = event.credit, {}
            case CreditExtended():
                patron.extended = {event.day: event.credit}
            case DetailsChanged() | DetailsErased():
                patron.erased = isinstance(event, DetailsErased)
            case PatronExcluded() | PatronReinstated():
                if patron.excluded != isinstance(event, PatronExcluded):
                    patron.exclusions.append(entry.position)
                patron.excluded = isinstance(event, PatronExcluded)
                patron.for_a_term = isinstance(event, PatronExcluded) and event.for_a_term
            case CashTallied():
                patron.cash[event.day] = patron.cash.get(event.day, 0) + event.amount
                days = sorted(patron.cash.items())
                patron.most_cash = max([patron.most_cash, *(cash for _, cash in days[:-DAYS_OF_CASH])])
                patron.cash = dict(days[-DAYS_OF_CASH:])
            case SittingTotalled(sitting=sitting):
                patron.sittings = _recent([*_without(patron, sitting.opening, sitting.number), sitting])
            case GuestNamed():
                patron.named, patron.sittings, patron.cash = event.really, [], {}
            case SittingWithdrawn():
                patron.sittings = _without(patron, event.opening, event.number)
            case MarkerEvent():
                _evolve_marker(patron, entry, event)
            case PatronRegistered() | PatronTurnedAway():
                pass
            case _:
                assert_never(event)


def _without(patron: Patron, opening: str, number: int) -> list[SittingTotals]:
    return [each for each in patron.sittings if (each.opening, each.number) != (opening, number)]


def _recent(sittings: list[SittingTotals]) -> list[SittingTotals]:
    """A sitting that is still running somewhere may yet join an earlier visit to the last one."""
    visit = last_visit(sittings)
    since = min(visit[0].began, visit[-1].began - timedelta(days=1))
    return sorted((each for each in sittings if each.began >= since), key=lambda each: each.began)[-MOST_SITTINGS:]


def _evolve_marker(patron: Patron, entry: Entry, event: AnyMarkerEvent) -> None:
    if isinstance(event, MarkerSigned):
        patron.markers[event.serial] = Marker(event.serial, event.amount, event.table, entry.stamp.time, event.amount)
        return
    marker = patron.markers[event.serial]
    in_pit, at_cage = marker.in_pit, marker.at_cage
    match event:
        case MarkerReduced():
            marker.in_pit -= event.amount
        case MarkerTransferred():
            marker.in_pit -= event.amount
            marker.at_cage += event.amount
        case MarkerSettled():
            marker.at_cage -= event.amount
        case SettlementReversed():
            marker.at_cage += event.amount
            patron.reversed.add(event.of)
        case MarkerCancelled():
            marker.in_pit, marker.at_cage, marker.cancelled = 0, 0, True
        case _:
            assert_never(event)
    marker.changes.append((entry.stamp.time, marker.in_pit - in_pit, marker.at_cage - at_cage))
