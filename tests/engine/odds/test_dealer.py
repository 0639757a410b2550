"""The figures were computed with Eric Farmer's analyser."""

import pytest

from engine.odds.dealer import BUST, dealer_of
from engine.odds.hands import ACE, VALUES, fresh_shoe, hand_of


@pytest.mark.parametrize(
    ("decks", "hits_soft_17", "up", "finishes"),
    [
        (1, False, 5, (0.11969, 0.12348, 0.11691, 0.10469, 0.10632, 0, 0.42891)),
        (1, False, 10, (0.11442, 0.11288, 0.11466, 0.32888, 0.03647, 0.07843, 0.21426)),
        (1, True, ACE, (0.05612, 0.14095, 0.14148, 0.14375, 0.06358, 0.31373, 0.14039)),
        (6, False, 2, (0.13966, 0.13439, 0.13002, 0.12402, 0.11841, 0, 0.35350)),
        (6, False, ACE, (0.13002, 0.13082, 0.13059, 0.13091, 0.05350, 0.30868, 0.11547)),
        (8, True, 6, (0.11501, 0.11464, 0.11499, 0.11020, 0.10585, 0, 0.43931)),
    ],
)
def test_the_dealer_finishes_as_published(decks, hits_soft_17, up, finishes):
    dealer = dealer_of(fresh_shoe(decks), hits_soft_17)
    assert list(dealer.finishes(up)) == pytest.approx(finishes, abs=5e-6)


@pytest.mark.parametrize(
    ("decks", "hits_soft_17", "finishes"),
    [
        (1, False, (0.14583, 0.13806, 0.13482, 0.17581, 0.07363, 0.04827, 0.28359)),
        (1, True, (0.13444, 0.13969, 0.13676, 0.17778, 0.07557, 0.04827, 0.28749)),
        (6, False, (0.14525, 0.13926, 0.13368, 0.17953, 0.07287, 0.04749, 0.28192)),
        (8, True, (0.13341, 0.14128, 0.13563, 0.18171, 0.07484, 0.04745, 0.28567)),
    ],
)
def test_all_up_cards_together_finish_as_published(decks, hits_soft_17, finishes):
    shoe = fresh_shoe(decks)
    dealer = dealer_of(shoe, hits_soft_17)
    overall = [sum(dealer.finishes(up)[each] * shoe[up] for up in VALUES) / sum(shoe) for each in range(7)]
    assert overall == pytest.approx(finishes, abs=5e-6)


def test_the_dealer_cannot_draw_the_cards_that_the_box_holds():
    dealer = dealer_of(fresh_shoe(1), False)
    *_, natural, _ = dealer.finishes(10, hand_of(ACE, ACE, ACE, 7).key)
    assert natural == pytest.approx(1 / 47)


def test_small_cards_in_the_box_make_the_dealer_bust_more():
    dealer = dealer_of(fresh_shoe(1), False)
    assert dealer.finishes(6, hand_of(5, 5, 4).key)[BUST] > dealer.finishes(6)[BUST]
