"""Whether `report variances` names a skimming dealer, and nobody else, over 45 shifts of 6 tables.

A few floors go through `simulate` and the report itself. The many others spare the database: their players bet as the
simulator's do, only a round with a keying error is dealt, and the report's own search is given the counts.
"""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from random import Random

from engine.blackjack.rules import PRESETS
from engine.blackjack.settlement import Game
from ledger.analysis.variances.keying_errors import Leg
from ledger.analysis.variances.skimming import FLAG_AT, Watched, suspicions
from ledger.reports.variances import ReportVariances
from ledger.service.service import Service
from ledger.simulation import miskeying
from ledger.simulation.any_table import skimmed
from ledger.simulation.crew import CASINO, CHIPS, EURO, dealers_for
from ledger.simulation.dealing import LiveShoe
from ledger.simulation.plan import Plan
from ledger.simulation.punters import HONEST, Punter
from ledger.simulation.run import simulate
from ops.studies.suspects import FIRST_SEED, FLOORS, STAKES

SHIFTS, TABLES, STINTS, STINT, HIGHEST = 45, 6, 3, 50, 20_000
GAME = Game(PRESETS["house"], EURO, CHIPS[0])
THIEF = "eve"


def _counts(seed: int, one_in: int, odd: bool, thief: str | None) -> Iterator[Watched]:
    """One count a table and shift, which is the least that a casino makes."""
    luck, dealers = Random(f"{seed} {thief}"), dealers_for(TABLES)
    shoe = LiveShoe(GAME, luck)
    for _ in range(SHIFTS * TABLES):
        swing, stakes, punters = 0, Counter[int](), dict[int, Punter]()
        crew = luck.sample(dealers, STINTS)
        for number in range(STINTS * STINT):
            if not number % 30:
                punters = {
                    seat: Punter(luck.choice(STAKES), luck.choice(HONEST)) for seat in range(1, luck.randint(3, 7))
                }
            for punter in punters.values():
                stakes[min(punter.bet(0, luck), HIGHEST)] += 1
                punter.settle(luck.choice((-1, 1)))
            if one_in and luck.random() < 1 / one_in:
                words, round = shoe.deal(punters, HIGHEST)
                error = miskeying.an_odd_error if odd and luck.random() < 0.5 else miskeying.an_error
                miskeyed = error(words, round, GAME, luck)
                keyed = miskeying.settled_as(miskeyed.words, GAME)
                swing += (sum(keyed.net.values()) if keyed else 0) - sum(round.net.values()) - miskeyed.overpaid
        swing -= skimmed(luck) if thief in crew else 0
        yield Watched(Leg(swing, STINTS * STINT, stakes), dict.fromkeys([*crew, luck.choice(("bob", "bea"))], 1))


def named(one_in: int, odd: bool, thief: str | None, seed: int) -> list[str]:
    _, chances = suspicions(list(_counts(seed, one_in, odd, thief)), CHIPS, CASINO.settings.large)
    return [name for name, chance in chances.items() if chance >= FLAG_AT]


def _named_by_the_report(folder: Path, thief: str | None, seed: int) -> list[str]:
    plan = Plan(
        tables=TABLES, rounds=STINTS * STINT, shifts=SHIFTS, seed=seed, slips=0.01,
        skimmer=thief, stint=STINT, stakes=STAKES, highest_bet=HIGHEST,
    )  # fmt: skip
    simulate(database := str(folder / f"{thief}-{seed}.db"), plan)
    with closing(Service(database, open_to_readers=True)) as service:
        return [
            person.name for person in service.query(ReportVariances(days=31), "bench").figures.people if person.flagged
        ]


def measure(folder: Path, floors: int = 60, whole: int = 2) -> dict[str, float]:
    searches = {name: (partial(named, *how), floors) for name, how in FLOORS.items()}
    searches["1 in 100, through the database"] = partial(_named_by_the_report, folder), whole
    found = {}
    with ProcessPoolExecutor() as pool:
        for name, (search, many) in searches.items():
            for thief, what in (
                (THIEF, "the skimmer is named, and alone"),
                (None, "nobody is named on an honest floor"),
            ):
                answers = pool.map(partial(search, thief), range(FIRST_SEED, FIRST_SEED + many))
                right = sum(answer == ([thief] if thief else []) for answer in answers)
                found[f"{name}: {what}, % of {many}"] = 100 * right / many
    return found
