"""Bets behind, bets for the dealer and coupons. Spots 101, 201 and 301 are those on seat 1."""

import pytest

from engine.blackjack.words import spell
from tests.engine.blackjack.felt import EURO, called, game, net, refusal

BEHIND, TOKE, MATCH = 101, 201, 301
ALL = "1=20 1.behind=10 1.toke=5 1.match=25"


@pytest.mark.parametrize(
    ("words", "preset", "nets", "toked", "dropped"),
    [
        ("T 7 T stand T", "house", (20, 10, 5, 25), 10, 25),
        ("T T 8 stand 9", "house", (-20, -10, -5, 0), 0, 25),
        ("T 9 9 stand T", "house", (0, 0, 0, 0), 0, 0),
        ("A 9 K", "house", (30, 15, 7.5, 25), 12.5, 25),
        ("A A K 1.even", "house", (20, 10, 5, 25), 10, 25),
        ("A A K go K", "house", (0, 0, 0, 0), 0, 0),
        ("T T 6 clear surrender 9", "vegas", (-10, -5, -2.5, 0), 0, 25),
        ("6 5 5 double 9 T 8", "house", (40, 20, 5, 25), 10, 25),
        ("6 5 5 double decline 9 T 8", "house", (40, 10, 5, 25), 10, 25),
        # The first hand's 18 loses to 19, and the second's 20 wins.
        ("8 9 8 split follow T stand 2 hit T stand T", "house", (0, 0, -5, 0), 0, 25),
        ("8 9 8 split decline T stand 2 hit T stand T", "house", (0, -10, -5, 0), 0, 25),
        ("win", "house", (20, 10, 5, 25), 10, 25),
        ("double-lose", "house", (-40, -20, -5, 0), 0, 25),
        ("1.behind.lose double-lose", "house", (-40, -10, -5, 0), 0, 25),
        ("1.net=0 push lose lose", "house", (0, 0, -5, 0), 0, 25),
    ],
)
def test_a_rider_wins_and_loses_with_its_box(words, preset, nets, toked, dropped):
    assert net(f"{ALL} {words}", preset) == dict(zip((1, BEHIND, TOKE, MATCH), nets, strict=True))
    call = called(f"{ALL} {words}", game(preset))
    assert call.round.boxed == {BEHIND: 0, TOKE: 100 * toked, MATCH: 100 * dropped}
    again = called(" ".join(spell(call.events, EURO)), game(preset))
    assert again.round.riders == call.round.riders


def test_a_bet_that_declined_a_split_is_not_asked_about_the_second_hand():
    words = "1=20 1.behind=10 8 6 8 split decline T stand 3 double T T 9"
    assert net(words, "european") == {1: 60, BEHIND: 10}
    assert refusal(words.replace("double", "double follow"), "european").code == "out-of-order"


def test_a_late_blackjack_that_takes_only_original_bets_leaves_what_followed():
    words = "1=20 1.behind=10 6 T 5 double 9 A"
    assert net(words, late_blackjack_takes="original") == {1: -20, BEHIND: -10}
    assert net(words) == {1: -40, BEHIND: -20}


def test_a_dead_hand_gives_its_riders_back_even_after_a_bust():
    words = f"{ALL} 2=10 T T 9 6 9 hit K 1.dead stand T"
    assert net(words, waiver="Misdeal") == {1: 0, BEHIND: 0, TOKE: 0, MATCH: 0, 2: 0}


def test_a_box_that_sits_out_takes_its_riders_with_it():
    assert net(f"{ALL} 2=10 1=0 win") == {2: 10}
    assert net(f"{ALL} 1.toke=0 1.match=0 1.behind=15 win") == {1: 20, BEHIND: 15}


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("1.behind=10", "no-bet"),
        ("1=10 1.toke=0.25", "not-in-chips"),
        ("1=10 T 1.match=5", "out-of-order"),
        ("1=10 1.behind.hit", "bad-word"),
        ("1=10 8.behind=5", "bad-word"),
        ("1=10 1.toke", "bad-word"),
        ("1=10 1.behind.win", "no-bet"),
        ("1=10 1.match=5 1.match.net=0", "impossible-result"),
        ("1=10 1.match=5 1.match.net=-5", "impossible-result"),
        ("1=10 1.toke=5 1.toke.double-win", "impossible-result"),
        ("1=10 1.behind=10 1.behind.net=7", "impossible-result"),
        ("1=10 1.toke=5 1.toke.win 1.lose", "impossible-result"),
        ("1=10 1.behind=5 1.behind.double-win 1.win", "impossible-result"),
        ("1=10 1.behind=10 T 9 9 decline", "out-of-order"),
    ],
)
def test_what_cannot_be_is_refused(words, code):
    assert refusal(words).code == code


def test_a_virtual_shoe_shows_no_card_until_the_bet_behind_has_answered():
    cards = iter(["6S", "5D", "5H", "9C"])
    terms, draw = game(virtual=True), lambda *_: next(cards)
    doubled = called("double", terms, called("1=20 1.behind=10 go", terms, draw=draw).round, draw)
    assert (doubled.turn.awaits, doubled.round.boxes[1].hands[0].cards) == ("follow", ("6S", "5H"))
