"""One box against one up card: the cards that it may draw, and what it nets when it stands on them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from engine.blackjack.rules import Rules
from engine.blackjack.turn import Move
from engine.odds.dealer import FINISHES, NATURAL, Finishes, dealer_of
from engine.odds.hands import ACE, KEY, TEN, VALUES, Hand, Shoe, Total, hand_of

Chances = dict[Hand, float]

RETURNS = {total: (*(1 + (total > dealer) - (total < dealer) for dealer in range(17, 22)), 0, 2) for total in range(22)}
"""The stakes that come back to a hand standing on a total, at each finish: 2, 1 or 0."""


class Result(NamedTuple):
    """At each finish of the dealer, the mean of the net and of its square, times the finish's chance."""

    net: Finishes
    square: Finishes


def blend(results: Iterable[tuple[float, Result]]) -> Result:
    net, square = [0.0] * len(FINISHES), [0.0] * len(FINISHES)
    for weight, result in results:
        for finish in range(len(FINISHES)):
            net[finish] += weight * result.net[finish]
            square[finish] += weight * result.square[finish]
    return Result(net, square)


class Box:
    """`beside` is the card of a pair that lies in the other hand, after a split."""

    def __init__(self, rules: Rules, shoe: Shoe, up: int, beside: int = 0) -> None:
        self.rules, self.shoe, self.up, self.beside = rules, shoe, up, beside
        self.left = [cards - (value == up) - (value == beside > 0) for value, cards in enumerate(shoe)]
        self.cards_left = sum(self.left)
        self._dealer = dealer_of(shoe, rules.dealer_hits_soft_17)

    @property
    def risks_first_bet_only(self) -> bool:
        """A peek and a refund come to the same: what follows the first bet is not lost to a blackjack."""
        return self.rules.hole_card == "peek" or self.rules.late_blackjack_takes == "original"

    def can_hold(self, hand: Hand) -> bool:
        return all(map(int.__le__, hand.held, self.left))

    def finishes(self, hand: Hand) -> Finishes:
        return self._dealer.finishes(self.up, hand.key + KEY[self.beside])

    def draws(self, hand: Hand) -> Chances:
        """The hands that one more card makes. What their chances lack of 1 is the chance of a bust."""
        left, held, cards = self.left, hand.held, self.cards_left - len(hand.cards)
        return {drawn: (left[value] - held[value]) / cards for value, drawn in hand.draws if left[value] > held[value]}

    def deals(self) -> Chances:
        """The first two cards."""
        return self.hit({hand_of(first): self.left[first] / self.cards_left for first in VALUES if self.left[first]})

    def hit(self, hands: Chances) -> Chances:
        drawn: Chances = defaultdict(float)
        for hand, chance in hands.items():
            for longer, draw in self.draws(hand).items():
                drawn[longer] += chance * draw
        return drawn

    def after_hitting(self, hands: Chances, hits: Set[Total]) -> Iterator[tuple[Hand, float]]:
        """Every hand on the way, with its chance, when these take a card and hit again on `hits`."""
        while hands := self.hit(hands):
            yield from hands.items()
            hands = {hand: chance for hand, chance in hands.items() if hand.total in hits}

    def play(self, move: Move, hands: Chances, hits: Set[Total]) -> Result:
        """The result of any move but a split on these two-card hands, weighted by their chances."""
        if move == "surrender":
            return blend((chance, self._surrender(hand)) for hand, chance in hands.items())
        if move == "stand":
            return self._settle(1, hands, hands)
        if move == "double":
            return self._settle(2, hands, self.hit(hands))
        drawn = self.after_hitting(hands, hits)
        return self._settle(1, hands, {hand: chance for hand, chance in drawn if hand.total not in hits})

    def blackjack(self) -> Result:
        wins, staked = self.rules.blackjack_ratio
        waits = self.up == ACE or self.rules.hole_card == "peek" or self.rules.natural_waits == "ace-or-ten"
        return self._fixed(hand_of(ACE, TEN), wins / staked, 0 if waits else wins / staked)

    def _settle(self, stake: int, dealt: Chances, standing: Chances) -> Result:
        """A dealt hand loses unless it stands and wins or ties, so the bust hands need no count."""
        net, square = [0.0] * len(FINISHES), [0.0] * len(FINISHES)
        for hand, chance in dealt.items():
            for finish, share in enumerate(self.finishes(hand)):
                lost = 1 if finish == NATURAL and self.risks_first_bet_only else stake
                net[finish] -= chance * share * lost
                square[finish] += chance * share * lost**2
        for hand, chance in standing.items():
            finishes, total = self.finishes(hand), hand.total[0]
            for finish, returned in enumerate(RETURNS[total]):
                net[finish] += chance * finishes[finish] * returned * stake
            if total >= 17:
                square[total - 17] -= chance * finishes[total - 17] * stake**2
        return Result(net, square)

    def _surrender(self, hand: Hand) -> Result:
        return self._fixed(hand, -0.5, -1 if self.rules.surrender == "late" else -0.5)

    def _fixed(self, hand: Hand, net: float, against_natural: float) -> Result:
        nets = [against_natural if finish == NATURAL else net for finish in range(len(FINISHES))]
        shares = list(zip(self.finishes(hand), nets, strict=True))
        return Result([share * net for share, net in shares], [share * net**2 for share, net in shares])
