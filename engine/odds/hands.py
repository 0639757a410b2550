"""Hands as the analysis sees them: so many cards of each value, in no order and of no suit."""

from functools import cache, cached_property

ACE, TEN = 1, 10
VALUES = range(ACE, TEN + 1)

Shoe = tuple[int, ...]
"""How many cards it holds of each value. The value is the index, so the first count is always 0."""

Total = tuple[int, bool]
"""A hand's total, and whether it is soft."""

BITS = 5
KEY = (0, *(1 << BITS * (TEN - value) for value in VALUES))
"""Any cards have a key, the sum of these: a five-bit count for each value, the tens lowest."""


def fresh_shoe(decks: int) -> Shoe:
    return (0, *(decks * (16 if value == TEN else 4) for value in VALUES))


class Hand:
    """Made by `hand_of`, so that equal hands are one object and hash quickly."""

    def __init__(self, cards: tuple[int, ...]) -> None:
        self.cards = cards
        self.key = sum(KEY[value] for value in cards)
        self.held = tuple(cards.count(value) for value in range(TEN + 1))
        self.points = sum(cards)
        soft = ACE in cards and self.points <= 11
        self.total: Total = (self.points + 10 if soft else self.points, soft)
        self.is_pair = len(cards) == 2 and cards[0] == cards[1]
        self.is_blackjack = cards == (ACE, TEN)

    @cached_property
    def draws(self) -> tuple[tuple[int, "Hand"], ...]:
        """Each card that does not bust the hand, and the hand that it makes."""
        return tuple((value, hand_of(*self.cards, value)) for value in VALUES if self.points + value <= 21)


_interned = cache(Hand)


def hand_of(*cards: int) -> Hand:
    return _interned(tuple(sorted(cards)))


@cache
def hands_by_total() -> dict[Total, list[Hand]]:
    """Every hand of two cards or more. A total comes after all those that a hit can turn it into."""
    order = [
        *((total, False) for total in range(21, 10, -1)),
        *((total, True) for total in range(21, 11, -1)),
        *((total, False) for total in range(10, 3, -1)),
    ]
    hands: dict[Total, list[Hand]] = {total: [] for total in order}
    layer = [hand_of(value) for value in VALUES]
    while layer:
        layer = [drawn for hand in layer for value, drawn in hand.draws if value >= hand.cards[-1]]
        for hand in layer:
            hands[hand.total].append(hand)
    return hands
