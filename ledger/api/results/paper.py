"""Slips and markers, and the forms that are printed of them."""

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
    day: date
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
    age_days: int


class Repayment(Struct):
    """A reversed one is followed by its negative."""

    position: int
    time: datetime
    amount: Decimal
    paid_in: str | None
    """Chips or cash. The cage does not say."""
    place: str
    by: tuple[str, ...]


class MarkerView(MarkerLine):
    repayments: list[Repayment]
    history: list[HistoryLine]


class AgeBand(Struct):
    age: str
    markers: int
    owed: Decimal


class MarkerList(Struct):
    markers: list[MarkerLine]
    ageing: list[AgeBand]
    as_of: date | None = None


class Stack(Struct):
    chip: Decimal
    count: int | None
    value: Decimal | None
    """None where it is to be written in by hand."""


class Signature(Struct):
    """`name` and `time` are of the PIN that the log has for this line, if it has one yet."""

    role: str
    name: str | None = None
    time: datetime | None = None


class Tally(Struct):
    """Chips that were counted, and the entry that says so."""

    title: str
    entry: int
    time: datetime
    stacks: list[Stack]
    amount: Decimal


class Part(Struct):
    name: str
    tallies: list[Tally]
    signatures: list[Signature]


class Form(Struct):
    title: str
    serial: str = ""
    particulars: list[tuple[str, str]] = []
    statement: str = ""
    """What those who sign it agree to."""
    cancelled: str | None = None
    parts: list[Part] = []
    first_printed_by: str | None = None
    first_printed: datetime | None = None
