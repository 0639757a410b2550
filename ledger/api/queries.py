"""What every question has in common, and the questions that are answered piece by piece.

Days, shifts and times are as they were typed, because only the service knows the casino's calendar.
"""

from typing import Annotated, Any, ClassVar, Generic, Literal, TypeVar, get_args

from msgspec import Meta, Struct

from engine.commands.fields import Digest, Number, Position
from engine.streams.staff import Role
from ledger.api.results.log import LoggedEvent, News, Progress
from ledger.api.results.report import Head

R = TypeVar("R")

AUDIT: tuple[Role, ...] = ("auditor", "boss")
PERSONAL: tuple[Role, ...] = ("auditor", "boss", "cashier")
SEES_NAMES: tuple[Role, ...] = (*PERSONAL, "dealer")
"""Of the patrons at a table, or on a marker."""
ON_THE_FLOOR: tuple[Role, ...] = (*AUDIT, "dealer")
"""They see the pit log, and each player's chips. Whoever counts a box must not."""

Days = Annotated[int, Meta(ge=1, le=366)]
Limit = Annotated[int, Meta(ge=1, le=2**31 - 1)]


class Question(Struct, frozen=True, tag=True, omit_defaults=True, forbid_unknown_fields=True):
    roles: ClassVar[tuple[Role, ...]] = ()
    """Empty where anyone at a terminal may ask."""
    tailored: ClassVar[bool] = False
    """Anyone may ask, and some see more than others."""
    cost: ClassVar[Literal["tiny", "brief", "long"]] = "long"
    """A server answers a tiny one beside the tables' commands, and never keeps a brief one waiting for a long one."""


class Query(Question, Generic[R], frozen=True):
    """It has one result. Each is declared in `ledger.reports`, together with that result and its answer."""

    def answer(self, pit: Any) -> R:
        raise TypeError(f"{type(self).__name__} must say how it is answered")


class Subscription(Question, Generic[R], frozen=True):
    """It has one result after another."""


class EventFilter(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    table: str | None = None
    round: Number | None = None
    by: str | None = None
    patron: str | None = None
    period: str | None = None
    types: tuple[str, ...] = ()
    money: bool = False
    first: Position | None = None
    """Where to start. Without it, the latest events are meant."""
    hash: Digest | None = None
    """That of the entry at `first`, as it was read before. A log that has another is refused."""
    last: Position | None = None


class FollowEvents(Subscription[LoggedEvent], frozen=True):
    """The latest `limit`, or all from the filter's `first`, and then each new one. It never ends."""

    roles = AUDIT
    wanted: EventFilter = EventFilter()
    limit: Limit = 40


class FollowNews(Subscription[News], frozen=True):
    """The head at once, and then word of each change. It shows no event, so it needs no role. It never ends."""


class Verify(Subscription[Progress], frozen=True, kw_only=True):
    roles = AUDIT
    shift: str | None = None
    after: Position = 0
    """What lies up to this position is taken on trust."""
    kept: tuple[Head, ...] = ()
    """Heads from elsewhere, which the log must still hold."""
    known: tuple[Head, ...] = ()
    """The last entry of each run of stray entries that has been looked into."""


class ReadEntries(Subscription[str], frozen=True):
    """Each entry as it is stored, as a line of JSON."""

    roles = AUDIT
    first: Position
    last: Position


def result_type(kind: type[Question]) -> Any:
    return get_args(vars(kind)["__orig_bases__"][0])[0]


AnySubscription = FollowEvents | FollowNews | Verify | ReadEntries
