"""Variances across shifts, where a patient thief cannot hide among keying errors."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal

from msgspec import Struct

from engine.controls.findings import findings
from engine.refusal import listed
from engine.streams import slip
from engine.streams.day import Shift, day_of
from engine.table.state import Table, label
from ledger.analysis.variances.skimming import FLAG_AT, Watched, bosses_of, dealers_at, suspicions, watched_at
from ledger.analysis.variances.weighing import about
from ledger.api.queries import AUDIT, Days, Query
from ledger.api.results.report import Report, Verdict
from ledger.reports.periods import doubled_slips, reported
from ledger.state.snapshot import Snapshot


class VarianceLine(Struct):
    day: date
    shift: str
    table: str
    kind: str
    amount: Decimal
    dealers: list[str]
    explanation: str | None


class PersonsRecord(Struct):
    """A boss's rounds and win are those between counts that they signed."""

    name: str
    role: str
    rounds: int = 0
    win: Decimal = Decimal(0)
    counts: int = 0
    short_counts: int = 0
    shortages: Decimal = Decimal(0)
    overages: Decimal = Decimal(0)
    corrections: int = 0
    probability: float = 0
    flagged: bool = False


class Variances(Struct):
    period: str
    rounds_a_slip: int
    variances: list[VarianceLine]
    people: list[PersonsRecord]


class ReportVariances(Query[Report[Variances]], frozen=True):
    roles = AUDIT
    period: str | None = None
    days: Days = 1

    def answer(self, pit: Snapshot) -> Report[Variances]:
        pit, period = pit.over(self.period, self.days)
        shifts, settings = period.shifts, pit.casino.settings
        pit.prefetch([each for shift in shifts for each in (*shift.openings, *map(slip.stream, shift.slips))])
        tables = [pit.opening(stream) for shift in shifts for stream in shift.openings]
        doubled = doubled_slips(pit, period)
        watched = [each for table in tables for each in watched_at(table, doubled)]
        rate, chances = suspicions(watched, settings.chips, settings.large)
        people = _people(pit, tables, watched)
        for person in people:
            chance = chances.get(person.name, 0)
            person.probability, person.flagged = round(min(chance, 0.999), 3), chance >= FLAG_AT
        people.sort(key=lambda person: (-person.probability, -person.shortages, person.name))
        flagged = [person.name for person in people if person.flagged]
        if flagged:
            verdict = Verdict(
                "bad", f"Shortages follow {listed(flagged)} more than keying errors can explain. That accuses nobody."
            )
        else:
            verdict = Verdict("good", f"Shortages follow nobody in particular, over {len(watched):,} counts.")
        return reported(
            pit, period, Variances(period.name, about(1 / rate.slips), list(_lines(pit, shifts)), people), verdict
        )


def _lines(pit: Snapshot, shifts: Sequence[Shift]) -> Iterator[VarianceLine]:
    for shift in shifts:
        for finding in findings(pit, shift):
            if finding.amount:
                table = pit.opening(finding.opening)
                yield VarianceLine(
                    day_of(shift.name),
                    shift.name,
                    label(finding.opening),
                    finding.kind,
                    pit.money(finding.amount),
                    list(dict.fromkeys(dealer for stretch in table.stretches for dealer in stretch.dealers)),
                    finding.explanation.text if finding.explanation else None,
                )


def _people(pit: Snapshot, tables: Sequence[Table], watched: Sequence[Watched]) -> list[PersonsRecord]:
    rounds, won, corrections = Counter[str](), Counter[str](), Counter[str]()
    for table in tables:
        corrections.update(name for mend in table.tallies.mends for name in mend.people)
        for stint in table.tallies.stints:
            for name in {stint.dealer, *bosses_of(table, stint.stretch)}:
                rounds[name] += stint.rounds
                won[name] += stint.won
    dealers = set().union(*map(dealers_at, tables))
    records = []
    for name in dealers.union(rounds, *(each.stints for each in watched)):
        swings = [each.leg.swing for each in watched if name in each.stints]
        short, over = [each for each in swings if each < 0], [each for each in swings if each > 0]
        records.append(
            PersonsRecord(
                name,
                "dealer" if name in dealers else "boss",
                rounds[name],
                pit.money(won[name]),
                len(swings),
                len(short),
                pit.money(-sum(short)),
                pit.money(sum(over)),
                corrections[name],
            )
        )
    return records
