"""Simulated players: how they bet, and how well they play."""

from collections.abc import Sequence
from random import Random
from typing import Literal

from msgspec import Struct

from engine.blackjack.round import Hand
from engine.blackjack.turn import Move
from engine.cards import POINTS, Card, count
from engine.odds.analysis import Analysis

Style = Literal["flat", "random", "progression", "counter"]
HONEST: tuple[Style, ...] = ("flat", "flat", "random", "progression")
SPREAD = 8
RAMP = (1, 1, 2, 4, 6, SPREAD)
"""A Hi-Lo counter's units, by true count from 0 up: nothing more goes out until the edge has turned, at +2."""


def _is_stiff(cards: Sequence[Card]) -> bool:
    total, soft = count(cards)
    return 12 <= total <= 16 and not soft


class Punter(Struct):
    unit: int
    style: Style = "flat"
    poor: bool = False
    patron: str | None = None
    sees_the_hole: bool = False
    chips: int = 0
    losses: int = 0
    """In a row."""

    def bet(self, true_count: float, luck: Random) -> int:
        match self.style:
            case "flat":
                return self.unit
            case "random":
                return self.unit * luck.choice((1, 1, 2, 2, 3, 4, 5))
            case "progression":
                return self.unit * min(1 << self.losses, SPREAD)
            case "counter":
                return self.unit * RAMP[max(0, min(int(true_count), len(RAMP) - 1))]

    def move(self, hand: Hand, dealer: Sequence[Card], legal: Sequence[Move], odds: Analysis, luck: Random) -> Move:
        """A poor player is timid: shy of busting, and of putting more money out.

        One who sees both of the dealer's cards uses them only on a hard 12 to 16, so as not to be obvious.
        """
        best = odds.best(hand.cards, dealer[0], legal)
        if self.sees_the_hole and len(dealer) == 2 and best != "split" and _is_stiff(hand.cards):
            return "stand" if _is_stiff(dealer) or count(dealer)[0] < 7 else "hit"
        if not self.poor or best == "stand" or luck.random() < 0.75:
            return best
        return "hit" if hand.total <= 11 and "hit" in legal else "stand"

    def insures(self, true_count: float, hole: Card | None, luck: Random) -> bool:
        if self.sees_the_hole and hole:
            return POINTS[hole] == 10
        return true_count >= 3 if self.style == "counter" else self.poor and luck.random() < 0.5

    def settle(self, net: int) -> None:
        self.chips += net
        self.losses = self.losses + 1 if net < 0 else 0 if net else self.losses
