"""What every report has, whatever its figures."""

from datetime import date, datetime
from decimal import Decimal
from typing import Any, Generic, Literal, TypeVar

import msgspec
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict

from engine.refusal import Facts

F = TypeVar("F", covariant=True)
Tone = Literal["good", "warn", "bad"]


class Head(Struct, frozen=True):
    """The newest entry. Its hash stands for all history."""

    position: int
    hash: str

    def __str__(self) -> str:
        return f"{self.position}:{self.hash}"


class Verdict(Struct, frozen=True):
    tone: Tone
    text: str
    way_on: Facts | UnsetType = UNSET


class Added(Struct, frozen=True):
    """Something about a signed-off day that was recorded later, and is not in its figures."""

    day: date
    position: int
    time: datetime
    by: tuple[str, ...]
    kind: str
    amount: Decimal | None
    detail: str


class Heading(Struct, frozen=True, kw_only=True):
    """What stands beside a report's own figures."""

    casino: str
    currency: str
    training: bool
    controls: Literal["usual", "strict"] | None
    """None only where there is no database to say."""
    head: Head
    verdict: str | UnsetType = UNSET
    tone: Tone | UnsetType = UNSET
    way_on: Facts | UnsetType = UNSET
    covers: tuple[date, date] | UnsetType = UNSET
    """The first and the last gaming day, of a report on a period."""
    not_signed_off: list[date] | UnsetType = UNSET
    added: list[Added] | UnsetType = UNSET


class Report(Heading, Generic[F], frozen=True, kw_only=True):
    figures: F

    def flat(self) -> dict[str, Any]:
        """As JSON has it, at every door: the figures, and the heading beside them."""
        heading = {name: value for name, value in asdict(self).items() if name != "figures" and value is not UNSET}
        return {**msgspec.to_builtins(self.figures), **heading}
