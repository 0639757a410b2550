"""What the log is made of, as the rules see it."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from engine.refusal import Facts, Refusal

if TYPE_CHECKING:
    from engine.events import AnyEvent

MAX_POSITION = 2**63 - 1

SERVER = "(server)"
"""The actor of what the server records by itself. No person can have this name."""


class Event(Struct, frozen=True, tag_field="type", omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """A fact. Its stored name is the `tag` that each subclass spells out."""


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


class Entry(Struct, frozen=True, gc=False):
    """One command's events in one stream. `round` is 0 outside a round."""

    position: int
    stream: str
    round: int
    stamp: Stamp
    events: Sequence["AnyEvent"]


class Write(Struct, frozen=True):
    """An entry that has been decided, and has no position yet."""

    stream: str
    events: Sequence["AnyEvent"]
    round: int = 0


class Recorded(Refusal):
    """A refusal that is itself worth a record: its writes are committed, and the command still fails."""

    def __init__(self, code: str, message: str, facts: Facts, writes: list[Write]) -> None:
        super().__init__(code, message, replace(facts, recorded=True))
        self.writes = writes


def stream_kind(stream: str) -> str:
    return stream.partition("/")[0]
