"""How much likelier keyed results are if they lean to the players than if they are fair: an e-value.

For any λ, exp(λ * gain) over its own mean under fair play has a mean of 1, and so has a product of them over rounds,
however the bets were chosen. So it ever reaches x with a chance of at most 1 in x, however often it is looked at. The
same holds for an average, here over some values of λ and over the shift in which the leaning began.

A few of them take each gain as just its bet, won or lost. Fair play has doubles and splits, so by its gain alone a run
of plain wins does not look as rare as it is.
"""

from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from engine.blackjack.rules import Rules
from engine.odds.side_bets import chances
from engine.table.tallies import Hands
from ledger.analysis.variances.keying_errors import Floats

_TILTS = 2.0 ** np.arange(-5, 5)
"""Each λ, times a large amount."""
_PLAIN_TILTS = np.array([1.0, 4.0, 16.0])
_WAYS = len(_TILTS) + len(_PLAIN_TILTS)
_BOX = {-4: 0.0006, -3: 0.0022, -2: 0.0455, -1: 0.4726, 1: 0.3591, 1.5: 0.0497, 2: 0.0667, 3: 0.0026, 4: 0.001}
"""The chance of each gain per unit bet, on a box that does not push. It is basic strategy, with a small edge added."""
_COVARIANCE = 0.6
"""Between two such boxes of one round."""
_MOST_SAID = 1_000_000


def _log_mean(bets: Mapping[int, int], gains: Mapping[float, float] | Mapping[int, float], tilts: Floats) -> Floats:
    """Of exp(λ * gain) for these bets under fair play, for each λ."""
    stakes, counts = np.array(list(bets), dtype=float), np.array(list(bets.values()), dtype=float)
    powers = np.multiply.outer(np.outer(stakes, tilts), list(gains)) + np.log(list(gains.values()))
    found: Floats = counts @ np.logaddexp.reduce(powers, axis=2)
    return found


def log_ratios(hands: Hands, rules: Rules | None, large: int) -> Floats:
    """For each λ. They add up over rounds."""
    tilts = _TILTS / large
    fair = _log_mean(hands.bets, _BOX, tilts) + tilts**2 / 2 * _COVARIANCE * hands.together
    if rules:
        for side, amounts in hands.sides.items():
            fair += _log_mean(amounts, chances(rules, side), tilts)
    plain = _PLAIN_TILTS / large
    even = _log_mean(hands.bets, {-1: 0.5, 1: 0.5}, plain) + plain**2 / 2 * _COVARIANCE * hands.together
    return np.concatenate([tilts * hands.net - fair, plain * hands.signed - even])


def as_odds(e_value: float) -> int:
    """To one figure, which is all that it is good for."""
    return int(float(f"{min(e_value, _MOST_SAID):.1g}"))


class Run(Struct, frozen=True):
    """The shifts from one on."""

    since: str
    rounds: int
    net: int


class Evidence:
    """Against one person's or one player's results, shift by shift. It keeps the same size however many are added."""

    def __init__(self) -> None:
        self._shifts = 0
        self._latest = self._best = np.zeros(_WAYS)
        self._earlier = np.full(_WAYS, -np.inf)
        """Summed over each earlier shift in which the leaning could have begun."""
        self._weighted = np.full(_WAYS, -np.inf)
        """The same over every shift, where the k-th has a weight of 1 in k(k+1). Those to come have the rest."""
        self._runs = [Run("", 0, 0)] * _WAYS

    def add(self, shift: Run, ratios: Floats) -> None:
        if self._shifts:
            self._earlier = np.logaddexp(self._earlier, self._latest) + ratios
        self._weighted = np.logaddexp(self._weighted, -np.log((self._shifts + 1) * (self._shifts + 2))) + ratios
        self._runs = [
            Run(run.since, run.rounds + shift.rounds, run.net + shift.net) if best > 0 else shift
            for run, best in zip(self._runs, self._best, strict=True)
        ]
        self._best, self._latest, self._shifts = self._best.clip(0) + ratios, ratios, self._shifts + 1

    @property
    def value(self) -> float:
        """Half of the weight is on the latest shift alone."""
        logs = self._latest
        if self._shifts > 1:
            logs = np.logaddexp(logs, self._earlier - np.log(self._shifts - 1)) - np.log(2)
        return float(np.exp(logs.clip(max=100)).mean())

    @property
    def throughout(self) -> float:
        """No shift's weight changes as others are added, so this one can be looked at after every one of them."""
        return float(np.exp(self._weighted.clip(max=100)).mean()) + 1 / (self._shifts + 1)

    @property
    def run(self) -> Run:
        """The one that tells most against them."""
        return self._runs[int(self._best.argmax())]
