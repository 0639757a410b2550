"""Personal details. They are kept outside the log, so that they can be erased. A new kind needs no migration."""

import re
from datetime import date
from typing import NamedTuple

from msgspec import Struct

A_GUEST = "a guest"
"""Whose details a description is offered as, since the service decides which guest that is."""


class Details(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Of a patron, a guest or one of the staff."""

    name: str | None = None
    born: date | None = None
    document: str | None = None
    """What proved who they are, such as a passport and its number."""
    exclusion: str | None = None
    """Why they were excluded or reinstated."""
    excluded_until: date | None = None
    """The exclusion's last gaming day."""
    licence: str | None = None
    licence_expires: date | None = None
    """Its last day."""
    description: str | None = None
    """How the floor knows a guest."""

    @property
    def called(self) -> str | None:
        return self.name or self.description

    def __repr__(self) -> str:
        return "Details(...)"


class Detail(NamedTuple):
    """One of them as it is stored. `subject` is its owner's stream, and an erased one has no `value`."""

    subject: str
    kind: str
    value: str | None


def words_of(name: str | None) -> set[str]:
    """As they are typed on a keyboard that has no accents."""
    from anyascii import anyascii

    return set(re.findall(r"\w+", anyascii(name or "").lower().replace("'", "")))


def word_by_word(name: Detail) -> list[Detail]:
    """The rows by which a name is found."""
    return [Detail(name.subject, f"word {number}", word) for number, word in enumerate(sorted(words_of(name.value)), 1)]
