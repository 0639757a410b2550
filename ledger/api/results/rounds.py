"""Past rounds: found, and replayed."""

from datetime import date, datetime
from decimal import Decimal
from typing import Literal

from msgspec import Struct

from engine.blackjack.turn import Move
from ledger.api.results.felt import Nets, RoundFelt
from ledger.api.results.notes import PitNoteLine

RoundStatus = Literal["running", "settled", "amended", "mispaid", "void"]
StepKind = Literal["bet", "card", "decision", "payout", "procedure", "correction", "irregularity"]
LoggedBy = Literal["cards", "result"]


class SeatLine(Struct):
    seat: str
    player: str | None
    stake: Decimal
    net: Decimal | None


class RoundLine(Struct):
    day: date
    table: str
    round: int
    shift: str
    time: datetime
    dealer: str | None
    status: RoundStatus
    players: dict[str, str]
    net: Nets | None
    results: str
    seats: list[SeatLine]
    logged_by: LoggedBy


class RoundList(Struct):
    rounds: list[RoundLine]
    more: bool
    searched: str
    around: datetime | None
    patron: str | None


class BetterMove(Struct):
    """What basic strategy does, and what doing otherwise gave away on average."""

    best: Move
    cost: Decimal


class Step(Struct):
    position: int
    time: datetime
    happened: datetime | None
    by: str
    signers: tuple[str, ...]
    kind: StepKind
    text: str
    why: str | None
    departure: BetterMove | None
    stands: bool


class Replay(Struct):
    table: str
    round: int
    shift: str
    rules: str
    dealer: str | None
    time: datetime
    zone: str
    status: RoundStatus
    settled: bool
    void: bool
    logged_by: LoggedBy
    irregular: bool
    words: list[str]
    keyed_words: list[str] | None
    net: Nets | None
    due: Nets | None
    corrections: list[Step]
    notes: list[PitNoteLine]
    steps: list[Step]
    felts: list[RoundFelt]
    """As it was after each step."""
