"""The felt: what `play` answers, and what the terminal, the console and the replay page draw."""

from decimal import Decimal
from typing import Literal

from msgspec import Struct

from engine.blackjack.round_events import Outcome
from engine.blackjack.settlement import ShoeKind
from engine.blackjack.turn import Move
from engine.cards import Card

Nets = dict[str, Decimal]
"""Each spot's gain, by its name: `3`, or `3.behind`."""


class ShownHand(Struct):
    cards: tuple[Card, ...]
    total: int
    soft: bool
    stake: Decimal
    doubled: bool
    outcome: Outcome | None
    net: Decimal | None


class Extra(Struct):
    """A side bet, insurance, the added stakes that went back, or a rider. Only a bet behind has a `player`."""

    bet: str
    stake: Decimal
    outcome: str | None = None
    net: Decimal | None = None
    player: str | None = None


class ShownBox(Struct, omit_defaults=True):
    seat: int
    player: str | None
    hands: list[ShownHand]
    extras: list[Extra]
    paid: Decimal | None = None
    """What the seat really gained, where that is not what its hands and extras were due."""


class ShownDealer(Struct):
    name: str | None
    cards: tuple[Card, ...]
    total: int
    hole_card: bool


class WhoseTurn(Struct):
    """Hands count from 1."""

    seat: int
    hand: int


class ShoeDepth(Struct):
    dealt: int
    cards: int
    virtual: bool
    kind: ShoeKind = "live"


class RoundFelt(Struct):
    awaiting: Literal["bets", "card", "insurance", "peek", "decision", "follow", "result"]
    turn: WhoseTurn | None
    moves: list[Move]
    prompt: str
    dealer: ShownDealer
    boxes: list[ShownBox]


class Felt(RoundFelt):
    table: str
    round: int
    settled: bool
    void: bool
    net: Nets | None
    shoe: ShoeDepth
