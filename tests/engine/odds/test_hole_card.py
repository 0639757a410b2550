"""The best move with the hole card known, against what any player could work out."""

import pytest

from engine.blackjack.rules import PRESETS
from engine.odds.hole_card import suited_by

HIDDEN, PEEK = PRESETS["house-hole-card"], PRESETS["vegas"]


@pytest.mark.parametrize(
    ("move", "points", "up", "rules", "holes", "percent"),
    [
        # A hard 16 stands against a stiff dealer, and must draw against one who has a hand already.
        ("stand", (10, 3, 3), 10, PEEK, {2, 3, 4, 5, 6}, 42),
        ("hit", (10, 3, 3), 10, PEEK, {7, 8, 9, 10}, 59),
        # 19 loses to 20 for certain, and against a blackjack nothing helps or hurts.
        ("hit", (10, 5, 4), 10, PEEK, {10}, 34),
        ("hit", (10, 5, 4), 10, HIDDEN, {1, 10}, 39),
        ("stand", (2, 3), 10, PEEK, set(), 0),
        # Surrender would be better against 19 or 20, and is not asked of anyone.
        ("hit", (10, 6), 10, PEEK, {7, 8, 9, 10}, 59),
    ],
)
def test_the_hole_cards_that_suit_a_move(move, points, up, rules, holes, percent):
    assert suited_by(move, points, up, rules) == (holes, percent)
