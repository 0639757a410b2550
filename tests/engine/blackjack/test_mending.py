"""One fact is changed in seeded rounds, and nothing else moves."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from engine.blackjack import mending
from engine.blackjack import round_events as e
from engine.blackjack.play import Call
from engine.blackjack.round import Round
from engine.blackjack.rules import PRESETS
from engine.refusal import Refusal
from ledger.simulation.dealing import LiveShoe
from ledger.simulation.punters import Punter
from tests.engine.blackjack.felt import game


def rounds(terms, luck):
    shoe, punters = LiveShoe(terms, luck), {seat: Punter(1000, "flat", poor=True, patron=None) for seat in (1, 3, 4)}
    return (shoe.play(punters, 50_000)[1] for _ in range(150))


def afresh(terms):
    return Call(Round(), terms, (), lambda bet: None)


def dealt(call):
    return [(event.seat, event.hand, event.card) for event in call.events if isinstance(event, e.CardDealt)]


@pytest.mark.parametrize("preset", PRESETS)
def test_three_times_the_stake_pays_that_seat_three_times_as_much(preset):
    terms = game(preset)
    for played in rounds(terms, Random(preset)):
        mending.with_a_stake(call := afresh(terms), played.events, 3, 3000)
        assert call.settled
        assert call.round.net == played.round.net | {3: 3 * played.round.net[3]}


@pytest.mark.parametrize("preset", PRESETS)
def test_another_card_is_refused_or_leaves_every_other_card_where_it_was(preset):
    terms, luck, mended = game(preset), Random(preset), Counter()
    for played in rounds(terms, luck):
        cards = dealt(played)
        index, real = luck.randrange(len(cards)), luck.choice("A2345689T") + "S"
        seat, hand, keyed = cards[index]
        nth = [card for *_, card in cards[: index + 1]].count(keyed)
        with suppress(Refusal):
            mending.with_a_card(call := afresh(terms), played.events, keyed, real, None, nth)
            assert dealt(call) == [*cards[:index], (seat, hand, real), *cards[index + 1 :]]
            mended[call.settled] += 1
    assert mended[True] > 50
