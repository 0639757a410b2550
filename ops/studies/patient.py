"""Whether `report people` names a patient thief and nobody else, and whether the tape's bound covers the truth.

Each floor has 8 dealers, 600 rounds and 20 tape checks a shift, and the report is read after every shift. A floor with
a thief is played until someone is named. One floor in three has stakes of 10 to 200, where 400 is easier to hide.
"""

from collections import Counter
from datetime import date
from pathlib import Path
from statistics import fmean, median

from msgspec import Struct
from msgspec.structs import replace

from engine.streams.day import day_of
from engine.table.history import histories
from ledger.analysis.tape.windows import windows
from ledger.reports.people import ReportPeople
from ledger.reports.tape import tape_proof
from ledger.simulation.plan import RUSES, Plan
from ledger.simulation.run import Floor, opened
from ledger.simulation.surveillance import net_on
from ops.bench.rig import without_syncing
from ops.figures import Figures, Held, at_least, at_most
from ops.studies.suspects import FIRST_SEED, STAKES

THIEF = "eve"
PLAN = Plan(tables=4, rounds=150, stint=50, dealers=8, shifts=30, slips=0.01, checks=20, day=date(2026, 6, 1))


class Outcome(Struct):
    named: list[str]
    shifts: int
    days_covered: list[bool]
    all_covered: bool


def _misstated(floor: Floor, shift: str) -> int:
    """Over every window, drawn or not."""
    total = 0
    with floor.crew.service.snapshot() as pit:
        for stream, table in zip(pit.shift(shift).openings, floor.tables, strict=True):
            entries = pit.entries(stream)
            keyed = {number: sum(history.paid.values()) for number, history in histories(entries).items()}
            for each in windows(pit.opening(stream), entries):
                total += abs(keyed.get(each.round, 0) - net_on(table.tape, each.start, each.end, each.place))
    return total


def _covers(floor: Floor, period: str, truth: int) -> bool:
    with floor.crew.service.snapshot() as pit:
        proof = tape_proof(pit, pit.period(period))
        return proof is not None and proof.misstated_at_most >= pit.money(truth)


def played(folder: Path, plan: Plan) -> Outcome:
    truth, named, shifts = Counter[date](), list[str](), 0
    with opened(str(folder / f"{plan.thief}-{plan.ruse}-{plan.seed}.db"), plan) as floor:
        without_syncing(floor.crew)
        for shift in floor.shifts():
            truth[day_of(shift)] += _misstated(floor, shift)
            people = floor.crew.service.query(ReportPeople(), "bench").figures.people
            shifts, named = shifts + 1, [person.name for person in people if person.flagged]
            if named:
                break
        days = [_covers(floor, str(day), misstated) for day, misstated in truth.items()]
        return Outcome(named, shifts, days, _covers(floor, "2026-06", truth.total()))


def _plans(first_seed: int, floors: int) -> list[Plan]:
    plans = [replace(PLAN, seed=seed) for seed in range(first_seed, first_seed + floors)]
    return [
        plan if number % 3 else replace(plan, stakes=STAKES, highest_bet=20_000) for number, plan in enumerate(plans)
    ]


def measure(folder: Path, robbed: int = 15, honest: int = 30, first_seed: int = FIRST_SEED) -> Figures:
    found, thieves = dict[str, float | Held](), list[Outcome]()
    for number, ruse in enumerate(RUSES, 1):
        its = [
            played(folder, replace(each, thief=THIEF, ruse=ruse)) for each in _plans(first_seed + 100 * number, robbed)
        ]
        found[f"{ruse} rounds: named alone, % of {robbed}"] = 100 * sum(each.named == [THIEF] for each in its) / robbed
        thieves += its
    alone, higher = [each for each in thieves if each.named == [THIEF]], thieves[::3]
    clean = [played(folder, plan) for plan in _plans(first_seed, honest)]
    days, every = [day for each in thieves + clean for day in each.days_covered], thieves + clean
    return found | {
        f"all thieves: named alone, % of {len(thieves)}": at_least(85, 100 * len(alone) / len(thieves)),
        f"at the higher stakes, % of {len(higher)}": 100 * fmean(each.named == [THIEF] for each in higher),
        "median shifts until then": median(each.shifts for each in alone),
        f"honest floors with anyone named, % of {honest}": at_most(5, 100 * fmean(bool(each.named) for each in clean)),
        f"a day's bound covers the truth, % of {len(days)}": at_least(95, 100 * fmean(days)),
        f"a whole floor's does, % of {len(every)}": at_least(95, 100 * fmean(each.all_covered for each in every)),
    }
