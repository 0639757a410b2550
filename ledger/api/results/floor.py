"""The floor, its tables and its shifts."""

from datetime import date, datetime
from decimal import Decimal
from typing import Literal

from msgspec import Struct

from engine.accounting.findings import Status
from engine.blackjack.settlement import ShoeKind
from engine.money import Currency
from engine.table.table_events import CountKind
from ledger.api.results.felt import Felt, Nets
from ledger.api.results.notes import PitNoteLine
from ledger.api.results.report import Head
from ledger.api.results.rounds import RoundStatus


class Overview(Struct):
    """What a door needs to read typed amounts and names, and to tell whether anything has happened."""

    casino: str
    currency: Currency
    chips: tuple[int, ...]
    training: bool
    time: datetime
    head: Head
    tables: dict[str, str | None]
    """Each table's dealer, or None while it is closed."""


class TableLine(Struct):
    table: str
    status: Literal["open", "closed"]
    shift: str
    dealer: str | None
    players: int
    minimum: Decimal
    maximum: Decimal
    limits: str
    game: str
    rules: str
    shoe_kind: ShoeKind
    log: Literal["hands", "none", "money"]
    rounds: int
    pace: int
    drop_estimate: Decimal | None
    win_logged: Decimal | None


class Alert(Struct):
    table: str
    kind: str
    detail: str


class FloorView(Struct):
    shifts: list[str]
    uncounted_boxes: list[str]
    tables: list[TableLine]
    alerts: list[Alert]
    not_signed_off: list[date]
    """The gaming days with a closed shift that waits for its auditor."""
    rotation: str | None
    pit_log: list[PitNoteLine]
    """Of the open shifts, and of the last one that closed."""
    unexplained: dict[str, int]
    """How many variances wait for an explanation, by shift."""


class TableList(Struct):
    tables: list[TableLine]


class PlayerLine(Struct):
    seats: list[int]
    behind: list[int]
    """The boxes that they bet behind."""
    player: str
    brought: Decimal | None
    bought: Decimal | None
    won: Decimal | None
    tipped: Decimal | None
    repaid: Decimal | None
    position: Decimal | None
    """These are for the floor's staff, and for nobody while the box waits for its count."""
    average: Decimal | None
    """The bet that a boss has rated them at."""
    paused: bool


class TableView(Struct):
    line: TableLine
    felt: Felt
    players: list[PlayerLine]
    last_dealer: str
    position: int
    past: bool


class CountLine(Struct):
    position: int
    time: datetime
    count: CountKind
    total: Decimal
    variance: Decimal | None
    chips: str
    stacks: list[str]


class CountList(Struct):
    table: str
    shift: str
    counts: list[CountLine]


class ShiftLine(Struct):
    shift: str
    status: Status
    opened: datetime
    closed: datetime | None
    signed_off_by: str | None


class ListedShift(ShiftLine):
    tables: int


class ShiftList(Struct):
    shifts: list[ListedShift]


class ShiftTable(TableLine):
    box_counted: bool


class ShiftView(ShiftLine):
    tables: list[ShiftTable]
    pit_log: list[PitNoteLine]


class Sitter(Struct):
    player: str
    position: Decimal | None
    name: str | None = None


class RecentRound(Struct):
    round: int
    time: datetime
    status: RoundStatus
    dealer_total: int
    net: Nets


class LiveTable(Struct):
    opening: str
    position: int
    line: TableLine
    felt: Felt
    blackjack_pays: str
    hits_soft_17: bool
    seats: dict[int, Sitter]
    rounds: list[RecentRound]
    """Those of the last few that have changed since the position that was asked from."""
    last_number: int
    alerts: list[Alert]
