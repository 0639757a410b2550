"""The log itself: its events, its proof, and its export."""

from datetime import date, datetime

from msgspec import Struct

from engine.events import AnyEvent
from ledger.api.results.report import Head


class LoggedEvent(Struct):
    position: int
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


class EventList(Struct):
    events: list[LoggedEvent]


class Flaw(Struct, frozen=True):
    """A finding about the log itself, not about the money."""

    kind: str
    detail: str
    position: int | None = None
    table: str | None = None
    round: int | None = None


class Verification(Struct):
    first: int = 1
    head: Head | None = None
    entries: int = 0
    commands: int = 0
    """How many were decided again."""
    rounds: int = 0
    findings: list[Flaw] = []
    unlisted: int = 0


class Progress(Struct):
    """The last one has the outcome."""

    done: int
    total: int
    outcome: Verification | None = None


class CheckedHead(Struct):
    """A head whose entry matches its hash, and so may be sealed."""

    casino: str
    head: Head
    at: datetime


class DayExport(Struct):
    """Gaming days that verify. Their entries are those after `follows`, up to `last`."""

    period: str
    days: list[date]
    shifts: list[str]
    not_signed_off: list[date]
    follows: Head
    last: CheckedHead
