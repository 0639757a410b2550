"""What each move is worth on each total against one up card, averaged over the hands that make the total."""

from collections.abc import Callable
from operator import mul

from engine.blackjack.turn import Move
from engine.odds.box import RETURNS, Box, Chances
from engine.odds.dealer import NATURAL
from engine.odds.hands import ACE, Hand, Total, hands_by_total

Values = dict[Move, float]
"""The mean net of each move that the rules allow, per unit of the hand's stake."""


def best_of(values: Values, *moves: Move) -> Move:
    """Among these moves, or among all if none is named."""
    return max((move for move in values if move in moves or not moves), key=values.__getitem__)


class Totals:
    def __init__(self, box: Box) -> None:
        self._box = box
        self._hands = {total: list(filter(box.can_hold, hands)) for total, hands in hands_by_total().items()}
        self._draws = {hand: box.draws(hand) for hands in self._hands.values() for hand in hands}
        # These two are what comes back to a stake of 1, so that a bust counts nothing.
        self._standing = {hand: sum(map(mul, box.finishes(hand), RETURNS[hand.total[0]])) for hand in self._draws}
        self._hitting: dict[Hand, float] = {}
        self.hits: set[Total] = set()
        self.values: dict[Total, Values] = {}

        # How often a hand is met depends on the strategy, so a draft from two-card hands comes first.
        deals = {hand: chance for hand, chance in box.deals().items() if not hand.is_blackjack}
        self._decide(deals)
        hit = {hand: chance for hand, chance in deals.items() if best_of(self.values[hand.total]) == "hit"}
        self._decide(deals | dict(box.after_hitting(hit, self.hits)))

    def opening(self, hand: Hand) -> Values:
        """The moves on these two cards alone, short of a split."""
        box, rules = self._box, self._box.rules
        values = self._hit_or_stand(hand)
        if rules.doubles_on(hand.total[0]):
            returned = sum(chance * self._standing[drawn] for drawn, chance in self._draws[hand].items())
            refund = box.finishes(hand)[NATURAL] if box.risks_first_bet_only else 0
            values["double"] = 2 * (returned - 1) + refund
        if rules.surrender == "late" or (rules.surrender == "except-ace" and box.up != ACE):
            values["surrender"] = sum(box.play("surrender", {hand: 1}, self.hits).net)
        return values

    def _hit_or_stand(self, hand: Hand) -> Values:
        return {"stand": self._standing[hand] - 1, "hit": self._hitting[hand] - 1}

    def _decide(self, met: Chances) -> None:
        self.hits = set()
        played: dict[Hand, float] = {}
        for total, hands in self._hands.items():
            for hand in hands:
                self._hitting[hand] = sum(chance * played[drawn] for drawn, chance in self._draws[hand].items())
            if total[0] < 21 and hands:
                self.values[total] = self._average(
                    {hand: met[hand] for hand in hands if hand in met} or dict.fromkeys(hands, 1)
                )
                if best_of(self.values[total], "stand", "hit") == "hit":
                    self.hits.add(total)
            returns = self._hitting if total in self.hits else self._standing
            played |= {hand: returns[hand] for hand in hands}

    def _average(self, hands: Chances) -> Values:
        values = _mean(hands, self._hit_or_stand)
        if dealt := {hand: chance for hand, chance in hands.items() if len(hand.cards) == 2}:
            # Only two cards may double or surrender, so those moves are measured on two-card hands, by
            # their lead over the move that the total makes otherwise.
            opening, otherwise = _mean(dealt, self.opening), best_of(values)
            offset = values[otherwise] - opening[otherwise]
            values |= {move: value + offset for move, value in opening.items() if move not in values}
        return values


def _mean(hands: Chances, values_of: Callable[[Hand], Values]) -> Values:
    mean: Values = {}
    weight = sum(hands.values())
    for hand, chance in hands.items():
        for move, value in values_of(hand).items():
            mean[move] = mean.get(move, 0) + value * chance / weight
    return mean
