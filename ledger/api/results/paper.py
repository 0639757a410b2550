"""Slips and markers."""

from datetime import date, datetime
from decimal import Decimal

from msgspec import Struct

from engine.streams.slip import Kind


class HistoryLine(Struct):
    position: int
    time: datetime
    by: tuple[str, ...]
    what: str


class SlipLine(Struct):
    serial: int
    kind: Kind
    table: str
    shift: str
    raised: datetime
    chips: str
    amount: Decimal
    status: str
    signed: list[str]
    waits_for: str | None
    variance: Decimal | None
    void_reason: str | None


class SlipView(SlipLine):
    history: list[HistoryLine]


class SlipList(Struct):
    slips: list[SlipLine]


class SlipSeries(Struct):
    period: str
    gaps: list[int]
    slips: list[SlipLine]


class MarkerLine(Struct):
    serial: int
    patron: str
    table: str
    day: date
    issued: datetime
    amount: Decimal
    in_pit: Decimal
    at_cage: Decimal
    status: str
    overdue: bool


class MarkerView(MarkerLine):
    history: list[HistoryLine]


class MarkerList(Struct):
    markers: list[MarkerLine]
