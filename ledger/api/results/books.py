"""The accountant's reports: the journal, the trial balance, hold and large cash."""

from datetime import date, datetime
from decimal import Decimal

from msgspec import Struct


class JournalLine(Struct):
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


class Sums(Struct):
    debits: Decimal
    credits: Decimal
    balance: Decimal


class AccountLine(Sums):
    account: str


class TrialBalance(Struct):
    period: str
    balanced: bool
    totals: Sums
    left_out: list[str]
    accounts: list[AccountLine]


class Held(Struct):
    """Of the boxes that are counted."""

    drop: Decimal | None
    win: Decimal | None
    hold_percent: Decimal | None
    boxes: int
    uncounted: int


class TableHeld(Held):
    table: str
    game: str


class GameHeld(Held):
    game: str


class HoldByGame(Struct):
    day: list[GameHeld]
    month: list[GameHeld]
    year: list[GameHeld]


class HoldTotals(Struct):
    day: Held
    month: Held
    year: Held


class Hold(Struct):
    day: date
    totals: HoldTotals
    games: HoldByGame
    tables: list[TableHeld]
    month_to_date: list[TableHeld]
    year_to_date: list[TableHeld]


class CashLine(Struct):
    player: str
    name: str | None
    cash_in: Decimal
    tables: list[str]
    large: bool


class LargeCash(Struct):
    day: date
    threshold: Decimal
    players: list[CashLine]
