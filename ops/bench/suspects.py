"""How often the true kind of a planted fault is among the first three leads."""

from collections import Counter
from contextlib import closing
from pathlib import Path

from ledger.api.queries import Reconcile
from ledger.api.results.review import Suspect
from ledger.service.service import Service
from ledger.simulation.plan import FAULTS, Plan, Planted
from ledger.simulation.run import simulate


def audited(database: Path, plan: Plan) -> tuple[list[Planted], dict[str, list[Suspect]]]:
    """What was planted, and each table's suspects."""
    planted = simulate(str(database), plan)
    with closing(Service(str(database), open_to_readers=True)) as service:
        tables = service.query(Reconcile(), "bench").figures.tables
    return planted, {table.table: table.suspects for table in tables}


def measure(folder: Path, shifts: int = 30, rounds: int = 200) -> dict[str, float]:
    """Each shift has one fault of every kind, and two tables with none."""
    planted, first, among_three, on_clean = Counter[str](), Counter[str](), Counter[str](), 0
    for seed in range(1000, 1000 + shifts):
        faults, suspects = audited(
            folder / f"suspects-{seed}.db", Plan(tables=10, rounds=rounds, seed=seed, faults=FAULTS)
        )
        for fault in faults:
            kinds = [suspect.kind for suspect in suspects.pop(fault.table)]
            planted[fault.kind] += 1
            first[fault.kind] += kinds[:1] == [fault.kind]
            among_three[fault.kind] += fault.kind in kinds[:3]
        on_clean += sum(
            len(found) for table, found in suspects.items() if not any(f"at {table}." in each.detail for each in faults)
        )
    return {
        "faults planted": planted.total(),
        "true kind first, %": 100 * first.total() / planted.total(),
        "true kind among the first three, %": 100 * among_three.total() / planted.total(),
        **{f"  {kind}, %": 100 * among_three[kind] / planted[kind] for kind in FAULTS},
        "suspects on clean tables": on_clean,
    }
