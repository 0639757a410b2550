"""What every report has, whatever its figures."""

from datetime import date, datetime
from decimal import Decimal
from typing import Generic, Literal, TypeVar

from msgspec import Struct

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


class Added(Struct, frozen=True):
    """Something about a signed-off day that was recorded later, and is not in its figures."""

    day: date
    position: int
    time: datetime
    by: tuple[str, ...]
    kind: str
    amount: Decimal | None
    detail: str


class Coverage(Struct, frozen=True):
    """The gaming days that a report is about."""

    first: date
    last: date
    not_signed_off: list[date]
    added: list[Added]


class Report(Struct, Generic[F], frozen=True):
    figures: F
    casino: str
    currency: str
    training: bool
    controls: Literal["usual", "strict"] | None
    """None only where there is no database to say."""
    head: Head
    made: datetime
    zone: str
    """What the casino's clocks were called then, such as CEST. JSON keeps only a time's offset."""
    verdict: Verdict | None = None
    covers: Coverage | None = None
