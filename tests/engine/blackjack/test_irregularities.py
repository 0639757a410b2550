"""What the rules forbid, and a boss lets stand. The payouts still follow from the cards."""

import pytest

from engine.blackjack import round_events as e
from engine.blackjack.words import spell
from tests.engine.blackjack.felt import EURO, called, game, net, refusal

CASES = [
    ("double", "1=10  7 6 5  double 9  T 4", {1: 20}),
    ("double", "1=10  2 6 3  hit 5 double T  T 2", {1: 20}),
    ("double", "1=10  6 6 5  double=5 9  T 2", {1: 15}),
    ("split", "1=10  9 7 8  split T stand T stand  A", {1: 10}),
    ("surrender", "1=10  T 9 6  surrender", {1: -5}),
    ("card", "1=10 2=10  T 9 T 8 2  2.card=9 stand stand  9", {1: -10, 2: 10}),
    ("card", "1=10 2=10  T T 9 9 8  stand 1.card=5 stand  8", {1: -10, 2: 10}),
    ("card", "1=10 2=10  2.card=T 9 9 9 T  stand stand  T", {1: -10, 2: 10}),
    ("card", "1=10  T T 2  draw=8 hit 7 stand", {1: 10}),
    ("card", "1=10  T T 2  draw=5 stand 3", {1: -10}),
    ("card", "1=10  T T 2  draw=A", {1: -10}),
    ("dealer-draws", "1=10  T 7 T  stand  T 4", {1: -10}),
    ("dealer-draws", "1=10  T T 7  stand  T 5", {1: 10}),
    ("dealer-stands", "1=10  T 6 7  stand  T stand", {1: 10}),
    ("dead", "1=10 2=10  6 T 9 5 T  double 2 1.dead stand  T", {1: 0, 2: 10}),
    ("dead", "1=10 2=10  T T 9 5 T  hit K 1.dead stand  T", {1: 0, 2: 10}),
    ("dead", "1=10  8 9 8  split T stand 2 1.dead  T", {1: -10}),
]


@pytest.mark.parametrize(("breach", "words", "paid"), CASES)
def test_it_stands_only_with_a_reason_and_is_marked(breach, words, paid):
    assert refusal(words).code
    assert net(words, waiver="It stood") == paid
    events = called(words, game(), waiver="It stood").events
    assert [(each.breach, each.reason) for each in events if isinstance(each, e.RuleWaived)] == [(breach, "It stood")]
    assert called(" ".join(spell(events, EURO)), game(), waiver="It stood").events == events


def test_a_reason_marks_nothing_that_the_rules_allow():
    assert not called("1=10  1.card=T draw=9 T  stand  9", game(), waiver="Unused").round.irregular


@pytest.mark.parametrize(
    "words",
    ["1=10  2 6 2  hit 2 split", "1=10  T 6 T  stand  T T 4", "1=10  T 6 T  stand stand", "1=10  T 1.dead",
     "1=10 2=10  T 1.card=T 1.card=T", "1=10 2=10  T T 6 6 T  hit T 1.card=2", "1=10  T T 9  stand A 4"],
)  # fmt: skip
def test_what_no_payout_could_follow_from_is_refused_all_the_same(words):
    assert refusal(words, waiver="It stood").status == 3


def test_a_dead_double_does_not_come_back_a_second_time():
    words = "1=10 2=10  6 T T 5 T  double 2 1.dead stand  A"
    assert net(words, waiver="It stood", late_blackjack_takes="original") == {1: 0, 2: -10}
