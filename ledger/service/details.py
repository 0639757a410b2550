"""Which personal details a command changes. Its events say whose and which, and the request only offers the values.

No refusal here repeats a detail.
"""

from collections.abc import Iterator, Sequence
from datetime import date, datetime

from msgspec.structs import asdict, replace

from engine.commands.command import Command
from engine.commands.patrons import ImportPatrons
from engine.event import Event
from engine.log import Write
from engine.refusal import Facts, Refusal
from engine.streams import patron, staff
from engine.table.positions import is_guest
from engine.text import key, prose
from ledger.api.details import A_GUEST, Detail, Details, words_of
from ledger.api.requests import Private, Request
from ledger.state.clock import Calendar
from ledger.state.present import Present

Offered = dict[str, Details]
"""By the key of each one's id or staff name."""

OLDEST = 120

_OF_A_PATRON = ("name", "born", "document")
_OF_AN_EXCLUSION = ("exclusion", "excluded_until")
_OF_THE_STAFF = ("name", "licence", "licence_expires")
_CALLED = {"exclusion": "reason"}
_NONE = Details()


def offered_in(private: Private) -> Offered:
    """Checked before the write lock is taken."""
    offered = {key(id): each for id, each in private.details.items()}
    for kind, values in (("name", private.names), ("exclusion", private.reasons)):
        offered |= {key(id): replace(offered.get(key(id), _NONE), **{kind: text}) for id, text in values.items()}
    return {id: _tidied(each) for id, each in offered.items()}


def description_in(offered: Offered) -> str:
    description = offered.get(A_GUEST, Details()).description
    if description is None:
        raise Refusal("usage", "The guest needs a description.")
    return description


def _tidied(details: Details) -> Details:
    texts = {kind: value for kind, value in asdict(details).items() if isinstance(value, str)}
    return replace(details, **{kind: prose(text, f"The {_CALLED.get(kind, kind)}") for kind, text in texts.items()})


class Offer:
    """A request's details, set against the pit as it is before the command."""

    def __init__(self, pit: Present, command: Command, offered: Offered) -> None:
        self._pit, self._offered = pit, offered
        self._is_a_sheet = isinstance(command, ImportPatrons)
        self._known = pit.details_of(list(map(patron.stream, offered))) if self._is_a_sheet else {}

    def _of(self, id: str) -> Details:
        return self._offered.get(key(id), _NONE)

    @property
    def fuller(self) -> frozenset[str]:
        """The patrons of whom a sheet tells more than the casino knows."""
        return frozenset(id for id in self._offered if self._is_a_sheet and self._added(id) != _NONE)

    def _added(self, id: str) -> Details:
        """A sheet replaces nothing, but for an exclusion's end with a later one."""
        known, listed = self._known[patron.stream(id)], self._of(id)
        until = listed.excluded_until
        return Details(
            born=None if known.born else listed.born,
            document=None if known.document else listed.document,
            excluded_until=until if until and known.excluded_until and until > known.excluded_until else None,
        )

    def changes(self, writes: Sequence[Write], now: datetime) -> list[Detail]:
        """It refuses details that cannot be right."""
        changes = list[Detail]()
        for event in (event for write in writes if not write.round for event in write.events):
            self._check(event, now)
            changes += self.changed_by(event)
        return changes

    def changed_by(self, event: Event) -> Iterator[Detail]:
        match event:
            case patron.DetailsChanged(id) if is_guest(id):
                yield Detail(patron.stream(id), "description", description_in(self._offered))
            case patron.GuestNamed(id):
                yield from _erased(self._pit, patron.stream(id))
            case patron.DetailsChanged(id) if self._is_a_sheet:
                yield from _given(patron.stream(id), self._added(id))
            case patron.PatronRegistered(id) | patron.DetailsChanged(id):
                yield from _given(patron.stream(id), self._of(id), _OF_A_PATRON)
            case patron.PatronExcluded(id, for_a_term=True):
                yield from _replaced(patron.stream(id), self._of(id), _OF_AN_EXCLUSION)
            case patron.PatronExcluded(id) | patron.PatronReinstated(id):
                yield from _replaced(patron.stream(id), replace(self._of(id), excluded_until=None), _OF_AN_EXCLUSION)
            case patron.DetailsErased(id):
                yield from _erased(self._pit, patron.stream(id))
            case staff.StaffHired(name) | staff.StaffDetailsChanged(name):
                yield from _given(staff.stream(name), self._of(name), _OF_THE_STAFF)
            case staff.StaffDetailsErased(name):
                yield from _erased(self._pit, staff.stream(name))

    def _check(self, event: Event, now: datetime) -> None:
        match event:
            case patron.CreditLimitSet(id) | patron.DetailsChanged(id) if self._is_a_sheet:
                _check_it_is_them(id, self._known[patron.stream(id)], self._of(id))
        match event:
            case patron.PatronRegistered(id) | patron.DetailsChanged(id) if born := self._of(id).born:
                _check_the_age(self._pit, id, born, now, is_new=isinstance(event, patron.PatronRegistered))
            case patron.PatronExcluded(id, for_a_term):
                _check_the_term(self._pit, id, self._of(id).excluded_until, now, for_a_term=for_a_term)


