"""Which thefts reach a shift's verdict, and how many honest shifts have a concern.

A shift of 20 tables is dealt once for each seed. Each theft and each awkward night then happens in a copy of it. The
honest nights are judged with 20 checks of the tape, which is the harder case. The thefts are judged with none, and
those that pass are judged again with 20.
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
from ops.bench.rig import without_syncing
from ops.figures import Figures, at_least, at_most
from ops.studies.nights import NIGHTS
from ops.studies.scene import Scene
from ops.studies.suspects import FIRST_SEED
from ops.studies.thefts import THEFTS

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


def _is_caught(dealt: Floor, theft: Callable[[Scene], None], anyway: Grounds, checks: int) -> bool:
    try:
        return bool(_grounds(dealt, theft, checks) - anyway)
    except Refusal as refusal:
        if refusal.code not in _CONTROLS:
            raise
        return True


def measure(folder: Path, floors: int = 24, robbed: int = 8, first_seed: int = FIRST_SEED) -> Figures:
    caught, taped, doubted = Counter[str](), Counter[str](), Counter[str]()
    for number in range(floors):
        plan = Plan(tables=20, rounds=300, seed=first_seed + number, rules=RULES, slips=0.01, checks=20)
        with opened(str(folder / f"{number}.db"), plan) as dealt:
            without_syncing(dealt.crew)
            dealt.play_a_shift()
        doubted.update({name: bool(_grounds(dealt, night, 20)) for name, night in NIGHTS.items()})
        if number < robbed:
            anyway, on_tape = (_grounds(dealt, lambda scene: None, checks) for checks in (0, 20))
            for name, theft in THEFTS.items():
                if _is_caught(dealt, theft, anyway, 0):
                    caught[name] += 1
                else:
                    taped[name] += _is_caught(dealt, theft, on_tape, 20)
    thefts, nights = robbed * len(THEFTS), floors * len(NIGHTS)
    return {
        **{f"{name}: refused or in the verdict, % of {robbed}": 100 * caught[name] / robbed for name in THEFTS},
        **{f"{name}: or found on the tape, %": 100 * (caught + taped)[name] / robbed for name in taped},
        "all thefts, with no tape, %": at_least(95, 100 * caught.total() / thefts),
        "all thefts, with 20 checks of the tape, %": at_least(95, 100 * (caught + taped).total() / thefts),
        **{f"{name}: has a concern, % of {floors}": 100 * doubted[name] / floors for name in NIGHTS},
        "all honest nights, %": at_most(10, 100 * doubted.total() / nights),
    }
