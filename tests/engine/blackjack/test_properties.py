from copy import deepcopy
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from engine.blackjack import round_events as e
from engine.blackjack.round import Round, fold
from engine.blackjack.rules import Rules
from engine.blackjack.settlement import Game
from engine.blackjack.turn import MOVES, legal_moves
from engine.blackjack.words import spell
from engine.cards import DECK, make_blackjack
from engine.refusal import Refusal
from tests.engine.blackjack.felt import EURO, called

games = st.builds(
    Game,
    st.builds(
        Rules,
        hole_card=st.sampled_from(["none", "hidden", "peek"]),
        natural_waits=st.sampled_from(["ace", "ace-or-ten"]),
        blackjack_pays=st.sampled_from(["3:2", "6:5"]),
        dealer_hits_soft_17=st.booleans(),
        double_on=st.sampled_from(["9-11", "any"]),
        double_after_split=st.booleans(),
        max_hands=st.integers(1, 4),
        resplit_aces=st.booleans(),
        hit_split_aces=st.booleans(),
        surrender=st.sampled_from(["none", "late", "except-ace"]),
        late_blackjack_takes=st.sampled_from(["all", "original"]),
        rounding=st.sampled_from(["up", "down"]),
        pairs_pays=st.just((25, 12, 6)),
        three_card_pays=st.just((100, 40, 30, 10, 5)),
    ),
    st.just(EURO),
    st.just(50),
)
seeds = st.integers(0, 2**32)
LIVELY = [card for card in DECK if card[0] in "AA88T5"] * 2 + list(DECK)


def word_by_word(game, seed):
    """A whole round of random legal words, each in a call of its own."""
    luck = Random(seed)
    words = [
        word
        for seat in luck.sample(range(1, 8), luck.randint(1, 7))
        for word in [
            f"{seat}={luck.randint(2, 99) / 2}",
            *luck.sample([f"{seat}.pairs=5", f"{seat}.three=5"], luck.randint(0, 2)),
        ]
    ]
    call = called(" ".join(words), game)
    events = call.events
    while not call.settled:
        word = next_word(call, luck)
        call = called(word, game, call.round)
        words.append(word)
        events += call.events
    return words, events, call.round


def next_word(call, luck):
    round, turn, card = call.round, call.turn, luck.choice(LIVELY)
    if turn.awaits == "insurance":
        undecided = [(seat, box) for seat, box in round.boxes.items() if not box.insurance and not box.hands[0].settled]
        offers = [
            f"{seat}.{'even' if box.natural and call.rules.offers_even_money else 'insure'}" for seat, box in undecided
        ]
        return luck.choice([*offers, "go"])
    if turn.awaits == "decision":
        return luck.choice(legal_moves(round, call.rules))
    if turn.awaits == "peek":
        return card if make_blackjack(round.dealer[0], card) else "clear"
    return "5C" if round.cleared and make_blackjack(round.dealer[0], card) else card


@settings(max_examples=200)
@given(games, seeds)
def test_word_by_word_equals_all_at_once_equals_a_replay(game, seed):
    words, events, round = word_by_word(game, seed)
    at_once = called(" ".join(words), game)
    assert at_once.events == events
    assert at_once.round == round == fold(events)
    assert called(" ".join(spell(events, EURO)), game).round == round


@settings(max_examples=200)
@given(games, seeds)
def test_every_stake_is_settled_once_in_whole_chips_and_no_box_loses_more_than_it_staked(game, seed):
    _, events, round = word_by_word(game, seed)
    for seat, box in round.boxes.items():
        payouts = [event for event in events if isinstance(event, e.Payout) and event.seat == seat]
        settlements = [payout for payout in payouts if not isinstance(payout, e.StakesReturned)]
        assert len(settlements) == len(box.hands) + len(box.sides) + bool(box.insurance)
        assert all(hand.settled for hand in box.hands)
        assert all(payout.net % 50 == 0 for payout in payouts)
        assert sum(payout.net for payout in payouts) == box.net >= -box.staked


@settings(max_examples=60)
@given(games, seeds)
def test_a_move_is_accepted_just_when_it_is_listed_and_deciding_changes_nothing(game, seed):
    round = Round()
    for word in word_by_word(game, seed)[0]:
        before, listed = deepcopy(round), legal_moves(round, game.rules)
        for move in MOVES if listed else ():
            try:
                accepted = bool(called(move, game, round).events)
            except Refusal:
                accepted = False
            assert accepted is (move in listed)
        after = called(word, game, round).round
        assert round == before
        round = after


vocabulary = st.sampled_from(
    [
        *"A T 8 8 5 AS KH 8D h s d p r go clear burn burn=7D shuffle same double=5 dealer=17 staked=10".split(),  # noqa: SIM905
        *(
            f"{seat}{word}"
            for seat in "12"
            for word in ("=10", "=0", ".pairs=5", ".three=5", ".insure", ".insure=1", ".even", ".hit")
        ),
    ]
)


@settings(max_examples=300)
@given(games, st.lists(vocabulary | st.text(max_size=12), max_size=60))
def test_no_words_can_crash_the_engine(game, words):
    round, events = Round(), []
    for word in ["1=10", *words]:
        try:
            call = called(word, game, round)
        except Refusal:
            continue
        round, events = call.round, events + call.events
    assert round == fold(events)
