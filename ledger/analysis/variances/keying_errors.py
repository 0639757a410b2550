"""What unseen keying errors alone would do to a tray between two counts.

Their number follows from the rounds, and their sizes from the stakes. A sum of independent amounts is a product of
their Fourier transforms, so all of it is worked out in that form, and turned back once.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import count
from math import sqrt

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Spectrum = NDArray[np.complex128]

FINE, COARSE = 4096, 1024
"""How many amounts a grid has."""
_WORST_RATE = 1 / 15
_ON_THE_GRID = 0.9


class Leg(Struct, frozen=True):
    """From one count to the next, with the hand log on. `swing` is its variance."""

    swing: int
    rounds: int
    stakes: Mapping[int, int]
    """How many boxes had each bet."""


def joined(legs: Iterable[Leg]) -> Leg:
    swing, rounds, stakes = 0, 0, Counter[int]()
    for leg in legs:
        swing, rounds = swing + leg.swing, rounds + leg.rounds
        stakes.update(leg.stakes)
    return Leg(swing, rounds, stakes)


class Rate(Struct, frozen=True):
    """What is believed of a floor."""

    slips: float
    """A round, on average."""
    shape: float
    """Of the gamma distribution of that rate. The lower, the less sure."""
    faults: float
    """The share of legs with a real fault."""


class Grid:
    """Evenly spaced amounts on both sides of zero, wide enough for any sum of a leg's errors."""

    def __init__(self, leg: Leg, chip: int, size: int, reach: int = 0) -> None:
        self.leg, self.chip, self.size = leg, chip, size
        stakes = leg.stakes or {chip: 1}
        self.stakes = np.array(list(stakes), dtype=float)
        self.shares = np.array(list(stakes.values())) / sum(stakes.values())
        self.boxes = min(max(round(sum(stakes.values()) / max(leg.rounds, 1)), 1), 7)
        typical = sqrt(self.shares @ self.stakes**2)
        reach = max(reach, int(12 * typical * sqrt(_WORST_RATE * leg.rounds) + 2 * max(stakes) * (self.boxes + 1)))
        steps = (chip * times * 10**power for power in count() for times in (1, 2, 5))
        self.step: int = next(step for step in steps if step * size >= 2 * reach)

    def spectrum(self, amounts: ArrayLike, shares: ArrayLike) -> Spectrum:
        places = np.clip(np.rint(np.divide(amounts, self.step)), 1 - self.size // 2, self.size // 2 - 1)
        return np.fft.rfft(np.bincount(places.astype(int) % self.size, shares, self.size))

    def spread(self, mean: float) -> Spectrum:
        """Any amount above zero, the smaller the likelier."""
        amounts = self.step * np.arange(1, self.size // 2)
        shares = np.exp(-amounts / max(mean, self.step))
        return self.spectrum(amounts, shares / shares.sum())

    def at(self, amount: int) -> Spectrum:
        """A spectrum times this, in its real part, is the chance of the amount."""
        place = round(amount / self.step)
        waves: Spectrum = np.exp(2j * np.pi * place / self.size * np.arange(self.size // 2 + 1)) * 2 / self.size
        waves[[0, -1]] /= 2
        return waves * (abs(place) < self.size // 2)

    @cached_property
    def one_error(self) -> Floats:
        """An error is as likely to leave a tray over as short, so its transform is real."""
        half, once, natural, twice, tenfold = (
            self.spectrum(times * self.stakes, self.shares) for times in (0.5, 1, 1.5, 2, 9)
        )
        hand = 0.09 + 0.77 * once.real + 0.045 * natural.real + 0.095 * twice.real
        mispaid = 0.45 * twice.real + 0.45 * once.real + 0.1 * half.real
        wrong_stake = 0.1 + 0.45 * abs(once) ** 2 + 0.2 * once.real + 0.2 * half.real + 0.05 * twice.real
        # A wrong card often changes nothing. One of the dealer's can turn several hands at once.
        several = np.mean([(twice**hands).real for hands in range(1, self.boxes + 1)], axis=0)
        wrong_card = 0.5 + 0.22 * twice.real + 0.13 * once.real + 0.15 * several
        sizes = range(max(self.boxes - 1, 1), self.boxes + 2)
        not_keyed = np.mean([0.65 * hand**boxes + 0.35 * (once**boxes).real for boxes in sizes], axis=0)
        anything = 0.9 * self.spread(float(self.shares @ self.stakes)).real + 0.1 * tenfold.real
        error: Floats = 0.92 * (mispaid + wrong_stake + wrong_card + not_keyed) / 4 + 0.08 * anything
        return error

    def all_errors(self, rate: Rate) -> Floats:
        """Their number is Poisson, at a rate that is itself uncertain."""
        return (1 + rate.slips * self.leg.rounds / rate.shape * (1 - self.one_error)) ** -rate.shape


class Noise:
    """The chance of each variance, from keying errors alone."""

    def __init__(self, leg: Leg, chip: int, rate: Rate) -> None:
        grid = Grid(leg, chip, FINE)
        self.chip, self.step = chip, grid.step
        self.chances = np.fft.irfft(grid.all_errors(rate))[: FINE // 2].clip(0)
        self.chances[self.chances < 1e-14] = 0

    def chance(self, variance: ArrayLike) -> Floats:
        amounts = np.abs(np.asarray(variance, dtype=float))
        places = np.rint(amounts / self.step)
        exact = places * self.step == amounts
        near = np.where(places < len(self.chances), np.where(exact, places, places.clip(1)), -1).astype(int)
        between = max(self.step // self.chip - 1, 1)
        share = np.where(
            exact, np.where(amounts * (self.step - self.chip), _ON_THE_GRID, 1), (1 - _ON_THE_GRID) / between
        )
        return np.where(near < 0, 0, self.chances[near] * share)

    def reach(self, share: float) -> int:
        """How far either way the variance stays, that share of the time."""
        within = 2 * np.cumsum(self.chances) - self.chances[0]
        return int(np.searchsorted(within, share)) * self.step


def any_amount(amount: int, step: int) -> float:
    """The chance that a fault of unknown size comes to this, to within a step. Each tenfold range is as likely."""
    return min(step / abs(amount), 1) / 20 if amount else 0
