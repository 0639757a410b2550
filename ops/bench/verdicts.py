"""Which thefts reach a shift's verdict, and how many honest shifts have a concern.

A shift of 20 tables is dealt once for each seed. Each theft and each awkward night then happens in a copy of it. The
thefts are judged with no tape, and the honest nights with 20 checks, which is the harder case for each.
"""

import shutil
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from copy import deepcopy
from pathlib import Path

from msgspec.structs import replace

from engine.blackjack.rules import PRESETS
from engine.refusal import Refusal
from ledger.analysis.concerns import concerns
from ledger.simulation.plan import Plan
from ledger.simulation.run import Floor, opened
from ops.bench.nights import NIGHTS
from ops.bench.rig import Figures, without_syncing
from ops.bench.scene import Scene
from ops.bench.suspects import FIRST_SEED
from ops.bench.thefts import THEFTS

RULES = replace(PRESETS["house"], three_card_pays=(100, 40, 30, 10, 5))
_CONTROLS = ("signature-needed", "not-permitted", "impossible-result")
"""Any other refusal is a mistake in the theft's own script."""

Grounds = set[tuple[str, str]]
"""The grounds of a shift's concerns: whom or what each is about, and its kind."""


def _grounds(dealt: Floor, happens: Callable[[Scene], None], checks: int) -> Grounds:
    original = dealt.crew.service
    floor = deepcopy(dealt, {id(original): None} | {id(table.tape): list(table.tape) for table in dealt.tables})
    copy = Path(original.address).with_suffix(".copy")
    floor.crew.connect(str(shutil.copyfile(original.address, copy)))
    with closing(floor.crew):
        without_syncing(floor.crew)
        floor.plan = replace(floor.plan, checks=checks)
        happens(Scene(floor.tables[0]))
        floor.end_the_shift(1)
        with floor.crew.service.snapshot() as pit:
            return {(ground.about, ground.kind) for each in concerns(pit, pit.shift()) for ground in each.grounds}


def _is_caught(dealt: Floor, theft: Callable[[Scene], None], anyway: Grounds) -> bool:
    try:
        return bool(_grounds(dealt, theft, 0) - anyway)
    except Refusal as refusal:
        if refusal.code not in _CONTROLS:
            raise
        return True


def measure(folder: Path, floors: int = 24, robbed: int = 8, first_seed: int = FIRST_SEED) -> Figures:
    caught, doubted = Counter[str](), Counter[str]()
    for number in range(floors):
        plan = Plan(tables=20, rounds=300, seed=first_seed + number, rules=RULES, slips=0.01, checks=20)
        with opened(str(folder / f"{number}.db"), plan) as dealt:
            without_syncing(dealt.crew)
            dealt.play_a_shift()
        doubted.update({name: bool(_grounds(dealt, night, 20)) for name, night in NIGHTS.items()})
        if number < robbed:
            anyway = _grounds(dealt, lambda scene: None, 0)
            caught.update({name: _is_caught(dealt, theft, anyway) for name, theft in THEFTS.items()})
    return {
        **{f"{name}: refused or in the verdict, % of {robbed}": 100 * caught[name] / robbed for name in THEFTS},
        "all thefts, % (target 95)": 100 * caught.total() / (robbed * len(THEFTS)),
        **{f"{name}: has a concern, % of {floors}": 100 * doubted[name] / floors for name in NIGHTS},
        "all honest nights, % (target 10 at most)": 100 * doubted.total() / (floors * len(NIGHTS)),
    }
