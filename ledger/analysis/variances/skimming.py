"""Whether shortages follow one person from table to table, though each could pass for a keying error.

The hypotheses are that nobody takes anything, that the whole floor runs short alike, and for each person, that they
take a few chips in some share of their stints. They compete for one probability, so those who merely share tables with
the cause are explained away, and the more people there are, the more evidence it takes. Once one hypothesis is sure,
it becomes part of the background, and the search is made again.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import product

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from engine.table.state import Table
from ledger.analysis.variances import rates
from ledger.analysis.variances.case import legs_of
from ledger.analysis.variances.keying_errors import COARSE, Floats, Grid, Leg, Rate, Spectrum, any_amount

FLAG_AT = 0.9
_SOMEONE = 0.05
_THE_FLOOR, _FLOOR_RUNS_SHORT = "", 0.3
_HOW_OFTEN = (0.05, 0.15, 0.4, 0.8)
_HOW_MANY = np.array([0.13, 0.13, 0.13, 0.13, 0.02, 0.02, 0.02, 0.02])
"""The chance of 1 chip, of 2, and so on. The rest is for any other amount."""
_MOST_ROUNDS_OF_SEARCH = 6


class Watched(Struct, frozen=True):
    leg: Leg
    stints: Mapping[str, int]
    """How many chances each person had at the tray."""


def dealers_at(table: Table) -> set[str]:
    return {dealer for stretch in table.stretches for dealer in stretch.dealers}


def bosses_of(table: Table, stretch: int) -> set[str]:
    return {name for count in table.counts[stretch : stretch + 2] for name in count.by} - dealers_at(table)


def watched_at(table: Table, doubled: Mapping[tuple[str, int], int]) -> Iterator[Watched]:
    """`doubled` is what a slip that was keyed twice put each stretch out by."""
    for number, counted in legs_of(table).items():
        leg = replace(counted, swing=counted.swing - doubled.get((table.stream, number), 0))
        present = dict.fromkeys([*table.stretches[number].dealers, *sorted(bosses_of(table, number))], 1)
        yield Watched(leg, present | Counter(stint.dealer for stint in table.tallies.stints if stint.stretch == number))


def suspicions(legs: Iterable[Watched], chips: Sequence[int], large: int) -> tuple[Rate, dict[str, float]]:
    """The rate of keying errors, and for each person, the probability that shortages follow them.

    It goes over the legs several times.
    """
    rate = rates.learned(rates.evidence((each.leg for each in legs), chips[0]))
    search = _Search(legs, [chip for chip in chips if large / 250 <= chip <= large / 2] or list(chips), chips[0], rate)
    evidence = search.evidence()
    people = evidence.keys() - {_THE_FLOOR}
    priors = dict.fromkeys(people, _SOMEONE / max(len(people), 1)) | {_THE_FLOOR: _FLOOR_RUNS_SHORT}
    found: dict[str, float] = {}
    for _ in range(_MOST_ROUNDS_OF_SEARCH):
        weights = {name: np.log(prior) + _log_mean(evidence[name]) for name, prior in priors.items()}
        total = np.logaddexp.reduce([0, *weights.values()])
        found |= {name: float(np.exp(weight - total)) for name, weight in weights.items()}
        likeliest = max(priors, key=weights.__getitem__, default=None)
        if likeliest is None or found[likeliest] < (FLAG_AT if likeliest else 0.5):
            break
        search.accepted[likeliest] = int(evidence[likeliest].argmax())
        del priors[likeliest]
        evidence = search.evidence()
    return rate, {name: found[name] for name in people}


def _log_mean(logs: Floats) -> float:
    return float(np.logaddexp.reduce(logs) - np.log(len(logs)))


class _Search:
    def __init__(self, legs: Iterable[Watched], chips: Sequence[int], smallest: int, rate: Rate) -> None:
        self.legs, self.chips, self.smallest, self.rate = legs, chips, smallest, rate
        self.accepted: dict[str, int] = {}
        """For each who is now in the background, the number of their likeliest habit."""
        self._habits = cache(self._habits_at)
        self._grids: dict[int, Grid] = {}

    def _habits_at(self, step: int) -> Spectrum:
        """What one stint would cost the tray, for each size of chip and each share of stints."""
        grid, counts = self._grids[step], np.arange(1, len(_HOW_MANY) + 1)
        takes = [
            grid.spectrum(-chip * counts, _HOW_MANY) + (1 - _HOW_MANY.sum()) * grid.spread(2.5 * chip).conj()
            for chip in self.chips
        ]
        return np.array([1 - often + often * take for take, often in product(takes, _HOW_OFTEN)])

    def evidence(self) -> dict[str, Floats]:
        """For each person and each habit, the log of how much better it explains their legs."""
        found = defaultdict[str, Floats](lambda: np.zeros(len(self.chips) * len(_HOW_OFTEN)))
        for watched in self.legs:
            grid = Grid(watched.leg, self.smallest, COARSE, reach=8 * self.chips[-1])
            self._grids.setdefault(grid.step, grid)
            habits, stints, swing = self._habits(grid.step), {**watched.stints, _THE_FLOOR: 1}, watched.leg.swing
            seen = grid.all_errors(self.rate) * grid.at(swing)
            for name in self.accepted.keys() & stints:
                seen = seen * habits[self.accepted[name]] ** stints[name]
            otherwise = self.rate.faults * any_amount(swing, grid.step) + 1e-9
            before = max(seen.sum().real, 0) + otherwise
            after = {times: (habits**times @ seen).real.clip(0) + otherwise for times in set(stints.values())}
            for name, times in stints.items():
                found[name] += np.log(after[times] / before)
        return found
