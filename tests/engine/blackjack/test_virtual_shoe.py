"""The shoe's odds are checked exactly: every answer that randomness could give is tried, with its chance."""

from collections import Counter
from fractions import Fraction
from itertools import permutations
from random import Random

import pytest

from engine.blackjack import round_events as e
from engine.blackjack.round import Round, fold
from engine.blackjack.shoe import Shoe
from engine.blackjack.turn import legal_moves
from engine.blackjack.virtual import at_random
from engine.cards import DECK, make_blackjack
from engine.refusal import Refusal
from tests.engine.blackjack.felt import called, game

LEFT = ("AS", "AH", "KS", "2C", "3D", "9H")


class Undecided(Exception):
    pass


def exact_odds(play):
    odds, waiting = Counter(), [((), Fraction(1))]
    while waiting:
        answers, chance = waiting.pop()
        given = iter(answers)

        def below(n, given=given):
            if (answer := next(given, None)) is None:
                raise Undecided(n)
            return answer

        try:
            odds[play(at_random(below))] += chance
        except Undecided as undecided:
            (n,) = undecided.args
            waiting += [((*answers, answer), chance / n) for answer in range(n)]
    return odds


@pytest.mark.parametrize("up", ["TD", "AD"])
def test_the_odds_are_those_of_a_shuffled_shoe_after_a_clear_peek_too(up):
    terms = game("vegas", decks=1, virtual=True)
    dealt = called(f"1=10 2H {up} 2D" + " go" * (up == "AD"), game("vegas", decks=1)).round
    dealt.shoe = Shoe.without({card: 1 for card in DECK if card not in LEFT})

    def play(draw):
        """The peek, two hits, then the hole card."""
        round, seen = dealt.copy(), []
        for word in (None, "hit", "hit", "stand"):
            call = called(
                "staked=10" if word is None else word, terms, round, draw if word != "stand" else first_only(draw)
            )
            round = call.round
            seen += [event.card for event in call.events if isinstance(event, e.CardDealt)]
            if call.settled or not legal_moves(round, terms.rules):
                break
        return tuple(seen[:3])

    def first_only(draw):
        """The dealer's later draws are not what is measured, and would multiply the cases."""
        cards = iter([draw])
        return lambda *felt: next(cards, lambda *felt: "TS")(*felt)

    orders = list(permutations(LEFT, 3))
    shuffled = Counter()
    for hole, first, second in orders:
        shuffled[(hole,) if make_blackjack(up, hole) else (first, second, hole)] += Fraction(1, len(orders))
    assert exact_odds(play) == shuffled


def rounds(terms, count, seed=1):
    luck, shoe = Random(seed), Shoe()
    draw = at_random(luck.randrange)
    for _ in range(count):
        call = called(" ".join(f"{seat}=10" for seat in range(1, 8)) + " go", terms, Round(shoe), draw)
        events = call.events
        while not call.settled:
            call = called(luck.choice(legal_moves(call.round, terms.rules) or ["go"]), terms, call.round, draw)
            events += call.events
        yield shoe, events
        shoe = call.round.shoe


def test_the_round_is_finished_at_the_cut_card_and_then_the_shoe_is_shuffled():
    played = list(rounds(game(decks=2, penetration=0.5, virtual=True), 40))
    assert [e.ShoeShuffled() in events for _, events in played] == [shoe.dealt >= 52 for shoe, _ in played]
    assert any(shoe.dealt >= 52 for shoe, _ in played)


def test_a_shoe_that_runs_out_takes_back_its_discards_and_never_shows_a_card_twice():
    played = list(rounds(game("vegas", decks=1, penetration=1, virtual=True), 150))
    assert sum(e.DiscardsShuffled() in events for _, events in played) > 20
    for _, events in played:
        cards = fold(events).cards
        assert len(set(cards)) == len(cards)
        assert not any(event.impossible for event in events if isinstance(event, e.CardDealt))


@pytest.mark.parametrize("words", ["1=10 KS", "burn", "1=10 clear", "1=10 go stand", "1=10 go go", "1=10 go dealer=10"])
def test_what_would_choose_a_card_is_refused_before_anything_is_drawn(words):
    def draw(*felt):
        pytest.fail("a card was drawn")

    with pytest.raises(Refusal) as refused:
        called(words, game(virtual=True), draw=draw)
    assert refused.value.code == "virtual-shoe"


def test_a_hole_card_has_no_face_until_it_is_turned():
    shown = iter(["9S", "KD", "7H", None])
    call = called("1=10 go", game("vegas", virtual=True), draw=lambda *felt: next(shown))
    assert call.events[-1] == e.PeekCleared()
    assert (call.round.dealer, call.round.shoe.dealt) == (("KD",), 3)
