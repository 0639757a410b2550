"""A round that is settled by its results."""

from decimal import Decimal
from random import Random

import pytest

from engine.blackjack.possible import ways_to_pay
from engine.blackjack.round import Round
from engine.blackjack.rules import PRESETS
from engine.blackjack.turn import legal_moves
from tests.engine.blackjack.felt import called, game, net, refusal

PAIRS = {"pairs_pays": (25, 12, 6)}


def test_words_in_seat_order_say_what_nets_say():
    bets = "1=25 3=50 4=10 5=10 6=20 7=20"
    nets = net(f"{bets} 3.net=-50 1.net=37.5 4.net=0 5.net=10 6.net=40 7.net=-40")
    assert nets == net(f"{bets} blackjack lose push win double-win double-lose")
    assert nets == {1: Decimal("37.5"), 3: -50, 4: 0, 5: 10, 6: 40, 7: -40}


def test_a_round_begun_with_cards_is_finished_without_paying_anything_twice():
    begun = "1=10 2=10 3=10  A T 6 9 K 6 5  hit T  double"
    assert net(f"{begun} win") == net(f"{begun} 3.net=20 1.net=15 2.net=-10") == {1: 15, 2: -10, 3: 20}
    assert refusal(f"{begun} 2.net=10").code == "out-of-order"


def test_every_net_that_a_plain_bet_can_have_with_one_split_and_no_surrender():
    """Two hands or one double give -2 to 2 bets, and a natural 1.5. Lost insurance takes half a bet off each.

    Insurance that wins pays one bet, and then the hands lost or pushed.
    """
    terms = game(max_hands=2, double_after_split=False)
    round = called("1=10", terms).round
    payable = {total / 100 for total in range(-10_000, 10_000, 50) if ways_to_pay(total, round.boxes[1], round, terms)}
    assert payable == {-20, -10, 0, 10, 20, 15} | {-25, -15, -5, 5, 15, 10} | {-10, 0, 10}


@pytest.mark.parametrize(
    "words",
    [
        "1=25 1.net=30", "1=25 1.net=1000", "1=25 1.net=0.01", "1=25 T 9 6 1.net=37.5", "1=25 T 9 6 1.net=-12.5",
        "1=25 T 9 6 blackjack", "1=25 T 9 6 double-win", "1=25 T 9 T stand 1.net=50", "1=25 6 9 5 double 1.net=25",
        "1=25 A A K lose",
    ],
)  # fmt: skip
def test_a_result_that_the_rules_could_not_pay_is_refused(words):
    assert refusal(words).code == "impossible-result"


@pytest.mark.parametrize("words", ["1=10 1.pairs=5 win", "1=10 8S 6 8H split win", "1=10 T A T 1.insure lose"])
def test_one_word_is_not_enough_for_several_bets(words):
    assert "1.net=AMOUNT" in refusal(words, **PAIRS).message


def test_a_side_bet_is_part_of_the_net():
    assert net("1=10 1.pairs=5 1.net=115", **PAIRS) == {1: 115}
    assert refusal("1=10 1.pairs=5 1.net=200", **PAIRS).code == "impossible-result"


def test_no_card_follows_a_result_and_a_virtual_shoe_takes_none():
    assert refusal("1=10 2=10 win T").code == "out-of-order"
    assert refusal("1=10 win", virtual=True).code == "virtual-shoe"


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("more", [{}, {"surrender": "late", "late_blackjack_takes": "original", **PAIRS}])
def test_what_the_cards_really_paid_is_accepted_at_every_point_of_the_round(preset, more):
    luck, terms = Random(preset), game(preset, **more)
    for _ in range(150):
        call, along = called("1=15 2=10 2.pairs=5" if more else "1=15 2=10", terms), list[Round]()
        while not call.settled:
            along.append(call.round)
            up = call.round.dealer[:1]
            word = {
                "decision": luck.choice([*legal_moves(call.round, terms.rules), "stand"]),
                "insurance": "go" if call.round.boxes[1].insurance else luck.choice(["1.insure", "go"]),
                "peek": luck.choice(["clear", "clear", "K" if up and up[0][0] == "A" else "A"]),
            }.get(call.turn.awaits) or luck.choice("AA5688TK") + luck.choice("SH")
            if call.round.cleared and len(call.round.dealer) == 1 and not call.turn.seat:
                word = "6S"
            call = called(word, terms, call.round)
        real = " ".join(f"{seat}.net={Decimal(gain) / 100}" for seat, gain in call.round.net.items())
        for round in along:
            assert called(real, terms, round).round.net == call.round.net
