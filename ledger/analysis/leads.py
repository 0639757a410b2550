"""What makes a lead: a test so unlikely that it stands out among all the others of its kind."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from msgspec import Struct

from ledger.analysis.played import PlayedTable

FALSE_LEADS = 0.05
"""How many leads of each kind chance alone may give in one report, on average."""
LIKELIEST = 0.001
"""No likelier result is a lead, however few were tested: a small floor's players get the same benefit of the doubt."""


class Trial(Struct, frozen=True):
    """One subject's test. `chance` is None with too few hands, and `looks` is how many tests it is the best of."""

    subject: str
    sample: int
    unit: str
    chance: float | None = None
    evidence: str = ""
    looks: int = 1


class Lookout(Protocol):
    kind: str
    title: str
    needs: str

    def add(self, opening: PlayedTable) -> None: ...

    def trials(self) -> Iterator[Trial]: ...


class Lead(Struct, frozen=True):
    """`chance` allows for the number of tests."""

    trial: Trial
    tests: int
    chance: float


class Sifted(Struct, frozen=True):
    tests: int
    leads: list[Lead]
    too_few: list[Trial]


def sift(trials: Iterable[Trial]) -> Sifted:
    """Bonferroni's allowance, which holds however the tests depend on each other."""
    every = list(trials)
    tests = sum(trial.looks for trial in every if trial.chance is not None)
    leads = [
        Lead(trial, tests, trial.chance * tests)
        for trial in every
        if trial.chance is not None and trial.chance <= min(FALSE_LEADS / tests, LIKELIEST)
    ]
    leads.sort(key=lambda lead: lead.chance)
    return Sifted(tests, leads, [trial for trial in every if trial.chance is None])
