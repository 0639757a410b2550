"""The analysis against a second method: every order of the cards of a small shoe, dealt as on the felt."""

from functools import cache
from math import sqrt

import pytest

from engine.blackjack.rules import Rules
from engine.cards import count, make_blackjack
from engine.odds.analysis import Analysis
from engine.odds.main_bet import main_bet

CARDS = "A38T"
SHOE = (4, 4, 6, 14)
SHOE_BY_VALUE = (0, 4, 0, 4, 0, 0, 0, 0, 6, 0, 14)


def each_card(shoe, then):
    """The mean net and mean square over the next card."""
    net = square = 0
    for index, left in enumerate(shoe):
        if left:
            after = then((*shoe[:index], left - 1, *shoe[index + 1 :]), CARDS[index])
            net += after[0] * left / sum(shoe)
            square += after[1] * left / sum(shoe)
    return net, square


def paid(net):
    return net, net**2


class Felt:
    def __init__(self, rules, best):
        self.rules, self.best = rules, best
        self.play, self.dealer = cache(self.play), cache(self.dealer)

    def deal(self, shoe, cards=""):
        if len(cards) < 3 + (self.rules.hole_card != "none"):
            return each_card(shoe, lambda shoe, card: self.deal(shoe, cards + card))
        box, dealer = cards[0] + cards[2], cards[1] + cards[3:]
        if self.rules.hole_card == "peek" and make_blackjack(*dealer):
            return paid(0 if make_blackjack(*box) else -1)
        if not make_blackjack(*box):
            return self.play(shoe, dealer, (), (box,))
        wins, staked = self.rules.blackjack_ratio
        waits = dealer[0] == "A" or self.rules.natural_waits == "ace-or-ten"
        return self.wait(shoe, dealer, wins / staked, 0 if waits else wins / staked)

    def wait(self, shoe, dealer, net, against_blackjack):
        if len(dealer) == 1:
            return each_card(shoe, lambda shoe, card: self.wait(shoe, dealer + card, net, against_blackjack))
        return paid(against_blackjack if make_blackjack(*dealer) else net)

    def legal(self, hand, up, hands):
        rules, total = self.rules, count(hand)[0]
        frozen = hands > 1 and hand[0] == "A" and not rules.hit_split_aces
        may = {"stand": True, "hit": not frozen}
        if len(hand) == 2:
            may["double"] = not frozen and rules.doubles_on(total) and (hands == 1 or rules.double_after_split)
            again = hands == 1 or hand[0] != "A" or rules.resplit_aces
            may["split"] = hand[0] == hand[1] and hands < rules.max_hands and again
            offered = rules.surrender == "late" or (rules.surrender == "except-ace" and up != "A")
            may["surrender"] = hands == 1 and offered
        return [move for move in may if may[move]]

    def play(self, shoe, dealer, done, waiting):
        if not waiting:
            return self.dealer(shoe, dealer, tuple(sorted(done)))
        hand, rest = waiting[0], waiting[1:]

        def finish(shoe, hand, stake):
            return self.play(shoe, dealer, (*done, (min(count(hand)[0], 22), stake)), rest)

        if count(hand)[0] >= 21:
            return finish(shoe, hand, 1)
        legal = self.legal(hand, dealer[0], len(done) + len(waiting))
        match "hit" if len(hand) == 1 else self.best(hand, dealer[0], legal):
            case "stand":
                return finish(shoe, hand, 1)
            case "hit":
                return each_card(shoe, lambda shoe, card: self.play(shoe, dealer, done, (hand + card, *rest)))
            case "double":
                return each_card(shoe, lambda shoe, card: finish(shoe, hand + card, 2))
            case "split":
                return self.play(shoe, dealer, done, (*hand, *rest))
            case "surrender":
                return self.wait(shoe, dealer, -0.5, -1 if self.rules.surrender == "late" else -0.5)

    def dealer(self, shoe, cards, hands):
        total, soft = count(cards)
        if total < 17 or (total == 17 and soft and self.rules.dealer_hits_soft_17):
            return each_card(shoe, lambda shoe, card: self.dealer(shoe, "".join(sorted(cards + card)), hands))
        if total == 21 and len(cards) == 2:
            return paid(-sum(stake for _, stake in hands) if self.rules.late_blackjack_takes == "all" else -1)
        beats = 0 if total > 21 else total
        return paid(sum(stake * (-1 if own > 21 else (own > beats) - (own < beats)) for own, stake in hands))


def both_ways(rules):
    main = main_bet(rules, SHOE_BY_VALUE)
    player = Analysis(0, 0, 0, {}, {}, 0, main.strategy)
    net, square = Felt(rules, player.best).deal(SHOE)
    return main, -net, sqrt(square - net**2)


OPTIONS = [
    {},
    {"hole_card": "hidden", "natural_waits": "ace-or-ten", "surrender": "late", "hit_split_aces": False},
    {"hole_card": "peek", "surrender": "late", "double_on": "any", "double_after_split": True},
    {"late_blackjack_takes": "original", "double_on": "any", "double_after_split": True},
    {"late_blackjack_takes": "original", "surrender": "except-ace", "blackjack_pays": "7:5"},
    {"surrender": "except-ace", "dealer_hits_soft_17": True, "double_on": "10-11"},
]


@pytest.mark.parametrize("options", OPTIONS)
def test_without_splits_the_edge_and_the_deviation_are_exact(options):
    main, edge, deviation = both_ways(Rules(max_hands=1, **options))
    assert (main.edge, main.deviation) == pytest.approx((edge, deviation), abs=1e-12)


@pytest.mark.parametrize("options", OPTIONS)
def test_with_one_split_the_edge_is_exact_and_the_deviation_close(options):
    main, edge, deviation = both_ways(Rules(max_hands=2, **options))
    assert main.edge == pytest.approx(edge, abs=1e-12)
    assert main.deviation == pytest.approx(deviation, rel=0.01)


@pytest.mark.parametrize("max_hands", [3, 4])
def test_the_gain_from_resplitting_is_close_even_in_so_small_a_shoe(max_hands):
    options = {"hole_card": "peek", "resplit_aces": True, "hit_split_aces": False}
    once, _, _ = both_ways(Rules(**options))
    main, edge, _ = both_ways(Rules(max_hands=max_hands, **options))
    assert once.edge - main.edge == pytest.approx(once.edge - edge, rel=0.15)
