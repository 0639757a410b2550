"""Whether a player's decisions suited the dealer's hole card, which they should not have known."""

from collections.abc import Sequence
from functools import lru_cache

from engine.blackjack.round import Box, Hand, Round
from engine.blackjack.rules import Rules
from engine.blackjack.turn import Move
from engine.cards import POINTS
from engine.odds.hole_card import suited_by

_TENS = 31
"""As a percentage of all cards."""


def boldest_guess(boxes: Sequence[Box], round: Round, rules: Rules) -> tuple[int, bool] | None:
    """The percentage of hole cards that a player's least likely decision suits, and whether the real one is among them.

    There is one for the whole round, since it has one hole card, and it is chosen without a look at that card.
    """
    if len(round.dealer) < 2 or round.by_result or round.irregular:
        return None
    up, hole = POINTS[round.dealer[0]], POINTS[round.dealer[1]]
    if any(box.insurance for box in boxes):
        return _TENS, hole == 10
    if rules.hole_card == "peek" and {up, hole} == {1, 10}:
        return None
    hands = [box.hands[0] for box in boxes if len(box.hands) == 1]
    guesses = [
        guess
        for hand in hands
        for guess in _guesses(tuple(POINTS[card] for card in hand.cards), _last_move(hand), up, rules)
    ]
    holes, chance = min(guesses, key=lambda guess: guess[1], default=(frozenset(), 0))
    return (chance, hole in holes) if chance else None


def _last_move(hand: Hand) -> Move | None:
    """Nearly everyone stands on 17, whatever they know, so that is left out."""
    if hand.surrendered or hand.doubled:
        return "surrender" if hand.surrendered else "double"
    return "stand" if hand.total < 17 else None


@lru_cache(maxsize=20_000)
def _guesses(points: tuple[int, ...], last: Move | None, up: int, rules: Rules) -> list[tuple[frozenset[int], int]]:
    """For each of a hand's decisions that the hole card would have had a say in."""
    if last in ("double", "surrender"):
        every = [suited_by(last, points[:2], up, rules)]
    else:
        every = [suited_by("hit", points[:held], up, rules) for held in range(2, len(points))]
        every += [suited_by(last, points, up, rules)] if last else []
    return [(holes, chance) for holes, chance in every if 0 < chance < 100]
