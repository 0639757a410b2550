"""Given the words so far, when these words, then these events. The smallest chip is 0.50."""

from decimal import Decimal

import pytest
from msgspec.structs import replace

from engine.blackjack.play import Call
from engine.blackjack.round import Round
from engine.blackjack.rules import PRESETS
from engine.blackjack.settlement import Game
from engine.blackjack.virtual import as_recorded
from engine.blackjack.words import read_words
from engine.money import Currency
from engine.refusal import Refusal

EURO = Currency("EUR", 2)


def game(preset="house", *, chip=50, virtual=False, **rules):
    return Game(replace(PRESETS[preset], **rules), EURO, chip, virtual)


def called(words, terms, round=None, draw=None, waiver=None):
    call = Call(round or Round(), terms, (), lambda bet: None, waiver=waiver)
    call.play(read_words(words, EURO), draw or as_recorded(()))
    return call


def then(given, when, preset="house", **rules):
    terms = game(preset, **rules)
    return called(when, terms, called(given, terms).round).events


def net(words, preset="house", waiver=None, **rules):
    call = called(words, game(preset, **rules), waiver=waiver)
    assert call.settled, f"the round still awaits {call.turn}"
    return {seat: Decimal(amount) / 100 for seat, amount in call.round.net.items()}


def refusal(words, preset="house", waiver=None, **rules):
    with pytest.raises(Refusal) as refused:
        called(words, game(preset, **rules), waiver=waiver)
    return refused.value
