from decimal import Decimal
from math import sqrt

import pytest
from msgspec.structs import replace

from ledger.analysis.odds import odds_of
from ledger.analysis.theory import action_of, wagers
from ledger.reports.shift import ReportShift
from ops.studies.watch import HOUSE
from tests.analysis.rounds import LOSES, WINS, played

EDGE, DEVIATION, COVARIANCE = 0.004448, 1.092, 0.435


def action(words, game=HOUSE):
    return action_of(wagers(played(words, game=game).events), 0, odds_of(game.rules))


def luck(pit):
    return pit.service.query(ReportShift(), "test").figures


def test_theoretical_is_the_edge_on_the_opening_bet_even_when_it_is_doubled():
    doubled = action("1=100  6 6 5  double T  T T")
    assert (doubled.staked, doubled.theoretical) == (10_000, pytest.approx(10_000 * EDGE, rel=1e-3))


def test_boxes_of_one_round_vary_together():
    variance = action("1=10 2=30  T T 9 T T  stand stand  9").variance
    assert variance == pytest.approx((1_000**2 + 3_000**2) * DEVIATION**2 + 2 * 1_000 * 3_000 * COVARIANCE, rel=2e-3)


def test_a_side_bet_brings_its_own_edge():
    game = replace(HOUSE, rules=replace(HOUSE.rules, pairs_pays=(25, 12, 6)))
    # Of the 311 other cards, 5 make a perfect pair, 6 a coloured one and 12 a mixed one.
    edge = 1 - (5 * 26 + 6 * 13 + 12 * 7) / 311
    both = action("1=100 1.pairs=10  TS 9 KH stand 9", game)
    assert (both.staked, both.theoretical) == (11_000, pytest.approx(10_000 * EDGE + 1_000 * edge, rel=1e-3))


def test_even_money_is_worth_as_much_to_the_house_as_full_insurance():
    expected = pytest.approx(10_000 * EDGE + 5_000 * (1 - 3 * 96 / 311), rel=1e-3)
    assert action("1=100  A A K  1.insure go 9").theoretical == expected
    assert action("1=100  A A K  1.even").theoretical == expected


def test_four_straight_wins_are_nearly_two_deviations(pit):
    for _ in range(4):
        pit(f"play BJ1 1=100 {LOSES}")
    [row] = luck(pit).luck_by_table
    assert (row.rounds, row.staked, row.win, row.theoretical) == (4, 400, 400, Decimal("1.78"))
    assert row.deviations == round((400 - 1.78) / (100 * DEVIATION * sqrt(4)), 1)


def test_luck_follows_corrections_and_leaves_out_void_and_running_rounds(pit):
    for _ in range(2):
        pit(f"play BJ1 1=100 {WINS}")
    pit("void BJ1 --round 1 --reason misdeal --sign dan")
    pit("mispay BJ1 --round 2 --seat 1 --net 150 --reason overpaid --sign dan")
    pit("play BJ1 1=100 T 9")
    [row] = luck(pit).luck_by_table
    assert (row.rounds, row.staked, row.win) == (1, 100, -150)


def test_each_table_is_judged_by_its_own_rules_and_each_round_goes_to_its_dealer(pit):
    pit.open("BJ2", "eve", "--rules european")
    pit(f"play BJ1 1=500 {WINS}")
    pit("dealer rotate BJ1=eve BJ2=dan")
    pit(f"play BJ1 1=500 {LOSES}")
    pit(f"play BJ2 1=500 {WINS}")
    found = luck(pit)
    assert [str(row.theoretical) for row in found.luck_by_table] == ["4.45", "3.07"]
    assert [(row.dealer, row.win) for row in found.luck_by_dealer] == [("dan", -1_000), ("eve", 500)]
