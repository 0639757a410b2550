"""The corners of the rules, where two options meet or an amount is at its least."""

import pytest

from engine.blackjack import round_events as e
from engine.blackjack.play import Call
from engine.blackjack.round import Box, Hand, Round
from engine.blackjack.shoe import Shoe
from engine.blackjack.virtual import as_recorded
from engine.blackjack.words import read_words
from engine.cards import DECK
from engine.refusal import Refusal
from tests.engine.blackjack.felt import EURO, called, game, net, refusal, then

THREE = {"three_card_pays": (100, 40, 30, 10, 5)}


def test_a_peek_under_a_ten_comes_before_a_natural_is_paid_whatever_naturals_wait_for():
    assert net("1=10  A T K  A", hole_card="peek", natural_waits="ace") == {1: 0}


def test_a_natural_against_the_dealers_blackjack_is_settled_as_a_push():
    assert then("1=10  A A K  go", "K") == [e.CardDealt("K", 21), e.HandSettled(1, 0, "push")]


def test_a_double_wins_its_whole_stake_when_the_dealer_busts():
    assert net("1=10  6 6 5  double 2  T T") == {1: 20}


def test_a_double_loses_its_whole_stake_to_a_higher_total():
    assert net("1=10  6 9 5  double 2  T") == {1: -20}


def test_twenty_one_on_the_first_split_hand_is_no_natural_against_a_ten_or_a_blackjack():
    assert net("1=10  A T A  split K  9 stand  T") == {1: 10}
    assert net("1=10  A T A  split K  9 stand  A") == {1: -20}


def test_a_split_ace_that_waits_to_be_split_again_may_not_double():
    assert refusal("1=10  A 6 A  split A  double", "vegas", resplit_aces=True).code == "cannot-double"


def test_a_pair_of_one_rank_splits_where_only_ranks_do():
    assert net("1=10  K 9 K  split 9 stand  T stand  T", split_on="rank") == {1: 10}


def test_each_half_of_a_split_starts_from_its_own_card():
    assert then("1=10  8 6 8", "split") == [e.HandSplit(1, 0, (8, 8))]


def test_the_dealer_takes_no_card_for_stakes_that_a_blackjack_could_not_return():
    assert net("1=10  T T 6  hit T", late_blackjack_takes="original") == {1: -10}
    assert net("1=10  8 9 8  split T hit T  T hit T", late_blackjack_takes="original") == {1: -20}


def test_an_added_stake_of_one_minor_unit_is_returned_by_a_late_blackjack():
    terms = game("vegas", chip=1, hole_card="none", late_blackjack_takes="original")
    assert called("1=10  T T 6  double=0.01 T  A", terms).round.net == {1: -1000}


def test_insurance_of_one_minor_unit_is_taken_and_paid_though_the_hand_went_bust():
    assert called("1=10  T A 6  1.insure=0.01  hit T  K", game(chip=1)).round.net == {1: -998}


def test_a_shuffle_leaves_the_insurance_open():
    assert net("1=10  T A 9  shuffle 1.insure  stand  K") == {1: 0}


def test_go_closes_the_insurance():
    assert then("1=10  T A 9", "go") == [e.InsuranceClosed()]


def test_even_money_for_one_box_leaves_the_insurance_open_to_the_next():
    assert then("1=10 2=10  A T A K 9", "1.even 2.insure") == [
        e.EvenMoneyTaken(1),
        e.HandSettled(1, 1000, "even-money"),
        e.InsuranceTaken(2, 500),
    ]


def test_a_box_keeps_every_payout_beside_its_hands():
    box = called("1=10 1.three=5  TS AH 9D  1.insure  stand  K", game(**THREE)).round.boxes[1]
    assert [payout.net for payout in box.payouts] == [-500, 1000]


def test_the_up_card_needs_its_suit_if_any_box_has_the_three_card_bet():
    assert refusal("1=10 2=10 2.three=5  T 9S 8", **THREE).code == "suit-needed"


@pytest.mark.parametrize("words", ["1=0", "1=10 1.three=0", "1=10  6 6 5  double=0"])
def test_nothing_is_no_stake(words):
    assert refusal(words, "european", **THREE).code == "not-in-chips"


def test_nothing_is_no_stake_where_the_smallest_chip_is_one_minor_unit():
    with pytest.raises(Refusal, match="cannot be staked"):
        called("1=0", game(chip=1))


def test_no_card_is_dealt_before_a_bet():
    assert refusal("KS").code == "out-of-order"


@pytest.mark.parametrize("word", ["burn", "shuffle", "2=10"])
def test_a_word_after_the_settlement_is_refused(word):
    assert refusal(f"1=10  T 9 T  stand  9  {word}").code == "round-over"


def test_same_needs_a_last_round():
    assert refusal("same").code == "no-last-bets"


def test_same_is_the_first_bet_or_none():
    call = Call(Round(), game(), [e.BetPlaced(1, 1000)], lambda bet: None)
    with pytest.raises(Refusal, match="first word"):
        call.play(read_words("2=10 same", EURO), as_recorded(()))


def test_a_virtual_shoe_is_shuffled_between_rounds_only():
    terms, cards = game(virtual=True), iter(["9S", "8D", "7H"])
    dealt = called("shuffle 1=10 go", terms, draw=lambda *felt: next(cards))
    assert dealt.events[0] == e.ShoeShuffled()
    with pytest.raises(Refusal, match="between rounds"):
        called("shuffle", terms, dealt.round)


def test_a_double_may_name_the_full_bet_where_less_is_not_allowed():
    assert net("1=10  6 6 5  double=10 9  T 2") == {1: 20}


def test_a_move_closes_a_virtual_tables_insurance_unless_a_peek_comes_first():
    cards = iter(["9S", "AD", "7H", "8C"])
    offered = called("1=10 go", game(virtual=True), draw=lambda *felt: next(cards)).round
    assert called("stand", game(virtual=True), offered, lambda *felt: next(cards)).round.net == {1: -1000}
    with pytest.raises(Refusal, match="yet to peek"):
        called("stand", game(virtual=True, hole_card="peek"), offered)


@pytest.mark.parametrize(("dealt", "shuffled"), [(25, False), (26, True)])
def test_the_cut_card_comes_out_at_exactly_its_share_of_the_shoe(dealt, shuffled):
    terms, cards = game(virtual=True, decks=1, penetration=0.5), iter(["9S", "8D", "7H"])
    call = called("1=10 go", terms, Round(Shoe(unseen=dealt)), lambda *felt: next(cards))
    assert (e.ShoeShuffled() in call.events) == shuffled


@pytest.mark.parametrize(
    ("hole_card", "move", "shuffled"),
    [("none", "hit", False), ("hidden", "hit", True), ("hidden", "stand", False)],
)
def test_the_last_card_of_a_shoe_is_kept_for_the_hole_and_only_for_that(hole_card, move, shuffled):
    round = called("1=10  2S TD 3H", game(hole_card=hole_card)).round
    round.shoe.unseen = 48  # with three on the felt, one is left
    call = called(move, game(virtual=True, decks=1, hole_card=hole_card), round, lambda *felt: "9C")
    assert (e.DiscardsShuffled() in call.events) == shuffled


def test_no_card_is_drawn_when_the_whole_shoe_is_on_the_felt():
    round = called("1=10  2S TD 3H", game()).round
    rest = tuple(card for card in DECK if card not in round.cards)
    round.boxes[2] = Box(1000, [Hand(1000, rest, done=True)])
    round.shoe.take(rest)
    round.dealt = 52
    with pytest.raises(Refusal, match="Every card"):
        called("hit", game(virtual=True, decks=1), round)
