"""The lines of a shift under review: its game sheet, its findings and its concerns."""

from datetime import date, datetime
from decimal import Decimal
from typing import Literal

from msgspec import Struct, field

from engine.refusal import Facts

Assessment = Literal["exact", "ordinary", "investigate"]


class Tape(Struct, frozen=True, kw_only=True):
    """A stretch of a table's surveillance tape."""

    began: datetime = field(name="from")
    ended: datetime = field(name="to")


class Suspect(Struct, frozen=True):
    kind: str
    detail: str
    rounds: tuple[int, ...]
    probability: float
    tape: tuple[Tape, ...]
    """What to watch first."""


class Range(Struct, frozen=True):
    low: Decimal
    high: Decimal


class StretchLine(Struct, kw_only=True):
    """From one count to the next."""

    began: datetime = field(name="from")
    ended: datetime = field(name="to")
    first_round: int | None
    last_round: int | None
    dealers: list[str]
    logged: bool
    variance: Decimal | None


class HandLog(Struct):
    """Nobody knows how many rounds went unlogged, so that share is of the time, and the other two divide the rest."""

    rounds_with_cards: int
    rounds_by_result: int
    with_cards_percent: Decimal
    by_result_percent: Decimal
    unlogged_percent: Decimal


class SheetLine(Struct):
    """One opening's line of the master game sheet. docs/money.md defines the figures."""

    day: date
    table: str
    opening: int
    label: str
    shift: str
    game: str
    money_only: bool
    rounds: int
    opener: Decimal
    fills: Decimal
    credits: Decimal
    markers_issued: Decimal
    markers_repaid_chips: Decimal
    markers_repaid_cash: Decimal
    rulings: Decimal
    goodwill: Decimal
    coupon_wins: Decimal
    win_logged: Decimal | None
    win_unlogged: Decimal
    closer: Decimal | None
    tray_expected: Decimal | None
    tray_variance: Decimal | None
    tray_variance_before: Decimal | None
    box: Decimal | None
    buy_ins: Decimal | None
    buy_ins_unkeyed: Decimal | None
    box_expected: Decimal | None
    box_variance: Decimal | None
    box_variance_before: Decimal | None
    coupons: Decimal | None
    coupons_expected: Decimal | None
    coupon_variance: Decimal | None
    drop: Decimal | None
    win_counted: Decimal | None
    hold_percent: Decimal | None
    fills_in_transit: Decimal
    credits_in_transit: Decimal
    tokes: Decimal
    promotions: Decimal
    """What they cost: the wins on coupons, and goodwill."""
    logged_percent: Decimal | None
    hand_log: HandLog | None
    """It, the assessment and the suspects are only in a report on one day or less."""
    theoretical: Decimal | None
    """So is this. It is unknown where no hand was logged and nobody was rated."""
    opener_variance: Decimal | None
    counted_by: tuple[str, ...]
    assessment: Assessment | None
    """None while the table is open."""
    ordinary_range: Range | None
    """Of the tray's variance, from keying errors alone."""
    stretches: list[StretchLine]
    suspects: list[Suspect]


class FindingLine(Struct):
    day: date
    shift: str
    kind: str
    table: str
    serial: int | None
    amount: Decimal | None
    detail: str
    explained_by: str | None
    explanation: str | None
    standing: str
    tolerated: bool
    way_on: Facts | None


class ConcernLine(Struct):
    day: date
    shift: str
    kind: str
    table: str | None
    amount: Decimal
    detail: str
    answered_by: str | None
    answer: str | None
    about: str = ""
    """A person, a patron, an opening or a slip's serial."""
    kinds: list[str] = []
    """Of all its grounds. A sign-off's answer that an earlier release kept has neither."""


class InViewLine(Struct):
    """A balance that nobody has counted, or grants of authority that wait for an auditor's review."""

    kind: str
    table: str | None
    amount: Decimal
    detail: str


class ExplanationLine(Struct):
    """One that was given for a figure which has since changed, or was given again."""

    shift: str
    time: datetime
    by: str
    about: str
    amount: Decimal
    note: str


class MorningLine(Struct):
    """Something that is still open, and that keying errors do not account for."""

    table: str | None
    amount: Decimal
    detail: str
    lead: Suspect | None


class Judged(Struct):
    """What a review found, and what of that deserves the morning, with the most money first."""

    morning: list[MorningLine]
    findings: list[FindingLine]
    concerns: list[ConcernLine]
    in_view: list[InViewLine]
    earlier_explanations: list[ExplanationLine]
    rounds_a_slip: int
    """About how many rounds are keyed for each keying error that nobody sees."""
