"""How the dealer finishes, for every up card and every set of cards that a box can take from the shoe.

The chance that the dealer ends with given cards is the number of orders in which the rules let them come,
times the ways to pick them from the shoe. The ways are a product with one factor a value, so the values
are weighed one at a time, and boxes that agree on their high cards share that much of the work.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import perm

from engine.odds.hands import ACE, BITS, KEY, TEN, VALUES, Hand, Shoe, hand_of

FINISHES = (17, 18, 19, 20, 21, "natural", "bust")
NATURAL, BUST = 5, 6

Finishes = Sequence[float]
"""One figure for each of `FINISHES`."""

Tally = int
"""Sixty counts side by side in one integer, one for each up card and each finish but bust. A single
multiplication then weighs them all, which is what makes plain Python fast enough."""

_LONGEST = 13  # seven aces, a five and five more aces, where the dealer hits soft 17
_WIDTH = 114  # bits enough to count the ways to draw that many cards from eight decks
_SIZE = KEY[ACE] << BITS  # above the ten counts of a key, and all that is left once they are weighed


class Dealer:
    def __init__(self, shoe: Shoe, hits_soft_17: bool) -> None:
        self._shoe = shoe
        self._chances = dict(self._deal(_standing_hands(hits_soft_17), TEN, 0, shoe, 21, False))

    def finishes(self, up: int, taken: int = 0) -> Finishes:
        """The chance of each finish, before any peek, when the cards with the key `taken` are out."""
        start = (up - 1) * len(FINISHES)
        return self._chances[taken][start : start + len(FINISHES)]

    def _deal(
        self, tallies: dict[int, Tally], value: int, taken: int, left: Shoe, room: int, split: bool
    ) -> Iterator[tuple[int, Finishes]]:
        """Gives the box each number of cards of this value that it has room for, then goes a value lower."""
        if value < ACE:
            yield taken, _chances(tallies, left)
            return
        for held in range(self._shoe[value] + 1):
            # One card of a pair may lie in the other hand of a split, where it takes no room.
            spare = value if held >= 2 and not split else 0
            if held * value > room + spare:
                break
            remaining = self._shoe[value] - held
            yield from self._deal(
                _weigh(tallies, remaining),
                value - 1,
                taken + held * KEY[value],
                (*left[:value], remaining, *left[value + 1 :]),
                room + spare - held * value,
                split or held >= 2,
            )


@lru_cache(maxsize=4)
def dealer_of(shoe: Shoe, hits_soft_17: bool) -> Dealer:
    """Most of an analysis goes into this, and rule sets that are compared mostly share it."""
    return Dealer(shoe, hits_soft_17)


def _standing_hands(hits_soft_17: bool) -> dict[int, Tally]:
    """The dealer's hands of 17 to 21 by size and key, with the number of orders in which each can come."""
    standing = {}
    drawing = {hand_of(up): 1 << _WIDTH * BUST * (up - 1) for up in VALUES}
    while drawing:
        drawn: defaultdict[Hand, Tally] = defaultdict(int)
        for hand, orders in drawing.items():
            total, soft = hand.total
            if total < 17 or (total == 17 and soft and hits_soft_17):
                for _, longer in hand.draws:
                    drawn[longer] += orders
            else:
                finish = NATURAL if hand.is_blackjack else total - 17
                standing[len(hand.cards) * _SIZE + hand.key] = orders << _WIDTH * finish
        drawing = drawn
    return standing


def _weigh(tallies: dict[int, Tally], remaining: int) -> dict[int, Tally]:
    """Multiplies in the ways to draw each key's lowest count, and merges hands that differ only there."""
    ways = [perm(remaining, drawn) for drawn in range(_LONGEST + 1)]
    weighed: dict[int, Tally] = {}
    for key, tally in tallies.items():
        rest, drawn = divmod(key, 1 << BITS)
        if drawn:
            tally *= ways[drawn]
        weighed[rest] = weighed[rest] + tally if rest in weighed else tally
    return weighed


def _chances(by_size: dict[int, Tally], left: Shoe) -> Finishes:
    # Filling every hand up to the longest with any cards gives all sizes one denominator.
    cards = sum(left)
    tally = sum(tally * perm(cards - size, _LONGEST - size) for size, tally in by_size.items())
    after_up, mask = perm(cards - 1, _LONGEST - 1), (1 << _WIDTH) - 1
    chances = array("d")
    for up in VALUES:
        deals = float(left[up] * after_up or 1)
        standing = [(tally >> shift & mask) / deals for shift in range(0, BUST * _WIDTH, _WIDTH)]
        chances.extend([*standing, 1 - sum(standing)])
        tally >>= BUST * _WIDTH
    return chances
