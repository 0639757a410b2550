"""Which personal details a command changes. Its events say whose and which, and the request only offers the values."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import asdict, replace

from engine.event import Event
from engine.log import Write
from engine.refusal import Facts, Refusal
from engine.streams import patron
from engine.text import key, prose
from ledger.api.details import Detail, Details
from ledger.api.requests import Private
from ledger.state.present import Present

Offered = dict[str, Details]
"""By the key of each one's id or staff name."""

_OF_A_PATRON = ("name", "born", "document")
_OF_AN_EXCLUSION = ("exclusion", "excluded_until")
_CALLED = {"exclusion": "reason"}


def offered_in(private: Private) -> Offered:
    """Checked before the write lock is taken."""
    offered = {key(id): each for id, each in private.details.items()}
    for kind, values in (("name", private.names), ("exclusion", private.reasons)):
        offered |= {key(id): replace(offered.get(key(id), Details()), **{kind: text}) for id, text in values.items()}
    return {id: _tidied(each) for id, each in offered.items()}


def _tidied(details: Details) -> Details:
    texts = {kind: value for kind, value in asdict(details).items() if isinstance(value, str)}
    return replace(details, **{kind: prose(text, f"The {_CALLED.get(kind, kind)}") for kind, text in texts.items()})


def changes(pit: Present, offered: Offered, writes: Sequence[Write]) -> list[Detail]:
    """Before the writes are applied. It refuses details that cannot be right."""
    events = (event for write in writes if not write.round for event in write.events)
    return [change for event in events for change in _changes(pit, offered, event)]


def _changes(pit: Present, offered: Offered, event: Event) -> Iterator[Detail]:
    match event:
        case patron.PatronRegistered(id) | patron.DetailsChanged(id):
            yield from _given(patron.stream(id), offered.get(key(id), Details()), _OF_A_PATRON)
        case patron.CreditLimitSet(id) if key(id) in offered:
            _check_it_is_them(id, pit.details(id), offered[key(id)])
        case patron.PatronExcluded(id) | patron.PatronReinstated(id):
            yield from _replaced(patron.stream(id), offered.get(key(id), Details()), _OF_AN_EXCLUSION)
        case patron.DetailsErased(id):
            yield from _erased(pit, patron.stream(id))


def _replaced(subject: str, details: Details, kinds: Sequence[str]) -> Iterator[Detail]:
    for kind in kinds:
        value = getattr(details, kind)
        yield Detail(subject, kind, None if value is None else str(value))


def _given(subject: str, details: Details, kinds: Sequence[str]) -> Iterator[Detail]:
    """What is left out stays as it was."""
    return (each for each in _replaced(subject, details, kinds) if each.value)


def _kept(pit: Present, subject: str) -> Iterator[Detail]:
    return _given(subject, pit.details_of([subject])[subject], Details.__struct_fields__)


def _erased(pit: Present, subject: str) -> Iterator[Detail]:
    return (each._replace(value=None) for each in _kept(pit, subject))


def _words(name: str | None) -> set[str]:
    from anyascii import anyascii

    return set(re.findall(r"\w+", anyascii(name or "").lower()))


def _check_it_is_them(id: str, known: Details, listed: Details) -> None:
    """A sheet from another system may use the same ids for other people. A name that was only respelt shares a word."""
    ours, theirs = _words(known.name), _words(listed.name)
    if ours and theirs and ours.isdisjoint(theirs):
        said = f"The sheet has another name for {id} than the casino has, so that credit may be someone else's."
        raise Refusal("bad-sheet", said, Facts("show-patron", patron=id))


def offers_others(private: Private, pit: Present, position: int | None) -> bool:
    """Whether a repeated request has other details than it had. A fingerprint of them could not be erased."""
    offered = offered_in(private)
    entry = pit.entry(position) if position and len(offered) == 1 else None
    if entry is None or pit.slot(entry.stream).position != position:
        return False
    kept = set(_kept(pit, entry.stream))
    return any(each.value and each not in kept for event in entry.events for each in _changes(pit, offered, event))
