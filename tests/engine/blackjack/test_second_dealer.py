"""The engine pays what a separate program does."""

from collections import Counter
from random import Random

import pytest

from engine.blackjack.rules import PRESETS
from tests.engine.blackjack.felt import net
from tests.engine.blackjack.second_dealer import GAMES, Round


@pytest.mark.parametrize("preset", PRESETS)
def test_both_settle_fifteen_hundred_rounds_alike(preset):
    rng, seen = Random(preset), Counter()
    for _ in range(1500):
        round = Round(GAMES[preset], rng).played()
        words = " ".join(round.words)
        assert net(words, preset) == round.net, words
        seen.update(word.rpartition(".")[2] for word in round.words)
    assert min(seen[word] for word in ("double", "split", "insure")) > 50
