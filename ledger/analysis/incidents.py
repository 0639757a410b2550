"""Dealers and signing pairs with more than their share of the floor's voids, mispays or shortages."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

from msgspec import Struct

from engine.money import Currency
from ledger.analysis.chance import binomial_tail
from ledger.analysis.leads import Trial
from ledger.analysis.played import PlayedTable

FEWEST = {"rounds": 30, "counts": 3}
"""Both of a subject's own, and of the others' to compare with."""

Subject = tuple[str, ...]
"""A dealer, or two who signed together."""

_WHAT = {"void": "voided rounds", "mispay": "mispaid rounds", "tray": "short tray counts", "box": "short drop boxes"}
_MOST_NAMED = 5


class Incident(Struct, frozen=True):
    place: str
    amount: int
    """What it cost the house."""


class Tally:
    """One sort of incident: how many the floor had, and whose they were."""

    def __init__(self) -> None:
        self.total = 0
        self.of = defaultdict[Subject, list[Incident]](list)

    def add(self, incident: Incident, subjects: Iterable[Subject]) -> None:
        self.total += 1
        for subject in subjects:
            self.of[subject].append(incident)


class Incidents:
    kind = "staff"
    title = "Voids, mispays and shortages"
    needs = f"{FEWEST['rounds']} rounds or {FEWEST['counts']} counts, and as many by others"

    def __init__(self, currency: Currency) -> None:
        self.currency = currency
        self.tallies = {what: Tally() for what in _WHAT}
        self.dealt = defaultdict[str, Counter[str]](Counter)
        """By shift and dealer."""
        self.pairs: set[Subject] = set()
        self.present = defaultdict[str, set[str]](set)
        """The shifts in which each person dealt or signed."""
        self.counts = {"tray": Counter[Subject](), "box": Counter[Subject]()}
        """The floor's own number is under the empty subject."""

    def add(self, opening: PlayedTable) -> None:
        for played in opening.rounds:
            if played.seats or played.mishaps:
                self.dealt[opening.shift][played.dealer] += 1
                self.present[played.dealer].add(opening.shift)
            for mishap in played.mishaps:
                incident = Incident(f"{opening.table} round {played.number}", mishap.amount)
                self.tallies[mishap.kind].add(incident, [(played.dealer,), *_pairs(mishap.signers)])
                self._signed(mishap.signers, opening.shift)
        for count in opening.counts:
            subjects = [*((dealer,) for dealer in count.dealers), *_pairs(count.signers)]
            self.counts[count.of].update([(), *subjects])
            if count.variance < 0:
                self.tallies[count.of].add(Incident(f"{opening.table} in {opening.shift}", -count.variance), subjects)
            if count.of == "tray":
                self._signed(count.signers, opening.shift)

    def _signed(self, signers: tuple[str, ...], shift: str) -> None:
        self.pairs.update(_pairs(signers))
        for name in signers:
            self.present[name].add(shift)

    def trials(self) -> Iterator[Trial]:
        rounds = sum(self.dealt.values(), Counter[str]())
        exposed: dict[Subject, int] = {(dealer,): dealt for dealer, dealt in rounds.items()}
        exposed |= {pair: self._rounds_together(pair) for pair in sorted(self.pairs)}
        for what in ("void", "mispay"):
            for subject, own in exposed.items():
                yield self._trial(what, subject, own, rounds.total(), "rounds")
        for what, counts in self.counts.items():
            for subject, own in counts.items():
                if subject:
                    yield self._trial(what, subject, own, counts[()], "counts")

    def _rounds_together(self, pair: Subject) -> int:
        """The log does not say which tables a boss watched, so a pair is given every round that it could have had."""
        first, second = (self.present[name] for name in pair)
        shifts = (self.dealt[shift] for shift in first & second)
        return sum(sum(dealt[name] for name in pair) or dealt.total() for dealt in shifts)

    def _trial(self, what: str, subject: Subject, own: int, floor: int, unit: str) -> Trial:
        name, tally = " and ".join(subject), self.tallies[what]
        if min(own, floor - own) < FEWEST[unit]:
            return Trial(name, own, unit)
        incidents = tally.of.get(subject, [])
        places = list(dict.fromkeys(incident.place for incident in incidents))
        evidence = (
            f"{'Signed for' if len(subject) > 1 else 'Dealt for'} {len(incidents)} of the floor's {tally.total} "
            f"{_WHAT[what]}, with {own / floor:.0%} of its {unit}. The house's result from them was "
            f"{self.currency.signed(-sum(incident.amount for incident in incidents))}. "
            f"See {', '.join(places[:_MOST_NAMED])}{' and others' if len(places) > _MOST_NAMED else ''}."
        )
        return Trial(name, own, unit, binomial_tail(len(incidents), tally.total, own / floor), evidence)


def _pairs(signers: Iterable[str]) -> list[Subject]:
    return list(combinations(sorted(set(signers)), 2))
