"""The best move for a player who has seen the dealer's hole card, off a shoe so large that no card changes it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from math import ceil

from engine.blackjack.rules import Rules
from engine.blackjack.turn import Move

_RANKS = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10)
_PLAIN: tuple[Move, ...] = ("hit", "stand")
_BUST, _NATURAL = 0, 22

Total = tuple[int, bool]
"""With any ace as one, and whether there is an ace."""


def _total(points: Sequence[int]) -> Total:
    return sum(points), 1 in points


def _with(total: Total, rank: int) -> Total:
    return total[0] + rank, total[1] or rank == 1


def _best_total(total: Total) -> int:
    return total[0] + 10 if total[1] and total[0] <= 11 else total[0]


@cache
def _finishes(dealer: Total | None, hits_soft_17: bool) -> dict[int, float]:
    """None is a natural."""
    if dealer is None:
        return {_NATURAL: 1}
    total = _best_total(dealer)
    if total > 17 or (total == 17 and not (hits_soft_17 and dealer[0] == 7)):
        return {total if total <= 21 else _BUST: 1}
    found = defaultdict[int, float](float)
    for rank in _RANKS:
        for end, chance in _finishes(_with(dealer, rank), hits_soft_17).items():
            found[end] += chance / len(_RANKS)
    return found


@cache
def _value(move: Move, hand: Total, dealer: Total | None, hits_soft_17: bool) -> float:
    total, against = _best_total(hand), (dealer, hits_soft_17)
    if total > 21:
        return -1
    if move == "surrender":
        return -0.5
    if move == "stand":
        return sum(chance if total > end else -chance for end, chance in _finishes(*against).items() if end != total)
    drawn = [_with(hand, rank) for rank in _RANKS]
    if move == "double":
        return 2 * sum(_value("stand", each, *against) for each in drawn) / len(drawn)
    return sum(max(_value("stand", each, *against), _value("hit", each, *against)) for each in drawn) / len(drawn)


def suited_by(move: Move, points: Sequence[int], up: int, rules: Rules) -> tuple[frozenset[int], int]:
    """The hole cards against which neither hitting nor standing is better, and the percentage of all that they are.

    Whoever knows the card may still never double or surrender, so those are not asked of anyone.
    """
    hand = _total(points)

    def is_best(hole: int) -> bool:
        against = None if {up, hole} == {1, 10} else _total((up, hole)), rules.dealer_hits_soft_17
        return all(_value(move, hand, *against) >= _value(other, hand, *against) - 1e-9 for other in _PLAIN)

    holes = [hole for hole in _RANKS if rules.hole_card != "peek" or {up, hole} != {1, 10}]
    suited = list(filter(is_best, holes))
    return frozenset(suited), ceil(100 * len(suited) / len(holes))
