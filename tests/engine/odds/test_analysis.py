from functools import cache

import msgspec
import pytest
from msgspec.structs import replace

from engine.blackjack.rules import PRESETS, Rules
from engine.odds.analysis import Analysis, analyse
from engine.odds.side_bets import side_bet

ALL = ("hit", "stand", "double", "split", "surrender")
UNPAIRED = ("hit", "stand", "double", "surrender")
DRAWN = ("hit", "stand")

analysed = cache(analyse)


def odds(preset, **options):
    return analysed(replace(PRESETS[preset], **options))


def points(preset, **options):
    """What these options add to a preset's edge."""
    return 100 * (odds(preset, **options).edge - odds(preset).edge)


@pytest.mark.parametrize(
    ("preset", "percent"),
    [("house", 0.445), ("european", 0.614), ("vegas", 0.333), ("vegas-h17", 0.618), ("atlantic-city", 0.356)],
)
def test_the_edge_agrees_with_hugues_hoppes_analyser(preset, percent):
    assert 100 * odds(preset).edge == pytest.approx(percent, abs=0.005)


def test_paying_a_natural_at_once_against_a_ten_gives_away_the_pushes():
    ten_up_natural_and_ace = 96 / 312 * (2 * 24 * 95) / (311 * 310) * 23 / 309
    assert points("house", natural_waits="ace-or-ten") == pytest.approx(100 * 1.5 * ten_up_natural_and_ace)


def test_six_to_five_takes_three_tenths_of_every_natural_that_is_paid():
    natural, dealers_too = 2 * 24 * 96 / (312 * 311), 2 * 23 * 95 / (310 * 309)
    assert points("vegas", blackjack_pays="6:5") == pytest.approx(100 * 0.3 * natural * (1 - dealers_too))


@pytest.mark.parametrize(
    ("preset", "options", "least", "most"),
    [
        ("vegas", {"dealer_hits_soft_17": True}, 0.18, 0.23),
        ("vegas", {"double_on": "9-11"}, 0.07, 0.11),
        ("vegas", {"double_on": "10-11"}, 0.16, 0.21),
        ("vegas", {"double_after_split": False}, 0.12, 0.16),
        ("vegas", {"max_hands": 3}, 0.002, 0.02),
        ("vegas", {"max_hands": 2}, 0.03, 0.1),
        ("vegas", {"max_hands": 1}, 0.45, 0.65),
        ("vegas", {"resplit_aces": True}, -0.09, -0.05),
        ("vegas", {"hit_split_aces": True}, -0.21, -0.16),
        ("vegas", {"surrender": "none"}, 0.06, 0.09),
        ("vegas", {"decks": 1}, -0.6, -0.45),
        ("european", {"late_blackjack_takes": "original"}, -0.13, -0.09),
        ("european", {"surrender": "except-ace"}, -0.27, -0.21),
    ],
)
@pytest.mark.long
def test_an_option_is_worth_about_what_the_trade_knows(preset, options, least, most):
    assert least < points(preset, **options) < most


def test_returning_doubles_and_splits_is_worth_as_much_as_a_peek():
    refunded = points("vegas", hole_card="none", late_blackjack_takes="original")
    assert refunded == pytest.approx(0, abs=1e-9)


def test_some_options_change_nothing():
    idle = {"double_for_less": True, "split_on": "rank", "rounding": "down", "penetration": 0.5}
    assert odds("house-hole-card", **idle) == odds("house")


def test_with_a_peek_nothing_is_left_for_a_late_blackjack():
    assert odds("vegas", natural_waits="ace", late_blackjack_takes="original") == odds("vegas")


def test_a_box_swings_by_a_little_more_than_its_bet_and_two_boxes_swing_together():
    assert odds("vegas").deviation == pytest.approx(1.14, abs=0.01)
    assert odds("vegas").covariance == pytest.approx(0.48, abs=0.01)


def test_insurance_wins_on_96_of_311_cards():
    assert odds("house").insurance_edge == pytest.approx((215 - 2 * 96) / 311)


def test_the_usual_side_bets_have_their_published_edges():
    analysis = odds("house", pairs_pays=(25, 12, 6), three_card_pays=(100, 40, 30, 10, 5))
    assert analysis.side_edges == pytest.approx({"pairs": 0.0611, "three": 0.0462}, abs=5e-5)
    square = (5 * 25**2 + 6 * 12**2 + 12 * 6**2 + 288) / 311
    assert analysis.side_deviations["pairs"] ** 2 == pytest.approx(square - (19 / 311) ** 2)


def test_one_deck_holds_no_suited_pair():
    edge, _ = side_bet(Rules(decks=1, pairs_pays=(10_000, 12, 6)), "pairs")
    assert edge == pytest.approx((48 - 12 - 2 * 6) / 51)


def test_a_side_bet_that_is_not_offered_has_no_edge():
    assert odds("house").side_edges == odds("house").side_deviations == {}


