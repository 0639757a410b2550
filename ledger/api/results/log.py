"""The log itself: its events, its proof, and its export."""

from datetime import datetime

from msgspec import Struct

from engine.any_event import AnyEvent
from engine.refusal import Facts
from ledger.api.results.report import Head


class LoggedEvent(Struct):
    position: int
    number: int
    """Its place in its entry, from 1."""
    hash: str
    """Its entry's."""
    stream: str
    table: str | None
    round: int | None
    time: datetime
    happened: datetime | None
    actor: str
    signers: tuple[str, ...]
    terminal: str
    type: str
    stored: AnyEvent
    text: str


class News(Struct, frozen=True):
    """That the log has moved on to this position, and no more than where."""

    position: int
    tables: list[str]
    elsewhere: bool
    access: bool
    """What a person or a terminal may do could have changed."""


class Flaw(Struct, frozen=True):
    """A finding about the log itself, not about the money."""

    kind: str
    detail: str
    position: int | None = None
    table: str | None = None
    round: int | None = None
    last: Head | None = None
    """Of a run of stray entries, by which it can be named as known."""
    way_on: Facts | None = None


class Verification(Struct):
    first: int = 1
    head: Head | None = None
    entries: int = 0
    commands: int = 0
    """How many were decided again."""
    rounds: int = 0
    findings: list[Flaw] = []
    unlisted: int = 0
    known: list[Flaw] = []
    """Stray entries that the auditor named as already looked into."""
    seal_keys: list[str] = []
    """The fingerprints that the casino has recorded as its own."""


class Progress(Struct):
    """The last one has the outcome."""

    done: int
    total: int
    outcome: Verification | None = None
