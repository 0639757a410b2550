from random import Random

import pytest
from msgspec.structs import replace

from engine.blackjack import round_events as e
from engine.cards import DECK, POINTS
from ledger.analysis.chance import binomial_tail
from ledger.analysis.counting import Counting
from ledger.analysis.decks import Decks
from ledger.analysis.incidents import Incidents
from ledger.analysis.leads import Trial, sift
from ledger.analysis.played import Counted, Mishap
from ledger.analysis.shoes import runs
from ledger.analysis.winning import Winning
from ledger.simulation.crew import EURO
from ops.studies.watch import HOUSE, session
from tests.analysis.rounds import LOSES, WINS, opening, played, sifted, subjects

WIN, LOSS = played(f"1=10 {WINS}"), played(f"1=10 {LOSES}")


def without_shuffles(table):
    return opening(
        [
            replace(round, events=[event for event in round.events if type(event) is not e.ShoeShuffled])
            for round in table.rounds
        ]
    )


def shoes(cards, times):
    """Each shoe is dealt to three quarters, as cards with no play."""
    luck, dealt = Random(1), len(cards) * 3 // 4
    return [
        replace(WIN, events=[e.ShoeShuffled(), *(e.CardDealt(card, 0) for card in luck.sample(cards, dealt))])
        for _ in range(times)
    ]


@pytest.fixture(scope="module")
def mixed_table():
    return session("mixed", ["counter", "flat", "random", "progression"], 400)


def test_a_binomial_tail_is_exact():
    assert binomial_tail(8, 10, 0.5) == pytest.approx((45 + 10 + 1) / 1024)
    assert binomial_tail(0, 0, 0.5) == 1
    assert binomial_tail(1, 5_000, 0.5) == pytest.approx(1)


def test_one_in_ten_thousand_is_a_lead_among_a_hundred_tests_but_not_among_a_thousand():
    def leads(others):
        return sift([Trial("P1", 99, "rounds", 1e-4), *[Trial("", 99, "rounds", 0.5)] * others]).leads

    assert [(lead.tests, lead.chance) for lead in leads(99)] == [(100, pytest.approx(0.01))]
    assert not leads(999)


def test_one_in_a_hundred_is_no_lead_even_when_nobody_else_was_tested():
    assert not sift([Trial("P1", 99, "rounds", 0.01)]).leads


def test_the_count_is_taken_before_the_deal_and_starts_again_at_a_shuffle():
    small = "1=10  2 6 3  hit 4 hit 9 stand  5 6"  # Six small cards and a nine.
    table = opening([played(small), played(f"burn=K burn {small}"), played(f"shuffle {small}")])
    counts = [[(deal.running_count, deal.unseen) for deal in run.deals] for run in runs(table)]
    assert counts == [[(0, 312), (5, 304)], [(0, 312)]]


def test_only_the_counter_at_a_table_is_a_lead(mixed_table):
    found = sifted(Counting(EURO), mixed_table)
    assert (subjects(found), found.tests) == (["counter 1"], 4)


def test_nobody_counts_cards_at_a_continuous_shuffler(mixed_table):
    table = replace(mixed_table, game=replace(mixed_table.game, continuous=True))
    assert sifted(Counting(EURO), table).tests == 0
    assert not sifted(Decks(), table).leads


def test_a_round_by_result_leaves_the_shoe_unknown_until_the_next_shuffle():
    rounds = [
        played(f"1=10 {WINS}"),
        played("1=10 2 3 win", by_result=True),
        played(f"1=10 {WINS}"),
        played(f"shuffle 1=10 {WINS}"),
    ]
    found = [(len(run.cards), run.is_one_shoe) for run in runs(opening(rounds)) if run.cards]
    assert found == [(4, True), (4, False), (4, True)]


def test_a_long_progression_is_not_taken_for_counting():
    counting = Counting(EURO)
    assert not sifted(counting, session("long", ["progression"], 6_000)).leads
    # Three standard errors of nothing: the result of the round before explains all that there is.
    assert abs(counting.bettors["progression 1"].correlation()) < 3 / 6_000**0.5


def test_a_table_that_never_keys_a_shuffle_has_no_count_and_no_false_lead(mixed_table):
    table = without_shuffles(mixed_table)
    count, cards = sifted(Counting(EURO), table), sifted(Decks(), table)
    assert (count.tests, len(count.too_few)) == (0, 4)
    assert cards.tests
    assert not cards.leads


def test_twenty_rounds_are_too_few_to_say_anything(mixed_table):
    for lookout in (Counting(EURO), Winning(EURO), Incidents(EURO), Decks()):
        found = sifted(lookout, opening(mixed_table.rounds[:20]))
        assert (found.tests, bool(found.too_few)) == (0, True)


