"""What every report has, whatever its figures."""

from datetime import datetime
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


class Report(Struct, Generic[F], frozen=True):
    figures: F
    casino: str
    currency: str
    training: bool
    head: Head
    made: datetime
    zone: str
    """What the casino's clocks were called then, such as CEST. JSON keeps only a time's offset."""
    verdict: Verdict | None = None