def _replaced(subject: str, details: Details, kinds: Sequence[str]) -> Iterator[Detail]:
    for kind in kinds:
        value = getattr(details, kind)
        yield Detail(subject, kind, None if value is None else str(value))


def _given(subject: str, details: Details, kinds: Sequence[str] = Details.__struct_fields__) -> Iterator[Detail]:
    """What is left out stays as it was."""
    return (each for each in _replaced(subject, details, kinds) if each.value)


def _kept(pit: Present, subject: str) -> Iterator[Detail]:
    return _given(subject, pit.details_of([subject])[subject])


def _erased(pit: Present, subject: str) -> Iterator[Detail]:
    return (each._replace(value=None) for each in _kept(pit, subject))


def _check_it_is_them(id: str, known: Details, listed: Details) -> None:
    """A sheet from another system may use the same ids for other people. A name that was only respelt shares a word."""
    ours, theirs = words_of(known.name), words_of(listed.name)
    has_another_name = bool(ours and theirs and ours.isdisjoint(theirs))
    if has_another_name or (known.born and listed.born and known.born != listed.born):
        what = "name" if has_another_name else "birth date"
        said = f"The sheet has another {what} for {id} than the casino has, so that row may be someone else's."
        raise Refusal("bad-sheet", said, Facts("show-patron", patron=id))


def _check_the_age(pit: Present, id: str, born: date, now: datetime, *, is_new: bool) -> None:
    """By the calendar, and not the gaming day. Someone born on 29 February comes of age on 1 March."""
    today, least = Calendar.of(pit.casino).local(now).date(), pit.casino.settings.minimum_age
    age = today.year - born.year - int((today.month, today.day) < (born.month, born.day))
    if not 0 <= age <= OLDEST:
        raise Refusal("bad-time", f"{id}'s birth date is in the future, or over {OLDEST} years ago. Check its year.")
    if age < least:
        then = "and cannot be registered" if is_new else "and may not play. If the date is right, exclude them"
        raise Refusal("under-age", f"By this birth date {id} is under {least}, {then}.", Facts(patron=id))


def _check_the_term(pit: Present, id: str, until: date | None, now: datetime, *, for_a_term: bool) -> None:
    if for_a_term != (until is not None):
        raise Refusal("usage", f"An exclusion for a term has a last day, and no other has. {id}'s is not so.")
    if until and until < Calendar.of(pit.casino).gaming_day(now):
        raise Refusal("bad-time", f"The last day of {id}'s exclusion has already passed. Check its year.")


def offers_others(request: Request, pit: Present, position: int | None) -> bool:
    """Whether a repeated request has other details than it had. A fingerprint of them could not be erased."""
    offered = offered_in(request.private)
    entry = pit.entry(position) if position and len(offered) == 1 else None
    if entry is None or pit.slot(entry.stream).position != position:
        return False
    offer, kept = Offer(pit, request.command, offered), set(_kept(pit, entry.stream))
    return any(each.value and each not in kept for event in entry.events for each in offer.changed_by(event))
