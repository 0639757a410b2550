"""The Stringer bound, against its definition and the published limits."""

from math import comb

import pytest

from ledger.analysis.tape.bound import stringer


@pytest.mark.parametrize(("size", "percent"), [(300, 1.0), (60, 4.9)])
def test_with_no_errors(size, percent):
    assert stringer([], size) == pytest.approx(1 - 0.05 ** (1 / size))
    assert round(100 * stringer([0, 0], size), 1) == percent


def test_whole_errors_give_the_rate_at_which_so_few_are_found_one_time_in_twenty():
    rate = stringer([1, 1, 1], 80)
    assert sum(comb(80, k) * rate**k * (1 - rate) ** (80 - k) for k in range(4)) == pytest.approx(0.05)
    assert stringer([1, 1], 2) == 1


def test_the_largest_taint_takes_the_largest_step():
    # The binomial limits for 0, 1 and 2 errors in 100 are 2.951%, 4.656% and 6.162%.
    assert 100 * stringer([0.2, 0.5], 100) == pytest.approx(2.951 + 0.5 * 1.705 + 0.2 * 1.506, abs=0.001)
