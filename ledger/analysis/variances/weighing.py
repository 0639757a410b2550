"""Weighing the hypotheses for one table, by Bayes' rule.

A scenario says what put the box off, if anything did, and which spot count not to trust, if any. Within it, each leg
has its keying errors, and no fault or one. A cause's probability is its share of the weight of all the scenarios.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from math import prod

import numpy as np
from msgspec import Struct

from ledger.analysis.variances import boxes, faults
from ledger.analysis.variances.case import Case
from ledger.analysis.variances.faults import Fault, Story
from ledger.analysis.variances.keying_errors import Noise, Rate, any_amount, joined

Part = tuple[int, ...]
"""The stretches of one leg, or of two with the count between them ignored."""

_USUAL_FAULTS = 0.07
_WRONG_SPOT_COUNT = 0.02
_SOMETHING_ELSE = 0.002
_TAKEN = 0.7
"""The share of unknown shortages that are chips gone from the tray."""


class Lead(Struct):
    kind: str
    probability: float
    story: Story
    exact: bool
    """It fits with no keying errors beside it."""


class _Fit(Struct, frozen=True):
    fault: Fault
    weight: float
    shift: int
    exact: bool


class _Scenario(Struct, frozen=True):
    weight: float
    cause: Fault | None
    """Of the box's variance."""
    swings: dict[Part, int]


class Weighing:
    def __init__(self, case: Case, rate: Rate) -> None:
        self.case, self.rate, self.odds = case, rate, rate.faults / _USUAL_FAULTS
        self.noise, self._own_faults = cache(self._noise), cache(lambda part: list(faults.in_a_tray(case, part)))
        self.whole: Part = tuple(case.legs)

    def _noise(self, part: Part) -> Noise:
        return Noise(joined(self.case.legs[number] for number in part), self.case.chips[0], self.rate)

    def _partitions(self) -> Iterator[tuple[float, dict[Part, int]]]:
        swings: dict[Part, int] = {(number,): leg.swing for number, leg in self.case.legs.items()}
        yield 1, swings
        for first, second in pairwise(swings):
            off = min(abs(swings[first]), abs(swings[second]))
            if second[0] == first[0] + 1 and swings[first] * swings[second] < 0:
                rest = {part: swing for part, swing in swings.items() if part not in (first, second)}
                chance = _WRONG_SPOT_COUNT * boxes.cash_chance(self.case, off)
                yield chance, rest | {first + second: swings[first] + swings[second]}

    def slips_but_for(self, shift: int) -> float:
        """The chance of the tray's figures, if one of its legs was shifted so and there is no other fault."""
        _, swings = next(self._partitions())
        return (
            sum(
                self.case.share_of(part) * self._slips_alone(swings | {part: swing - shift})
                for part, swing in swings.items()
            )
            if swings
            else 1
        )

    def _slips_alone(self, swings: dict[Part, int]) -> float:
        return prod(float(self.noise(part).chance(swing)) for part, swing in swings.items())

    def _scenarios(self, next_door: Sequence[Fault]) -> Iterator[_Scenario]:
        case = self.case
        for trust, swings in self._partitions():
            if not case.box:
                yield _Scenario(trust, None, swings)
                continue
            for cause in boxes.in_the_count(case, case.box):
                yield _Scenario(trust * self.odds * float(np.sum(cause.chances)), cause, swings)
            unlogged = tuple(number for number in range(len(case.table.stretches)) if number not in case.legs)
            for part in (*swings, *([unlogged] if unlogged else [])):
                rest = swings | ({part: swings[part] + case.box} if part in swings else {})
                for cause in boxes.in_buy_ins(case, case.box, part):
                    yield _Scenario(trust * self.odds * float(np.sum(cause.chances)), cause, rest)
                for cause in next_door:
                    yield _Scenario(trust * self.odds * case.share_of(part) * float(np.sum(cause.chances)), cause, rest)

    def _fits(self, part: Part, swing: int, next_door: Sequence[Fault]) -> list[_Fit]:
        noise, share, found = self.noise(part), self.case.share_of(part), []
        for fault, scale in (*((each, 1) for each in self._own_faults(part)), *((each, share) for each in next_door)):
            shifts = np.asarray(fault.shifts)
            weights = self.odds * scale * np.asarray(fault.chances) * noise.chance(swing - shifts)
            if weight := float(weights.sum()):
                best = int(shifts[weights.argmax()])
                found.append(_Fit(fault, weight, best, best == swing))
        # Whatever the figure, something explains it.
        unknown = self.odds * share * _SOMETHING_ELSE * any_amount(swing, self.case.chips[0])
        taken = _TAKEN if swing < 0 else 0
        missing = next(fault for fault in self._own_faults(part) if fault.kind == "chips-missing")
        nameless = faults.one("", swing, 0, "")
        return [*found, _Fit(missing, taken * unknown, swing, True), _Fit(nameless, (1 - taken) * unknown, swing, True)]

    def weigh(self, next_door: Sequence[Fault] = ()) -> tuple[float, list[Lead]]:
        """The chance of the table's figures, and its likely causes, best first. `next_door` may explain its box."""
        fits = cache(lambda part, swing: self._fits(part, swing, () if self.case.box else next_door))
        weights, best = defaultdict[str, float](float), dict[str, _Fit]()

        def credit(fit: _Fit, weight: float) -> None:
            kind = fit.fault.kind
            weights[kind] += weight
            if kind not in best or weight > best[kind].weight:
                best[kind] = _Fit(fit.fault, weight, fit.shift, fit.exact)

        total = slips = 0.0
        for scenario in self._scenarios(next_door):
            legs = {
                part: float(self.noise(part).chance(swing)) + sum(fit.weight for fit in fits(part, swing))
                for part, swing in scenario.swings.items()
            }
            if not (weight := scenario.weight * prod(legs.values())):
                continue
            total += weight
            if scenario.cause:
                credit(_Fit(scenario.cause, weight, 0, not any(scenario.swings.values())), weight)
            else:
                slips += scenario.weight * self._slips_alone(scenario.swings)
            for part, swing in scenario.swings.items():
                for fit in fits(part, swing):
                    credit(fit, weight * fit.weight / legs[part])
        leads = [
            Lead(kind, min(weights[kind] / total, 1), fit.fault.story(fit.shift), fit.exact)
            for kind, fit in best.items()
            if kind and weights[kind] > total / 1000
        ]
        if slips:
            leads.append(Lead("keying-slips", slips / total, self._story_of_slips(), exact=False))
        return total, sorted(leads, key=lambda lead: -lead.probability)

    def _story_of_slips(self) -> Story:
        rounds = sum(leg.rounds for leg in self.case.legs.values())
        return Story(f"Errors in the keying of {rounds:,} rounds could come to this.")


def about(number: float) -> int:
    return int(float(f"{number:.2g}"))
