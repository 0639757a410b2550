"""Variances across shifts, and whom they follow."""

from datetime import date
from decimal import Decimal

from msgspec import Struct


class VarianceLine(Struct):
    day: date
    shift: str
    table: str
    kind: str
    amount: Decimal
    dealers: list[str]
    explanation: str | None


class PersonsRecord(Struct):
    """A boss's rounds and win are those between counts that they signed."""

    name: str
    role: str
    rounds: int = 0
    win: Decimal = Decimal(0)
    counts: int = 0
    short_counts: int = 0
    shortages: Decimal = Decimal(0)
    overages: Decimal = Decimal(0)
    corrections: int = 0
    probability: float = 0
    flagged: bool = False


class Variances(Struct):
    period: str
    rounds_a_slip: int
    variances: list[VarianceLine]
    people: list[PersonsRecord]