def test_an_analysis_survives_json():
    analysis = odds("house", pairs_pays=(25, 12, 6), three_card_pays=(100, 40, 30, 10, 5))
    assert msgspec.json.decode(msgspec.json.encode(analysis), type=Analysis) == analysis


@pytest.mark.parametrize(
    ("preset", "part", "row", "codes"),
    [
        ("vegas", "hard", "9", "H Dh Dh Dh Dh H H H H H"),
        ("vegas", "hard", "11", "Dh Dh Dh Dh Dh Dh Dh Dh Dh H"),
        ("vegas", "hard", "12", "H H S S S H H H H H"),
        ("vegas", "hard", "15", "S S S S S H H H Rh H"),
        ("vegas", "hard", "16", "S S S S S H H Rh Rh Rh"),
        ("vegas", "soft", "18", "S Ds Ds Ds Ds S S H H H"),
        ("vegas", "pairs", "4,4", "H H H P P H H H H H"),
        ("vegas", "pairs", "8,8", "P P P P P P P P P P"),
        ("vegas", "pairs", "9,9", "P P P P P S P P S S"),
        ("vegas", "pairs", "10,10", "S S S S S S S S S S"),
        ("vegas-h17", "hard", "11", "Dh Dh Dh Dh Dh Dh Dh Dh Dh Dh"),
        ("vegas-h17", "soft", "19", "S S S S Ds S S S S S"),
        ("european", "hard", "11", "Dh Dh Dh Dh Dh Dh Dh Dh H H"),
        ("european", "pairs", "8,8", "P P P P P P P P H H"),
        ("european", "pairs", "A,A", "P P P P P P P P P H"),
        ("house", "soft", "18", "S S S S S S S H H H"),
        ("house", "pairs", "2,2", "H H P P P P H H H H"),
        ("single-deck", "hard", "8", "H H H Dh Dh H H H H H"),
        ("single-deck", "pairs", "7,7", "P P P P P P H H S H"),
    ],
)
def test_the_chart_has_the_well_known_rows(preset, part, row, codes):
    assert getattr(odds(preset).chart(), part)[row] == tuple(codes.split())


def test_seventeen_and_eights_surrender_to_an_ace_that_hits_soft_17():
    chart = odds("vegas", dealer_hits_soft_17=True).chart()
    assert (chart.ups[-1], chart.hard["17"][-1], chart.pairs["8,8"][-1]) == ("A", "Rs", "Rp")
    assert list(chart.legend) == ["H", "S", "Dh", "Ds", "P", "Rh", "Rp", "Rs"]
    assert chart.legend["Rp"] == "Surrender if allowed, otherwise split"


def test_a_game_without_splits_has_no_pairs_on_its_chart():
    assert odds("vegas", max_hands=1).chart().pairs == {}


@pytest.mark.parametrize(
    ("cards", "up", "legal", "move"),
    [
        ("KS 6D", "QH", UNPAIRED, "surrender"),
        ("K 6", "Q", DRAWN, "hit"),
        ("A 7", "4", UNPAIRED, "double"),
        ("A 3 4", "4", DRAWN, "stand"),
        ("A 5 T", "7", DRAWN, "hit"),
        ("8 8", "6", ALL, "split"),
        ("8 8", "6", DRAWN, "stand"),
        ("K T", "6", ALL, "stand"),
        ("A A", "T", ("split", "stand"), "split"),
        ("A 2", "T", ("stand",), "stand"),
        ("7 7 7", "T", ("stand",), "stand"),
    ],
)
def test_the_best_move_is_a_legal_one_and_costs_nothing(cards, up, legal, move):
    analysis = odds("vegas")
    assert analysis.best(cards.split(), up, legal) == move
    assert analysis.cost(cards.split(), up, legal, move) == 0
    assert all(analysis.cost(cards.split(), up, legal, other) > 0 for other in legal if other != move)


@pytest.mark.parametrize(
    ("cards", "up", "legal", "move", "cost"),
    [
        ("T 6", "T", DRAWN, "stand", 0.0),
        ("T 6", "T", UNPAIRED, "hit", 0.54 - 0.5),
        ("T 6", "7", DRAWN, "stand", 0.48 - 0.41),
        ("6 5", "6", UNPAIRED, "hit", 0.68 - 0.34),
        ("T T", "6", ALL, "split", 0.70 - 0.57),
        ("T T", "6", ALL, "surrender", 0.70 + 0.5),
        ("T 9", "A", UNPAIRED, "surrender", 0.28 + 0.5),
    ],
)
def test_a_mistake_costs_the_gap_between_the_well_known_values(cards, up, legal, move, cost):
    assert odds("vegas").cost(cards.split(), up, legal, move) == pytest.approx(cost, abs=0.012)


def test_a_move_that_is_not_legal_has_no_cost():
    with pytest.raises(ValueError, match="not a legal move"):
        odds("vegas").cost(["T", "2", "4"], "T", DRAWN, "surrender")
