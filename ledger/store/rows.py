"""What the store takes and gives. A terminal can import these without a database driver."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from ledger.api.results.report import Head


class Tip(NamedTuple):
    position: int
    hash: str
    at: str

    @property
    def head(self) -> Head:
        return Head(self.position, self.hash)


class Lookup(NamedTuple):
    """A state as it was after the entry at `position`, which is number `version` of its stream."""

    name: str
    position: int
    version: int
    state: str


class Kept(NamedTuple):
    """A key's first answer. A temporary one has the time `at` which it was given."""

    key: str
    fingerprint: str
    answer: str
    at: str | None = None


class Only(NamedTuple):
    """A first sifting in the database: the entries of these gaming days, and those whose events have any of these."""

    days: tuple[date, date] | None = None
    having: Sequence[str] = ()
