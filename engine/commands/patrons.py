"""Registering patrons, their credit and their exclusion. No command here holds a personal detail."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from engine import text
from engine.any_event import AnyEvent
from engine.commands.command import Command
from engine.commands.fields import Amount
from engine.controls.signatures import need
from engine.log import Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from engine.streams import patron
from engine.streams.patron import Patron

A_PART = 1000
"""How many rows of a sheet can be recorded at once without holding up the tables."""
_FEW = 100
"""For more numbers than this, reading every id costs less than asking for each with every padding."""


def _about(id: str, *events: AnyEvent) -> list[Write]:
    return [Write(patron.stream(id), events)] if events else []


class Register(Command, frozen=True, tag="Register"):
    roles = ("boss",)
    patron: str
    credit: Amount = 0

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        id = text.name(self.patron, "a patron's id")
        if taken := pit.state(patron.stream(id)):
            raise Refusal(
                "patron-exists",
                f"There is already a patron {taken.id}.",
                Facts("show-patron", patron=taken.id),
            )
        if self.credit:
            need(pit, stamp, "manager", "Credit")
        for twin in map(pit.patron, twins(pit, [id]).get(id, ())):
            if twin.excluded:
                need(pit, stamp, "manager", f"{twin.id} is excluded, and differs only by leading zeros, so this")
        return _about(id, patron.PatronRegistered(id, self.credit))


class SetCredit(Command, frozen=True, tag="SetCredit"):
    roles = ("manager",)
    patron: str
    credit: Amount
    today: bool = False
    """It is for this gaming day only."""

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        found, show = pit.patron(self.patron), pit.casino.currency.show
        if found.credit_on(stamp.day) == self.credit and (self.today or found.credit == self.credit):
            raise Refusal("no-change", f"{found.id}'s limit is already {show(self.credit)}.")
        if not self.today:
            return _about(found.id, patron.CreditLimitSet(found.id, self.credit, found.credit))
        if self.credit < found.credit:
            raise Refusal(
                "usage",
                f"{found.id}'s limit is {show(found.credit)}, and {show(self.credit)} would not extend it. "
                "Give the whole of the day's limit, not what is added.",
            )
        return _about(found.id, patron.CreditExtended(found.id, stamp.day, self.credit, found.credit))


class ChangeDetails(Command, frozen=True, tag="ChangeDetails"):
    roles = ("boss",)
    patron: str

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        id = pit.patron(self.patron).id
        return _about(id, patron.DetailsChanged(id))


class EraseDetails(Command, frozen=True, tag="EraseDetails"):
    roles = ("manager",)
    patron: str
    reason: str | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        found, reason = pit.record(self.patron) or pit.patron(self.patron), text.reason(self.reason)
        if pit.revision.asks_why_to_erase and not reason and (why := why_to_keep(pit, found)):
            raise Refusal("reason-needed", why, Facts("erase-with-a-reason", patron=found.id))
        return _about(found.id, patron.DetailsErased(found.id, reason))


def why_to_keep(pit: Pit, found: Patron) -> str:
    """A sentence, or nothing."""
    most, casino = max([found.most_cash, *found.cash.values()]), pit.casino
    grounds = [f"owes {casino.currency.show(found.owed)}"] if found.owed else []
    if most and any(settings.is_large(most) for settings in (casino.settings, *(was for _, was in casino.earlier))):
        grounds.append("is in a large-cash report")
    return f"{found.id} {' and '.join(grounds)}." if grounds else ""


class Exclude(Command, frozen=True, tag="Exclude"):
    """It can also give an exclusion another end, or none."""

    roles = ("boss",)
    patron: str
    for_a_term: bool = False
    """Its last day is among the request's personal details."""

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        found = pit.patron(self.patron)
        if found.excluded and self.for_a_term:
            need(pit, stamp, "manager", f"{found.id} is already excluded, so a new end")
        elif found.excluded and not found.for_a_term:
            raise Refusal("no-change", f"{found.id} is already excluded.")
        return _about(found.id, patron.PatronExcluded(found.id, self.for_a_term))


class Reinstate(Command, frozen=True, tag="Reinstate"):
    roles = ("manager",)
    patron: str

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        found = pit.patron(self.patron)
        if not found.excluded:
            raise Refusal("no-change", f"{found.id} is not excluded.")
        return _about(found.id, patron.PatronReinstated(found.id))


class EndExclusion(Command, frozen=True, tag="EndExclusion"):
    """The service has seen that its last day has passed."""

    roles = ()
    patron: str

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        found = pit.patron(self.patron)
        if not found.for_a_term:
            raise Refusal("no-change", f"{found.id} is not excluded for a term.")
        return _about(found.id, patron.PatronReinstated(found.id, lapsed=True))


class Listing(Struct, frozen=True, omit_defaults=True):
    patron: str
    credit: Amount | None = None
    excluded: bool = False
    for_a_term: bool = False


class ImportPatrons(Command, frozen=True, tag="ImportPatrons"):
    """Writes only what differs, so a second import writes nothing. It never lifts or shortens an exclusion."""

    roles = ("manager",)
    listings: tuple[Listing, ...]

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        if len({text.key(listing.patron) for listing in self.listings}) < len(self.listings):
            raise Refusal("bad-sheet", "A patron is listed twice. Give each patron one row.")
        pit.prefetch([patron.stream(listing.patron) for listing in self.listings])
        self._check_the_zeros(pit)
        return [write for listing in self.listings for write in _listed(pit, listing)]

    def _check_the_zeros(self, pit: Pit) -> None:
        """A spreadsheet makes 4217 of 004217, and the real patron would be passed over."""
        ids = {listing.patron for listing in self.listings}
        unknown = [listing.patron for listing in self.listings if not pit.state(patron.stream(listing.patron))]
        for id, known in twins(pit, unknown).items():
            if passed_over := [twin for twin in known if twin not in ids]:
                raise Refusal(
                    "bad-sheet",
                    f"There is no patron {id}, but there is {passed_over[0]}, which differs only by leading zeros.",
                    Facts("add-twin", patron=passed_over[0]),
                )


def twins(pit: Pit, ids: Sequence[str]) -> dict[str, list[str]]:
    """For each id that is a number, the other known ids that are the same number."""
    numbers = [id for id in ids if id.isdigit()]
    if not numbers:
        return {}
    known = defaultdict[str, list[str]](list)
    paddings = [id.lstrip("0").zfill(width) for id in numbers for width in range(1, text.MAX_NAME + 1)]
    for id in pit.names("patron", among=sorted(set(paddings)) if len(numbers) < _FEW else None):
        known[id.lstrip("0")].append(id)
    return {id: [twin for twin in known[id.lstrip("0")] if twin != id] for id in numbers}


def _listed(pit: Pit, listing: Listing) -> list[Write]:
    id = text.name(listing.patron, "a patron's id")
    known: Patron | None = pit.state(patron.stream(id))
    events: list[AnyEvent] = []
    if known is None:
        known = Patron(id, listing.credit or 0)
        events.append(patron.PatronRegistered(id, known.credit))
    elif text.key(id) in pit.givens.fuller and not known.erased:
        events.append(patron.DetailsChanged(known.id))
    if listing.credit is not None and listing.credit != known.credit:
        events.append(patron.CreditLimitSet(known.id, listing.credit, known.credit))
    if listing.excluded and (not known.excluded or (known.for_a_term and not listing.for_a_term)):
        events.append(patron.PatronExcluded(known.id, listing.for_a_term))
    return _about(id, *events)
