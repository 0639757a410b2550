import pytest

from engine.blackjack import round_events as e
from engine.blackjack.shoe import Shoe
from engine.blackjack.turn import legal_moves, prompt
from engine.blackjack.words import spell
from engine.refusal import Facts
from tests.engine.blackjack.felt import EURO, called, game, net, refusal, then

PAIRS, THREE = {"pairs_pays": (25, 12, 6)}, {"three_card_pays": (100, 40, 30, 10, 5)}


def test_a_bust_loses_at_once():
    assert then("1=10 2=10 T T 6 5 3 hit", "9") == [
        e.CardDealt("9", 24, seat=1, last=True),
        e.HandSettled(1, -1000, "bust"),
    ]


def test_a_natural_is_paid_before_anyone_plays():
    assert then("1=10 2=10 A 5 T K", "6") == [e.CardDealt("6", 11, seat=2), e.HandSettled(1, 1500, "blackjack")]


def test_a_clear_peek_takes_insurance_and_pays_the_naturals():
    assert then("1=10 2=10 A 9 A K 9 2.insure", "clear", "vegas") == [
        e.InsuranceClosed(),
        e.PeekCleared(),
        e.InsuranceSettled(2, -500),
        e.HandSettled(1, 1500, "blackjack"),
    ]


def test_each_hand_says_why_it_was_settled():
    assert then("1=10 2=10 3=10 T T T T K 9 8 stand stand stand", "9") == [
        e.CardDealt("9", 19),
        e.HandSettled(1, 1000, "win"),
        e.HandSettled(2, 0, "push"),
        e.HandSettled(3, -1000, "lose"),
    ]
    assert then("1=10 T 6 2 stand T", "6")[-1] == e.HandSettled(1, 1000, "dealer-bust")
    assert then("1=10 T T 9 stand", "A")[-1] == e.HandSettled(1, -1000, "dealer-blackjack")


def test_boxes_play_in_seat_order_however_the_bets_came():
    assert net("5=20 2=10  T 9 8 T 8  stand stand  T") == {2: 10, 5: -20}


def test_twenty_one_after_a_split_pays_even_money():
    assert net("1=10  A 9 A  split K  7 stand  T") == {1: 0}  # 21 wins 10, 18 loses 10


def test_a_further_split_goes_right_after_its_own_hand():
    round = called("1=10 8S 6 8H split 8D split 2 stand 3 stand 4", game("european")).round
    assert [hand.cards for hand in round.boxes[1].hands] == [("8S", "2"), ("8D", "3"), ("8H", "4")]


def test_a_split_ace_that_draws_an_ace_may_only_split_or_stand():
    terms = game("european", resplit_aces=True)
    assert legal_moves(called("1=10 A 6 A split A", terms).round, terms.rules) == ["stand", "split"]
    assert refusal("1=10 A 6 A split A hit", "european", resplit_aces=True).code == "cannot-hit"


def test_a_split_ace_has_no_choice_once_the_box_is_full():
    assert net("1=10 A 6 A split A 9 T 2", "european", resplit_aces=True, max_hands=2) == {
        1: 0
    }  # 12 and 20, against 18


def test_aces_are_not_split_again_unless_the_rules_say_so():
    assert refusal("1=10 A 6 A split A split", max_hands=4).code == "cannot-split"


def test_king_and_ten_are_no_pair_by_rank():
    assert refusal("1=10 K 6 T split", split_on="rank").code == "cannot-split"
    assert net("1=10 K 6 T split T stand T stand T 3") == {1: 20}


@pytest.mark.parametrize(
    ("double_on", "cards", "allowed"),
    [("9-11", "4 5", True), ("9-11", "4 4", False), ("10-11", "4 5", False), ("10-11", "6 4", True),
     ("10-11", "6 5", True), ("10-11", "7 5", False), ("any", "A 8", True)],
)  # fmt: skip
def test_what_may_be_doubled(double_on, cards, allowed):
    terms, (first, second) = game(double_on=double_on), cards.split()
    assert ("double" in legal_moves(called(f"1=10 {first} 6 {second}", terms).round, terms.rules)) is allowed


def test_a_doubled_hand_that_busts_loses_both_stakes():
    assert net("1=10 T 6 2 double T 9", "vegas") == {1: -20}


