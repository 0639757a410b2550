"""Whether a player who sees the hole card is in the shift's verdict, and the others, who may count cards, are not."""

from collections import Counter
from pathlib import Path

from engine.blackjack.rules import PRESETS
from ledger.reports.reconcile import Reconcile
from ledger.simulation.any_table import SimulatedTable
from ledger.simulation.plan import Plan
from ledger.simulation.run import opened
from ops.bench.rig import without_syncing
from ops.figures import Figures
from ops.studies.suspects import FIRST_SEED

ROUNDS = 100


def _floor(folder: Path, seed: int) -> Counter[str]:
    plan = Plan(
        tables=10, rounds=300, seed=seed, rules=PRESETS["vegas"], slips=0.01, poor=0.3, counters=0.1, hole_carders=0.2
    )
    rounds, sees = Counter[str](), set[str]()

    def note(table: SimulatedTable) -> None:
        rounds.update(punter.patron for punter in table.punters.values() if punter.patron)
        sees.update(punter.patron for punter in table.punters.values() if punter.patron and punter.sees_the_hole)

    with opened(str(folder / f"{seed}.db"), plan) as floor:
        without_syncing(floor.crew)
        floor.play_a_shift(note)
        floor.end_the_shift(1)
        concerns = floor.crew.service.query(Reconcile(), "bench").figures.concerns
    named = {each.about.removeprefix("player ") for each in concerns if "hole-card" in each.kinds}
    stayed = {patron for patron in sees if rounds[patron] >= ROUNDS}
    return Counter(stayed=len(stayed), found=len(stayed & named), wronged=len(named - sees))


def measure(folder: Path, floors: int = 12) -> Figures:
    found = sum((_floor(folder, seed) for seed in range(FIRST_SEED, FIRST_SEED + floors)), Counter[str]())
    return {
        f"named after {ROUNDS} rounds or more, % of {found['stayed']}": 100 * found["found"] / found["stayed"],
        f"other players named, in {floors} shifts of 10 tables": found["wronged"],
    }
