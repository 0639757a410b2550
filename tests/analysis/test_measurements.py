"""Small versions of `python -m ops.studies watch`, with the allowance for a floor of 50 tables."""

import pytest

from engine.blackjack.round import Round
from engine.blackjack.rules import Rules
from engine.blackjack.settlement import Game
from engine.blackjack.turn import legal_moves
from engine.odds.analysis import Analysis
from engine.odds.main_bet import main_bet
from ops.studies import watch
from tests.engine.blackjack.felt import EURO, called
from tests.engine.odds.test_small_shoe import CARDS, SHOE, SHOE_BY_VALUE

TESTS = 1_000


@pytest.mark.long
def test_counters_are_flagged_within_three_hundred_rounds_and_honest_bettors_are_not():
    measured = watch.counters(5, TESTS)
    assert measured["counters_flagged_percent"] >= 90
    assert measured["honest_flagged_percent_if_tested_alone"] <= 1


@pytest.mark.long
def test_a_shoe_short_of_a_quarter_of_its_tens_is_flagged_within_a_shift():
    assert watch.short_shoes(3, TESTS)["short_shoes_flagged_percent"] == 100


@pytest.mark.long
def test_a_clean_floor_gives_at_most_one_lead_a_shift():
    assert watch.false_leads(shifts=2, tables=6)["leads_a_clean_shift"] <= 1


def test_the_engine_plays_to_the_computed_edge_exactly():
    """No sample that a test could deal would show an error of a point, so every order of a small shoe is played."""
    for options in ({}, {"surrender": "late", "double_on": "any", "double_after_split": True, "blackjack_pays": "6:5"}):
        rules = Rules(**options)
        computed = main_bet(rules, SHOE_BY_VALUE)
        played = EveryDeal(rules, Analysis(0, 0, 0, {}, {}, 0, computed.strategy)).mean_net()
        assert -played == pytest.approx(computed.edge, abs=1e-12)


@pytest.mark.long
def test_rounds_of_three_boxes_scatter_as_computed():
    assert watch.edge("house", 10_000)["house_deviation_dealt_over_computed"] == pytest.approx(1, abs=0.03)


class EveryDeal:
    """One box of basic strategy, through the real engine."""

    def __init__(self, rules, odds):
        self.game, self.odds, self.known = Game(rules, EURO, 50), odds, {}

    def mean_net(self):
        return self.after(Round(), "1=100", SHOE) / 10_000

    def after(self, round, word, shoe):
        call = called(word, self.game, round)
        round, box = call.round, call.round.boxes[1]
        if call.settled:
            return box.net
        hands = tuple(
            (each.cards[:1], *sorted(each.cards[1:]), each.stake, each.done, each.wants_card) for each in box.hands
        )
        state = hands, round.dealer[:1], tuple(sorted(round.dealer)), round.insurance_closed
        if state not in self.known:
            self.known[state] = self.next_word(call, shoe)
        return self.known[state]

    def next_word(self, call, shoe):
        round = call.round
        if call.turn.awaits == "insurance":
            return self.after(round, "go", shoe)
        if call.turn.awaits == "decision":
            cards = round.boxes[1].hands[call.turn.hand].cards
            return self.after(round, self.odds.best(cards, round.dealer[0], legal_moves(round, self.game.rules)), shoe)
        return sum(
            self.after(round, CARDS[index], (*shoe[:index], left - 1, *shoe[index + 1 :])) * left / sum(shoe)
            for index, left in enumerate(shoe)
            if left
        )
