"""What has left the shoe since it was shuffled. Nobody knows the order of the rest."""

from collections.abc import Iterable, Mapping
from operator import itemgetter
from typing import Self

from msgspec import Struct, field

from engine.cards import DECK, POINTS, RANKS, Card

_FRESH = dict.fromkeys(POINTS, 0)


def _supplies(card: Card) -> list[tuple["itemgetter[tuple[Card, ...]]", int]]:
    """The groups that a card counts against, and how many of each a deck holds.

    A bare T stands for any ten-value: a dealer in a hurry keys no faces.
    """
    rank = [other for other in POINTS if other[0] == card[0] and other != "T"]
    tens = [other for other in POINTS if POINTS[other] == 10]
    groups = ([] if card == "T" else [(rank, 4)]) + ([(tens, 16)] if card in tens else [])
    return [(itemgetter(*group), in_a_deck) for group, in_a_deck in groups]


_SUPPLIES = {card: _supplies(card) for card in POINTS}


class Shoe(Struct):
    seen: dict[Card, int] = field(default_factory=_FRESH.copy)
    unseen: int = 0
    """Cards burned face down."""

    @classmethod
    def without(cls, seen: Mapping[Card, int], unseen: int = 0) -> Self:
        return cls(_FRESH | dict(seen), unseen)

    def copy(self) -> "Shoe":
        return Shoe(self.seen.copy(), self.unseen)

    @property
    def dealt(self) -> int:
        return sum(self.seen.values()) + self.unseen

    def holds(self, card: Card, decks: int) -> bool:
        if self.seen[card] >= decks and len(card) == 2:
            return False
        for group, in_a_deck in _SUPPLIES[card]:  # noqa: SIM110 (the audit's hottest loop)
            if sum(group(self.seen)) >= in_a_deck * decks:
                return False
        return True

    def overdrawn(self, decks: int) -> bool:
        """Whether an impossible card has come out of it."""
        return any(self.seen[card] > decks for card in DECK) or any(
            sum(group(self.seen)) > in_a_deck * decks for rank in RANKS for group, in_a_deck in _SUPPLIES[rank]
        )

    def remaining(self, decks: int) -> list[Card]:
        return [card for card in DECK for _ in range(decks - self.seen[card])]

    def take(self, cards: Iterable[Card | None], count: int = 1) -> None:
        for card in cards:
            if card:
                self.seen[card] += count
            else:
                self.unseen += count
