"""How often this casino makes a keying error, learned from its own tables.

A leg may instead have had a real fault, of any size. So one large shortage moves the share of faults, and not the rate.
"""

from collections.abc import Iterable

import numpy as np

from ledger.analysis.variances.keying_errors import COARSE, Floats, Grid, Leg, Rate, any_amount

# A new casino's belief, before its first count. Its mean is about 1 error in 150 rounds, and 1 leg in 17 with a fault.
_ERRORS = 1 / np.array([20_000, 4_000, 1_500, 700, 450, 300, 200, 140, 100, 70, 50, 33, 22, 15])
_ERRORS_PRIOR = np.array([14, 8, 7, 8, 9, 11, 12, 11, 9, 5, 3, 1.6, 0.8, 0.6])
_FAULTS = np.array([0.01, 0.025, 0.05, 0.1, 0.2, 0.35])
_FAULTS_PRIOR = np.array([20, 30, 27, 14, 6, 3])

_SUREST = 8
"""However much is known of the floor, its dealers and its nights differ."""


def evidence(legs: Iterable[Leg], chip: int) -> Floats:
    """The log of the chance of these variances, by rate of errors and share of faults. Evidence adds up."""
    total = np.zeros((len(_ERRORS), len(_FAULTS)))
    for leg in legs:
        grid = Grid(leg, chip, COARSE)
        # A variance that is too small for the grid is still not zero.
        swing = leg.swing and max(abs(leg.swing), grid.step)
        errors = np.exp(np.outer(_ERRORS * leg.rounds, grid.one_error - 1)) @ grid.at(swing).real
        total += np.log(np.outer(errors.clip(0), 1 - _FAULTS) + _FAULTS * any_amount(swing, grid.step) + 1e-12)
    return total


def learned(found: Floats) -> Rate:
    belief = np.exp(found - found.max()) * np.outer(_ERRORS_PRIOR, _FAULTS_PRIOR)
    belief /= belief.sum()
    mean = belief.sum(axis=1) @ _ERRORS
    doubt = belief.sum(axis=1) @ (_ERRORS - mean) ** 2 / mean**2
    return Rate(float(mean), float(1 / (doubt + 1 / _SUREST)), float(belief.sum(axis=0) @ _FAULTS))