def test_surrender_except_against_an_ace_is_paid_at_once():
    assert net("1=10 T T 6 surrender", surrender="except-ace") == {1: -5}
    assert refusal("1=10 T A 6 surrender", surrender="except-ace").code == "cannot-surrender"


def test_late_surrender_waits_for_the_dealers_second_card_and_no_more():
    assert net("1=10 T T 6 surrender 2", surrender="late") == {1: -5}
    assert net("1=10 T 9 6 surrender", surrender="late") == {1: -5}


def test_a_split_hand_cannot_surrender():
    assert refusal("1=10 8 9 8 split 8 surrender", "vegas").code == "cannot-surrender"


def test_insurance_stands_after_a_surrender():
    assert net("1=10 T A 6 1.insure surrender K", surrender="late") == {1: 0}  # loses 10 whole, insurance pays 10
    assert net("1=10 T A 6 1.insure surrender 5", surrender="late") == {1: -10}


@pytest.mark.parametrize(("rounding", "back"), [("up", "4"), ("down", "3.5")])
def test_what_the_player_gets_back_is_what_is_rounded(rounding, back):
    assert net("1=7.5 T 9 6 surrender", surrender="late", rounding=rounding) == {1: float(back) - 7.5}


def test_the_smallest_remainder_rounds_up_to_a_whole_chip():
    assert net("1=0.01 A 9 K", chip=1, blackjack_pays="6:5")[1] * 100 == 2
    assert net("1=25 A 9 K", chip=500) == {1: 40}


def test_half_the_bet_for_insurance_is_rounded_down():
    assert then("1=7.5 T A 9", "1.insure") == [e.InsuranceTaken(1, 350)]
    assert refusal("1=0.5 T A 9 1.insure").code == "cannot-insure"


def test_a_natural_may_insure_or_take_even_money_but_not_both():
    assert refusal("1=10 2=10 A 9 A K 9 1.even 1.insure").code == "cannot-insure"
    assert refusal("1=10 A A K 1.insure 1.even").code == "cannot-take-even-money"


def test_even_money_needs_three_to_two():
    assert refusal("1=10 A A K 1.even", blackjack_pays="6:5").code == "cannot-take-even-money"
    assert net("1=10 A A K 1.even", blackjack_pays="6:4") == {1: 10}


def test_even_money_is_not_paid_again_or_taken_by_a_blackjack():
    assert net("1=10 2=10 A 9 A K 9 1.even stand K") == {1: 10, 2: -10}
    assert net("1=10 2=10 A 9 A K 9 1.even stand 6") == {1: 10, 2: 10}


def test_a_burn_leaves_the_insurance_open():
    assert net("1=10 T A 9 burn 1.insure stand K") == {1: 0}


def test_a_late_blackjack_returns_added_stakes_even_on_hands_that_bust():
    words = "1=10 8 T 8 split 5 hit T 6 hit T"
    assert net(f"{words} A", late_blackjack_takes="original") == {1: -10}
    assert net(f"{words} 5", late_blackjack_takes="original") == {1: -20}
    assert net(words) == {1: -20}


def test_a_late_blackjack_returns_nothing_where_nothing_was_added():
    assert then("1=10 T T 9 stand", "A", late_blackjack_takes="original")[1:] == [
        e.HandSettled(1, -1000, "dealer-blackjack")
    ]


def test_a_late_blackjack_settles_the_hands_after_one_that_bust():
    assert net("1=10 8 T 8 split 5 hit T T stand A") == {1: -20}


def test_the_showdown_settles_the_hands_after_one_that_bust():
    assert net("1=10 8 7 8 split 5 hit T T stand T") == {1: 0}


def test_the_dealer_stands_on_a_hard_17_where_soft_17_is_hit():
    assert net("1=10 T 6 8 stand T A", dealer_hits_soft_17=True) == {1: 10}


def test_a_dealers_21_is_no_bust():
    assert net("1=10 T 6 T stand 5 T") == {1: -10}


@pytest.mark.parametrize(
    ("cards", "pays"), [("9H 7S 9H", 125), ("9H 7S 9D", 60), ("9C 7S 9S", 60), ("9H 7S 9S", 30), ("KH 7S QH", -5)]
)
def test_pairs_pays_its_highest_category(cards, pays):
    assert [event.net for event in then("1=10 1.pairs=5", cards, **PAIRS) if isinstance(event, e.SideBetSettled)] == [
        100 * pays
    ]


