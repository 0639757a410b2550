"""What players are worth, and who is worth a closer look."""

from datetime import date, datetime
from decimal import Decimal

from msgspec import Struct


class Rating(Struct):
    """An estimate has no result until the chips that left are known, and no theoretical without its game's terms."""

    estimated: bool
    minutes: int
    rounds: int
    boxes: int
    average_bet: Decimal
    result: Decimal | None
    theoretical: Decimal | None
    mistakes: int
    mistakes_cost: Decimal
    comps: Decimal | None


class PatronRating(Rating):
    patron: str
    visits: int


class VisitRating(Rating):
    patron: str
    day: date
    began: datetime
    ended: datetime
    tables: list[str]


class Ratings(Struct):
    period: str
    comp_percent: int
    patrons: list[PatronRating]
    visits: list[VisitRating]
    total: Rating | None
    only: str | None
    absence_hours: int
    """How long without a bet ends a visit."""


class Untested(Struct):
    kind: str
    subject: str
    sample: int
    unit: str


class LeadLine(Untested):
    evidence: str
    tests: int
    chance: float


class CheckLine(Struct):
    kind: str
    check: str
    tests: int
    leads: int
    too_few: int
    needs: str


class GameProtection(Struct):
    period: str
    leads: list[LeadLine]
    checks: list[CheckLine]
    too_few: list[Untested]
