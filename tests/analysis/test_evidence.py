"""The e-value, against reasoning and against the exact odds."""

from math import comb
from random import Random

import pytest

from engine.blackjack.rules import PRESETS
from engine.table.tallies import Hands
from ledger.analysis.evidence import _BOX, Evidence, Run, log_ratios
from ledger.analysis.grounds.hole_card import e_value
from ledger.analysis.odds import odds_of

LARGE, PUSHES = 1000, 0.088


def after(*shifts):
    evidence = Evidence()
    for number, hands in enumerate(shifts):
        evidence.add(Run(str(number), hands.rounds, hands.net), log_ratios(hands, None, LARGE))
    return evidence


def test_a_fair_box_is_a_little_kinder_to_the_player_than_the_house_rules():
    odds, mean = odds_of(PRESETS["house"]), sum(gain * chance for gain, chance in _BOX.items())
    spread = (sum(gain**2 * chance for gain, chance in _BOX.items()) - mean**2) ** 0.5
    assert (sum(_BOX.values()), -odds.edge < mean < 0.01) == (pytest.approx(1), True)
    assert odds.deviation < spread * (1 - PUSHES) ** 0.5 < 1.1 * odds.deviation


def test_its_mean_over_every_way_that_a_fair_bet_can_end_is_at_most_one():
    ends = {gain: Hands(1, round(200 * gain), {200: 1}, signed=200 if gain > 0 else -200) for gain in _BOX}
    assert 0.99 < sum(chance * after(ends[gain]).value for gain, chance in _BOX.items()) <= 1


def test_a_run_of_plain_wins_is_nearly_as_rare_as_so_many_heads():
    assert 2**10 / 10 < after(Hands(10, 5000, {500: 10}, signed=5000)).value < 2**10


def test_it_can_never_pass_one_over_the_chance_of_what_was_seen():
    assert 50 < after(Hands(20, 20 * 500, {500: 20})).value < (1 / 0.3591) ** 20


def test_looking_after_every_shift_seldom_finds_fair_play_unlikely():
    luck, reached = Random(1), 0
    for _ in range(200):
        evidence, highest = Evidence(), 0
        for shift in range(20):
            gains = luck.choices(list(_BOX), list(_BOX.values()), k=50)
            net, signed = round(100 * sum(gains)), sum(100 if gain > 0 else -100 for gain in gains)
            evidence.add(Run(str(shift), 50, net), log_ratios(Hands(50, net, {100: 50}, signed=signed), None, LARGE))
            highest = max(highest, evidence.value)
        reached += highest >= 20
    assert reached <= 200 / 20


def test_it_says_in_which_shift_the_leaning_began():
    fair, leaning = Hands(50, -500, {100: 50}), Hands(50, 2000, {100: 50})
    assert after(fair, fair, leaning, leaning).run == Run("2", 100, 4000)


def test_fair_play_keeps_the_value_that_is_looked_at_throughout_near_one():
    ends = [(Hands(1, round(100 * gain), {100: 1}, signed=100 if gain > 0 else -100), p) for gain, p in _BOX.items()]
    assert 0.98 < sum(p * q * after(first, second).throughout for first, p in ends for second, q in ends) <= 1


@pytest.mark.parametrize("chance", [8, 31, 59, 92])
def test_guesses_at_the_hole_card_are_worth_no_more_than_one_on_average(chance):
    def mean(right):
        ways = (comb(30, hits) * right**hits * (1 - right) ** (30 - hits) for hits in range(31))
        return sum(way * e_value({chance: hits, -chance: 30 - hits}) for hits, way in enumerate(ways))

    assert mean(chance / 100) < mean(min(1.15 * chance / 100, 1)) == pytest.approx(1)