@pytest.mark.parametrize(
    ("cards", "pays"),
    [("9H 9H 9H", 500), ("7H 8H 9H", 200), ("9H 9S 9H", 150), ("AH 2S 3H", 50), ("QH KS AH", 50),
     ("KH AS 2H", -5), ("KH AH 2H", 25), ("9H 9H 2H", 25), ("9H 9S TH", -5)],
)  # fmt: skip
def test_three_card_pays_its_highest_category(cards, pays):
    assert [event.net for event in then("1=10 1.three=5", cards, **THREE) if isinstance(event, e.SideBetSettled)] == [
        100 * pays
    ]


def test_only_the_cards_that_a_side_bet_sees_need_a_suit():
    assert net("1=10 1.pairs=5 2=10 9H T 8 9D T stand stand T", **PAIRS) == {1: 60, 2: 10}
    assert refusal("1=10 1.pairs=5 9", **PAIRS).code == "suit-needed"
    assert refusal("1=10 1.three=5 9H 8", **THREE).code == "suit-needed"


def test_a_side_bet_follows_its_main_bet_and_must_be_offered():
    assert refusal("1.pairs=5", **PAIRS).code == "no-bet"
    assert refusal("1=10 1.pairs=5 1.pairs=5", **PAIRS).code == "bet-placed"
    assert refusal("1=10 1.pairs=5").code == "not-offered"


def test_the_checks_hold_at_the_end_of_the_call_wherever_they_stand():
    assert net("dealer=18 1=10 1.pairs=5 6H A 5H 1.insure double 9 7 staked=30", **PAIRS) == {1: 10}
    assert refusal("1=10 2=25 staked=30").code == "check-failed"


def test_a_check_does_not_close_the_insurance():
    assert then("1=10 T A 9 staked=10", "1.insure") == [e.InsuranceTaken(1, 500)]


def test_go_is_refused_when_nothing_is_open():
    assert [refusal(words).code for words in ("go", "1=10 go go", "1=10 T 6 5 go")] == ["out-of-order"] * 3
    assert refusal("1=10 go 2=10").code == "out-of-order"


def test_a_peek_shows_only_a_blackjack():
    assert refusal("1=10 T T 9 7", "vegas").code == "contradicts-peek"
    assert refusal("1=10 T T 9 stand", "vegas").code == "out-of-order"
    assert refusal("1=10 T 9 9 clear", "vegas").code == "out-of-order"


def test_a_refusal_says_why_and_what_may_be_done():
    refused = refusal("3=10 7S 6 5D double")
    assert (
        refused.message == "At word 5, double: Seat 3 cannot double on 12 (7♠ 5♦): this table doubles on 9, 10 or 11."
    )
    assert refused.facts == Facts(
        "waive", seat=3, moves=("hit", "stand"), prompt="Seat 3 may: hit, stand.", words_lost=True
    )


def test_the_prompt_names_the_hand():
    terms = game()
    assert prompt(called("2=10 8 6 8 split T stand", terms).round, terms.rules) == "Seat 2's hand 2 is due a card."


def test_words_may_be_short_in_any_case_and_with_suit_signs():
    events = called("1=10 10h 6 5♦\ufe0f H a♠ 1.S t 2", game()).events
    assert " ".join(spell(events, EURO)) == "1=10 TH 6 5D hit AS stand T 2"


@pytest.mark.parametrize(
    "word",
    ["8=10", "0=10", "1", "11", "1=", "=5", "hit=2", "insure", "1.same", "burn=X", "dealer=x", "1.", "1hit", "1.=5"],
)
def test_what_is_no_word_is_bad_input(word):
    assert (refusal(word).code, refusal(word).status) == ("bad-word", 2)


@pytest.mark.parametrize(
    ("seen", "card", "holds"),
    [({"AS": 1}, "AS", False), ({"AS": 1}, "AH", True), ({"7": 3, "7S": 1}, "7H", False), ({"7": 3}, "7", True),
     ({"K": 4}, "K", False), ({"T": 15}, "T", True), ({"T": 12, "K": 4}, "T", False), ({"T": 16}, "QH", False)],
)  # fmt: skip
def test_what_one_deck_can_hold(seen, card, holds):
    assert Shoe.without(seen).holds(card, decks=1) is holds
