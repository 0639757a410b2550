"""Small versions of `python -m ops.bench.watch`, with the allowance for a floor of 50 tables."""

import pytest

from ops.bench import watch

TESTS = 1_000


def test_counters_are_flagged_within_three_hundred_rounds_and_honest_bettors_are_not():
    measured = watch.counters(5, TESTS)
    assert measured["counters_flagged_percent"] >= 90
    assert measured["honest_flagged_percent_if_tested_alone"] <= 1


def test_a_shoe_short_of_a_quarter_of_its_tens_is_flagged_within_a_shift():
    assert watch.short_shoes(3, TESTS)["short_shoes_flagged_percent"] == 100


def test_a_clean_floor_gives_at_most_one_lead_a_shift():
    assert watch.false_leads(shifts=2, tables=6)["leads_a_clean_shift"] <= 1


def test_the_engine_plays_to_the_computed_edge_and_deviation():
    measured = watch.edge("house", 10_000)
    assert abs(measured["house_errors_apart"]) < 3
    assert measured["house_deviation_dealt_over_computed"] == pytest.approx(1, abs=0.03)
