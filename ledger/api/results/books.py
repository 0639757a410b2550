"""The accountant's reports: the journal, the trial balance, hold and large cash."""

from datetime import date, datetime
from decimal import Decimal

from msgspec import Struct


class JournalLine(Struct):
    day: date
    position: int
    time: datetime
    table: str | None
    debit: str
    credit: str
    amount: Decimal
    detail: str


class Journal(Struct):
    period: str
    left_out: list[str]
    """The tables whose boxes are not counted yet."""
    journal: list[JournalLine]


class LedgerLine(Struct):
    """One account's net posting for one gaming day."""

    day: date
    account: str
    code: str | None
    debit: Decimal
    credit: Decimal


class SummarisedJournal(Struct):
    period: str
    left_out: list[str]
    journal: list[LedgerLine]


class Sums(Struct):
    debits: Decimal
    credits: Decimal
    balance: Decimal


class AccountLine(Sums):
    """`balance` is the period's own movement. In it and the other two, a debit is positive."""

    account: str
    code: str | None
    opening: Decimal
    closing: Decimal


class BridgeLine(Struct):
    what: str
    amount: Decimal


class TrialBalance(Struct):
    period: str
    balanced: bool
    totals: Sums
    left_out: list[str]
    accounts: list[AccountLine]
    unmoved: list[AccountLine]
    """Those that have a balance, and no posting in the period."""
    win_bridge: list[BridgeLine]
    fills_bridge: list[BridgeLine]
    """The last line of each is the sum of the others."""


class Held(Struct):
    """Of the boxes that are counted."""

    drop: Decimal | None
    win: Decimal | None
    hold_percent: Decimal | None
    boxes: int
    uncounted: int
    adjustments: Decimal
    """Booked since the sign-off, for these boxes and their slips. The three figures above stay as they were signed."""
    win_adjusted: Decimal | None
    hold_adjusted_percent: Decimal | None


class TableHeld(Held):
    table: str
    game: str


class GameHeld(Held):
    game: str


class DayHeld(Held):
    day: date


class ShiftHeld(Held):
    shift: str


class HeldBefore(Struct):
    period: str
    total: Held
    tables: list[TableHeld]
    shifts: list[ShiftHeld]


class HoldByGame(Struct):
    day: list[GameHeld]
    month: list[GameHeld]
    year: list[GameHeld]


class HoldTotals(Struct):
    day: Held
    month: Held
    year: Held


class Hold(Struct):
    """For several days, `day` is the last, and `totals.day` and `tables` are for them all."""

    period: str
    day: date
    days: list[DayHeld]
    shifts: list[ShiftHeld]
    """By name, such as `swing`."""
    before: HeldBefore
    totals: HoldTotals
    games: HoldByGame
    tables: list[TableHeld]
    month_to_date: list[TableHeld]
    year_to_date: list[TableHeld]


class CashLine(Struct):
    day: date
    player: str
    name: str | None
    cash_in: Decimal
    tables: list[str]
    large: bool


class CashTransaction(Struct):
    """A reversal has a minus. `keyed` differs from `time` for a late entry."""

    day: date
    position: int
    time: datetime
    keyed: datetime
    player: str
    table: str
    seat: int | None
    kind: str
    amount: Decimal
    by: tuple[str, ...]


class JustUnder(Struct):
    """Players who each stayed just under the threshold at one seat. Guests among them may be one person."""

    day: date
    table: str
    seat: int
    players: list[str]
    amounts: list[Decimal]
    total: Decimal


class LargeCash(Struct):
    """For several days, `day` and `threshold` are the last one's."""

    period: str
    day: date
    threshold: Decimal
    players: list[CashLine]
    just_under: list[JustUnder]
    transactions: list[CashTransaction]
