"""The evidence against each keyer, from their results and from the tape, as it mounts over any number of shifts.

Both are e-values that stay valid however often they are looked at. An honest person's luck has nothing to do with their
keying errors, so the product of the two is one as well.
"""

from collections import defaultdict
from collections.abc import Iterable

from engine.commands.tape import sample_of
from engine.streams import sample
from engine.streams.day import Shift, day_of
from engine.table.keyed import Keyed
from ledger.analysis.evidence import Evidence
from ledger.analysis.grounds import results
from ledger.analysis.grounds.inquiry import LOOKS_BACK, Inquiry
from ledger.analysis.tape.differences import Records
from ledger.state.snapshot import Snapshot

FALSE_NAMING = 0.05
"""At most how often an honest floor comes to have anyone named for these."""

_LUCK_ALONE = 0.1
"""The weight of the results by themselves. Clean checks take nothing from it: a friend can really be overpaid."""
_MOST_BOOST = 8
"""Any more would leave the rest of the floor too thinly sampled."""


class Suspicion:
    def __init__(self, large: int) -> None:
        self._large = large
        self.results, self.tape = defaultdict[str, Evidence](Evidence), Records()

    def add(self, shift: str, openings: Iterable[Keyed]) -> None:
        for (role, name), lines in results.by_subject(openings).items():
            if role == "keyer":
                results.add(self.results[name], shift, lines, self._large)

    @property
    def enough(self) -> float:
        """The e-value that names someone. The more people there are, the more it takes."""
        return len(self.tape.names.union(self.results)) / FALSE_NAMING

    def _parts(self) -> dict[str, tuple[float, float]]:
        tape, luck = self.tape.e_values(self.enough), {name: its.throughout for name, its in self.results.items()}
        return {name: (tape.get(name, 1), luck.get(name, 1)) for name in tape.keys() | luck.keys()}

    def e_values(self) -> dict[str, float]:
        return {
            name: (1 - _LUCK_ALONE) * tape * (1 + luck) / 2 + _LUCK_ALONE * luck
            for name, (tape, luck) in self._parts().items()
        }

    def boosts(self) -> dict[str, int]:
        """How many times as likely to be drawn each person's rounds are. An ordinary run of luck changes nothing."""
        return {
            name: min(round(max(tape, _LUCK_ALONE * luck, 1)), _MOST_BOOST)
            for name, (tape, luck) in self._parts().items()
        }


def boosts_for(pit: Snapshot, sampled: Shift) -> dict[str, int]:
    """From the month on either side, since an old shift may be sampled for what came to light after it."""
    suspicion, middle = Suspicion(Inquiry(pit, sampled).large), day_of(sampled.name)
    for day in pit.days(middle - LOOKS_BACK, middle + LOOKS_BACK):
        shifts = pit.day(day).shifts
        for shift in shifts.values():
            suspicion.add(shift.name, pit.keyed_in(shift))
        with pit.in_passing([sample.stream(day)]):
            suspicion.tape.add(pit, sample_of(pit, str(day)), shifts)
    return suspicion.boosts()