def test_winning_three_rounds_in_four_with_one_dealer_is_a_lead():
    # 50 bets up after 100 rounds, where one deviation is 10.9 bets.
    with_eve = [replace(round, dealer="eve") for round in [WIN, LOSS] * 50]
    found = sifted(Winning(EURO), opening([WIN] * 75 + [LOSS] * 25 + with_eve))
    assert subjects(found) == ["P1 with dan"]
    assert "4.6 standard deviations" in found.leads[0].trial.evidence
    assert "With other dealers: 0.00 in 100 rounds." in found.leads[0].trial.evidence


@pytest.mark.parametrize("wins", [60, 10])
def test_a_good_night_or_a_terrible_one_is_no_lead(wins):
    assert not sifted(Winning(EURO), opening([WIN] * wins + [LOSS] * (100 - wins))).leads


def test_one_huge_bet_among_small_ones_is_too_few_hands():
    found = sifted(Winning(EURO), opening([WIN, LOSS] * 50 + [played("1=500  6 6 5  double T  T T")]))
    assert (found.tests, len(found.too_few)) == (0, 1)


def test_a_side_bets_jackpot_is_no_lead():
    game = replace(HOUSE, rules=replace(HOUSE.rules, pairs_pays=(25, 12, 6)))
    jackpot = played("1=10 1.pairs=10  TS 9 TS stand 9", game=game)
    assert not sifted(Winning(EURO), opening([WIN, LOSS] * 20 + [jackpot] * 3, game)).leads


def floor_with(kind, mishaps):
    """Four dealers with 100 rounds each. `mishaps` is each one's signers."""
    rounds = []
    for dealer in ("dan", "eve", "fay", "gus"):
        signed = [[Mishap(kind, signers, 1_000)] for signers in mishaps.get(dealer, [])]
        rounds += [replace(WIN, dealer=dealer, mishaps=each) for each in signed + [[]] * (100 - len(signed))]
    return opening(rounds)


@pytest.mark.parametrize("kind", ["void", "mispay"])
def test_a_dealer_and_a_pair_with_all_of_the_floors_corrections_are_leads(kind):
    found = sifted(Incidents(EURO), floor_with(kind, {"dan": [("bob", "dan")] * 8}))
    assert subjects(found) == ["dan", "bob and dan"]
    assert found.leads[0].trial.chance == pytest.approx(0.25**8)


def test_corrections_that_everyone_has_are_no_lead():
    mishaps = {dealer: [("bob", dealer)] * 8 for dealer in ("dan", "eve", "fay", "gus")}
    assert not sifted(Incidents(EURO), floor_with("void", mishaps)).leads


def test_the_manager_who_signs_for_the_whole_floor_is_no_lead():
    mishaps = {dealer: [("bob", "mia")] * 8 for dealer in ("dan", "eve", "fay", "gus")}
    assert not sifted(Incidents(EURO), floor_with("void", mishaps)).leads


@pytest.mark.parametrize(("variance", "leads"), [(-500, ["dan", "bob and dan"]), (500, [])])
def test_shortages_that_follow_one_dealer_are_a_lead_and_overages_are_not(variance, leads):
    counts = [
        Counted("tray", [dealer], ("bob", dealer), variance * (dealer == "dan"))
        for dealer in ("dan", "eve", "fay", "gus") * 6
    ]
    assert subjects(sifted(Incidents(EURO), opening([], counts=counts))) == leads


def test_missing_tens_are_a_lead_even_where_no_shuffle_is_keyed():
    no_kings = opening(shoes([card for card in DECK if card[0] != "K"] * 6, 15))
    for table in (no_kings, without_shuffles(no_kings)):
        [lead] = sifted(Decks(), table).leads
        assert "were ten-values (25." in lead.trial.evidence


def test_a_dealer_who_keys_every_ten_value_as_a_bare_ten_is_no_lead():
    bare = ["T" if POINTS[card] == 10 else card[0] for card in DECK]
    assert not sifted(Decks(), opening(shoes(bare * 6, 40))).leads


def test_a_seventh_ace_of_spades_is_a_lead_in_shoe_after_shoe_but_not_once():
    whole, seven = shoes(DECK * 6, 20), replace(WIN, events=[e.ShoeShuffled(), *[e.CardDealt("AS", 0)] * 7])
    assert not sifted(Decks(), opening([*whole, seven])).leads
    [lead] = sifted(Decks(), opening(whole + [seven] * 3)).leads
    assert lead.trial.evidence == "3 of 23 shoes showed more A♠ than their decks hold."


def test_a_virtual_shoe_has_no_decks_to_check():
    assert sifted(Decks(), opening(shoes(DECK * 6, 5), replace(HOUSE, virtual=True))).tests == 0
