"""A card is its rank and, where it was keyed, its suit: `KS`, `T`, `7H`."""

from collections.abc import Iterable

Card = str

RANKS = "A23456789TJQK"
SUITS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
AS_LETTERS = str.maketrans({glyph: letter for letter, glyph in SUITS.items()})
DECK: tuple[Card, ...] = tuple(rank + suit for rank in RANKS for suit in SUITS)

POINTS: dict[Card, int] = {
    rank + suit: min(number, 10) for number, rank in enumerate(RANKS, 1) for suit in ("", *SUITS)
}
"""What each card counts, with an ace as 1."""


def count(cards: Iterable[Card]) -> tuple[int, bool]:
    """A hand's total, and whether it is soft."""
    points, ace = 0, False
    for card in cards:
        points += POINTS[card]
        ace = ace or card[0] == "A"
    return (points + 10, True) if ace and points <= 11 else (points, False)


def make_blackjack(first: Card, second: Card) -> bool:
    return {POINTS[first], POINTS[second]} == {1, 10}


def face(card: Card) -> str:
    return card[0] + SUITS.get(card[1:], "")


def faces(cards: Iterable[Card]) -> str:
    return " ".join(map(face, cards))
