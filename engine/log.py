"""What the log is made of, as the rules see it."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any, Generic

from msgspec import Struct
from msgspec.structs import replace
from typing_extensions import TypeVar

from engine.event import Event
from engine.refusal import Facts, Refusal

MAX_POSITION = 2**63 - 1

SERVER = "(server)"
"""The actor of what the server records by itself. No person can have this name."""


class Stamp(Struct, frozen=True, gc=False):
    """The outside facts of a command: who, with whom and when."""

    actor: str
    signers: tuple[str, ...]
    at: datetime
    day: date
    happened: datetime | None = None

    @property
    def people(self) -> tuple[str, ...]:
        return (self.actor, *self.signers)

    @property
    def time(self) -> datetime:
        """When it took place on the floor, which for a late entry is not when it was keyed."""
        return self.happened or self.at


E = TypeVar("E", bound=Event, covariant=True, default=Any)
"""The events of one kind of stream."""


class Entry(Struct, Generic[E], frozen=True, gc=False):
    """One command's events in one stream. `round` is 0 outside a round."""

    position: int
    stream: str
    round: int
    stamp: Stamp
    events: Sequence[E]


class Write(Struct, frozen=True):
    """An entry that has been decided, and has no position yet."""

    stream: str
    events: Sequence[Event]
    round: int = 0


class Recorded(Refusal):
    """A refusal that is itself worth a record: its writes are committed, and the command still fails."""

    def __init__(self, code: str, message: str, facts: Facts, writes: list[Write]) -> None:
        super().__init__(code, message, replace(facts, recorded=True))
        self.writes = writes


def stream_kind(stream: str) -> str:
    return stream.partition("/")[0]
