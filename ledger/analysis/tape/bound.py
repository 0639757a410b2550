"""What a sample proves: the Stringer bound of monetary-unit sampling, with binomial limits.

A check stands for one sampling interval of exposure, and its taint is the share of its own exposure that was misstated.
Shifts may have been sampled more or less thinly, so the widest interval is taken for all of them, and the taints of
the other shifts' checks, and of boosted ones, are scaled down to match.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from math import ceil

from msgspec import Struct

from engine.streams.sample import Sample
from engine.table.state import shift_of
from ledger.analysis.chance import binomial_tail

CONFIDENCE = 0.95


class Bound(Struct, frozen=True):
    exposure: int
    """Of all the shifts that were sampled."""
    misstated: int
    """At most, in either direction."""


def stringer(taints: Iterable[float], size: int) -> float:
    """The share of the population that may be misstated. Checks with no difference need not be among the taints."""
    steps = pairwise([1, *sorted((taint for taint in taints if taint), reverse=True), 0])
    return sum((more - less) * _upper_limit(errors, size) for errors, (more, less) in enumerate(steps) if more != less)


def _upper_limit(errors: int, size: int) -> float:
    """The highest rate of errors at which as few as these would still be found one time in twenty."""
    low, high = errors / size, 1.0
    while high - low > 1e-9:
        middle = (low + high) / 2
        low, high = (middle, high) if binomial_tail(errors + 1, size, middle) < CONFIDENCE else (low, middle)
    return high


class Proof:
    """It is shown one day's sample at a time."""

    def __init__(self) -> None:
        self._size = self._exposure = self._unseen = self._found = 0
        self._widest = 0.0
        self._projected: list[float] = []

    def add(self, sample: Sample) -> None:
        exposure, density = dict[str, int](), defaultdict[str, float](float)
        for drawing in sample.drawings:
            exposure |= drawing.exposure
            for shift in drawing.exposure:
                density[shift] += drawing.size / drawing.weight
        self._size += len(sample.checks)
        self._exposure += sum(exposure.values())
        self._unseen += sum(exposure.values())
        self._widest = max([self._widest, *(1 / density[shift] for shift in exposure if exposure[shift])])
        for check in sample.checks.values():
            window = check.window
            # What cannot be seen counts as wholly misstated. So does what waits, or a bad check could be left waiting.
            misstated = window.exposure if check.difference is None else abs(check.difference)
            self._unseen -= window.exposure
            self._found += misstated
            if misstated:
                interval = 1 / density[shift_of(window.opening)] / window.boost
                self._projected.append(interval * misstated / window.exposure)

    def bound(self) -> Bound:
        """What the checks found is added in full, since a large window is drawn only once."""
        taints = [each / self._widest for each in self._projected]
        projected = self._size * self._widest * stringer(taints, self._size)
        return Bound(self._exposure, self._found + min(ceil(projected), max(self._unseen, 0)))
