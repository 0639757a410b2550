"""How well the audit tells keying errors from faults, through `simulate` and `audit reconcile`.

Each floor is a new casino with one shift of 20 tables, so the rate of errors is learned from that shift alone.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import msgspec
from msgspec import Struct

from ledger.api.results.sheets import SheetLine
from ledger.reports.reconcile import Reconcile, Reconciliation
from ledger.service.service import Service
from ledger.simulation.plan import FAULTS, Plan, Planted
from ledger.simulation.run import simulate

FIRST_SEED = 5000
"""The model was tuned on seeds below 1000."""
STAKES = (1_000, 1_000, 1_500, 2_500, 2_500, 5_000, 10_000)
LARGE = 50_000
FLOORS = {"no errors": (0, False), "1 in 300": (300, False), "1 in 100": (100, False), "1 in 30": (30, False)}
FLOORS |= {"1 in 100, half of them of unforeseen kinds": (100, True)}
_BANDS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1)


class Outcome(Struct):
    line: SheetLine
    fault: Planted | None

    @property
    def kinds(self) -> list[str]:
        return [suspect.kind for suspect in self.line.suspects]


def plan_of(seed: int, one_in: int, odd: bool) -> Plan:
    """Two floors have one fault of each kind between them."""
    faults = FAULTS[seed % 2 :: 2]
    slips = 1 / one_in if one_in else 0
    return Plan(
        tables=20, rounds=300, seed=seed, faults=faults, slips=slips, odd_errors=odd, stakes=STAKES, highest_bet=20_000
    )


def audited(database: Path, planted: Iterable[Planted]) -> tuple[list[Outcome], int]:
    """Each table's outcome, and the number of concerns."""
    with closing(Service(str(database), open_to_readers=True)) as service:
        found = service.query(Reconcile(), "bench").figures
    # As any other program would have it. A time zone cannot be passed between processes.
    found = msgspec.json.decode(msgspec.json.encode(found), type=Reconciliation)
    faults = {table: fault for fault in planted for table in (fault.table, fault.neighbour)}
    return [Outcome(line, faults.get(line.table)) for line in found.tables], len(found.concerns)


def _floor(folder: Path, one_in: int, odd: bool, seed: int) -> tuple[list[Outcome], int]:
    database = folder / f"{one_in}-{odd}-{seed}.db"
    return audited(database, simulate(str(database), plan_of(seed, one_in, odd)))


def _share(hits: Iterable[bool]) -> float:
    counted = Counter(hits)
    return 100 * counted[True] / max(counted.total(), 1)


def figures(outcomes: list[Outcome]) -> Iterator[tuple[str, float]]:
    honest = [each for each in outcomes if not each.fault]
    faulty = [(each, each.fault) for each in outcomes if each.fault and each.fault.table == each.line.table]
    large = [(each, fault) for each, fault in faulty if fault.amount >= LARGE]
    yield (
        f"honest tables left alone, % of {len(honest)}",
        _share(each.line.assessment != "investigate" for each in honest),
    )
    yield (
        f"faults of 500 or more flagged, % of {len(large)}",
        _share(each.line.assessment == "investigate" for each, _ in large),
    )
    for name, these in (("those", large), (f"all {len(faulty)} faults", faulty)):
        yield f"true kind first, % of {name}", _share(each.kinds[:1] == [fault.kind] for each, fault in these)
        yield f"true kind among three, % of {name}", _share(fault.kind in each.kinds[:3] for each, fault in these)


def calibration(outcomes: list[Outcome]) -> Iterator[tuple[str, float]]:
    leads = [
        (suspect.probability, suspect.kind == (each.fault.kind if each.fault else "keying-slips"))
        for each in outcomes
        for suspect in each.line.suspects
    ]
    for low, high in pairwise(_BANDS):
        if band := [lead for lead in leads if low <= lead[0] < high]:
            stated = 100 * fmean(probability for probability, _ in band)
            yield (
                f"{len(band)} causes stated at {stated:.0f}% on average were true, %",
                _share(true for _, true in band),
            )


def measure(folder: Path, floors: int = 14) -> dict[str, float]:
    found, foreseen = dict[str, float](), list[Outcome]()
    with ProcessPoolExecutor() as pool:
        for name, (one_in, odd) in FLOORS.items():
            each = list(pool.map(partial(_floor, folder, one_in, odd), range(FIRST_SEED, FIRST_SEED + floors)))
            outcomes = [outcome for its, _ in each for outcome in its]
            found |= {f"{name}: {figure}": value for figure, value in figures(outcomes)}
            found[f"{name}: concerns a shift"] = fmean(concerns for _, concerns in each)
            foreseen += outcomes if one_in != 30 and not odd else []
    return found | dict(calibration(foreseen))
