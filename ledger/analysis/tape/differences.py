"""Which of a sample's differences are honest errors, and whom the others follow.

An honest error puts the tray out by just as much, and goes either way. A false round is keyed so that the tray agrees,
and it favours the players, because that is what leaves chips to take.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from math import exp, log

from msgspec import Struct

from engine.accounting.reconcile import spans
from engine.pit import Pit
from engine.streams.sample import Check, Sample
from engine.table.state import shift_of

_HONEST = 1 / 800
"""At most how many of an honest person's checks find a difference in one direction that the tray does not show."""
_FALSE = (0.02, 0.05, 0.2)
"""How many of a thief's may."""
_FOR_THE_HOUSE = 0.02
"""The share of those that favour the house."""


class Difference(Struct, frozen=True):
    check: Check
    amount: int
    """How much more the log gave the players than the tape did."""
    swing: int
    """The tray's variance between the counts on either side."""
    in_the_tray: bool


def differences(pit: Pit, sample: Sample) -> Iterator[Difference]:
    found = [(check, check.difference) for check in sample.checks.values() if check.difference]
    in_all = Counter[tuple[str, int]]()
    for check, amount in found:
        in_all[check.window.opening, check.window.stretch] += amount
    for check, amount in found:
        opening, stretch = check.window.opening, check.window.stretch
        swing = list(spans(pit.opening(opening)))[stretch].swing
        # It may account for the variance by itself, or together with the stretch's other differences.
        variances = swing, swing - (in_all[opening, stretch] - amount)
        yield Difference(check, amount, swing, any(abs(each - amount) < abs(each) for each in variances))


class Record(Struct):
    """Some checks, of which `seen` had a tape. The two last kinds are differences that the tray does not show."""

    seen: int = 0
    no_tape: int = 0
    errors: int = 0
    for_players: int = 0
    for_the_house: int = 0
    hidden: int = 0
    """What those for the players came to."""
    latest: list[int] = []
    """The numbers of the last few of both kinds."""

    def add(self, other: "Record") -> None:
        self.seen += other.seen
        self.no_tape += other.no_tape
        self.errors += other.errors
        self.for_players += other.for_players
        self.for_the_house += other.for_the_house
        self.hidden += other.hidden
        self.latest = sorted([*self.latest, *other.latest])[-5:]


def _record(check: Check, difference: Difference | None) -> Record:
    if check.difference is None:
        return Record(no_tape=1)
    if difference is None or difference.in_the_tray:
        return Record(seen=1, errors=int(difference is not None))
    if difference.amount < 0:
        return Record(seen=1, for_the_house=1, latest=[check.number])
    return Record(seen=1, for_players=1, hidden=difference.amount, latest=[check.number])


def _sum(records: Iterable[Record]) -> Record:
    total = Record()
    for record in records:
        total.add(record)
    return total


class Records:
    """Everyone's checks. It is shown one day's sample at a time."""

    def __init__(self) -> None:
        self._by_people = defaultdict[frozenset[str], Record](Record)

    def add(self, pit: Pit, sample: Sample, shifts: Container[str]) -> int:
        """The checks of these shifts that have been keyed. It answers how many they are."""
        found = {each.check.number: each for each in differences(pit, sample)}
        keyed = [
            check for check in sample.checks.values() if check.readings and shift_of(check.window.opening) in shifts
        ]
        for check in keyed:
            self._by_people[frozenset(check.window.people)].add(_record(check, found.get(check.number)))
        return len(keyed)

    @property
    def names(self) -> set[str]:
        return set().union(*self._by_people)

    def of(self, name: str, but_with: Iterable[str] = ()) -> Record:
        others = set(but_with) - {name}
        return _sum(its for people, its in self._by_people.items() if name in people and not people & others)

    def e_values(self, enough: float) -> dict[str, float]:
        """A window that was shared with someone who has enough against them alone is left to that person."""
        names = self.names
        sure = {name for name in names if self._e_value(name, self.of(name, but_with=names)) >= enough}
        return {name: self._e_value(name, self.of(name, but_with=sure)) for name in names}

    def _e_value(self, name: str, record: Record) -> float:
        """Careless watching shows in everybody's checks. A second thief must not pass for it, so counts only once."""
        others = [its for people, its in self._by_people.items() if name not in people]
        careless = sum(its.for_the_house + min(its.for_players, 1) for its in others)
        honest = max(_HONEST, careless / (2 * sum(its.seen for its in others) + 100))
        clean = record.seen - record.for_players - record.for_the_house
        logs = [
            record.for_players * log(rate * (1 - _FOR_THE_HOUSE) / honest)
            + record.for_the_house * log(rate * _FOR_THE_HOUSE / honest)
            + clean * log((1 - rate) / (1 - 2 * honest))
            for rate in _FALSE
            if rate > 2 * honest
        ]
        return sum(exp(min(each, 100)) for each in logs) / len(_FALSE)
