"""The side bets. Each pays its highest category only."""

from collections.abc import Sequence
from typing import Literal

from engine.blackjack.rules import Rules
from engine.cards import RANKS, Card

SideBet = Literal["pairs", "three"]

CATEGORIES: dict[SideBet, tuple[str, ...]] = {
    "pairs": ("same suit", "same colour", "mixed pair"),
    "three": ("suited trips", "straight flush", "trips", "straight", "flush"),
}
_STRAIGHTS = [set((RANKS + "A")[start : start + 3]) for start in range(12)]


def paytable(rules: Rules, bet: SideBet) -> dict[str, int]:
    """Odds to 1 by category. Empty where the bet is not offered."""
    return dict(zip(CATEGORIES[bet], rules.pairs_pays if bet == "pairs" else rules.three_card_pays, strict=False))


def category(bet: SideBet, box: Sequence[Card], up: Card) -> str | None:
    return _pair(box[0], box[1]) if bet == "pairs" else _three_card((box[0], box[1], up))


def _pair(first: Card, second: Card) -> str | None:
    if first[0] != second[0]:
        return None
    if first == second:
        return "same suit"
    return "same colour" if (first[1] in "HD") == (second[1] in "HD") else "mixed pair"


def _three_card(cards: Sequence[Card]) -> str | None:
    ranks = {card[0] for card in cards}
    flush = len({card[1] for card in cards}) == 1
    if len(ranks) == 1:
        return "suited trips" if flush else "trips"
    if ranks in _STRAIGHTS:
        return "straight flush" if flush else "straight"
    return "flush" if flush else None
