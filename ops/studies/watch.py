"""How well `report watch` tells a counter or a short shoe from chance, and whether the engine plays to its edge.

Rounds are dealt through the real engine, with no database, and go to the report's own lookouts and thresholds.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from math import sqrt
from pathlib import Path
from random import Random
from statistics import fmean, median

from msgspec.structs import replace

from engine.blackjack.rules import PRESETS, Rules
from engine.blackjack.settlement import Game
from engine.blackjack.spots import SEATS
from ledger.analysis.counting import Counting
from ledger.analysis.decks import Decks
from ledger.analysis.leads import Lookout, Trial, sift
from ledger.analysis.lookouts import keep_watch
from ledger.analysis.odds import odds_of
from ledger.analysis.played import Counted, Mishap, Played, PlayedTable
from ledger.analysis.theory import Action, action_of, wagers
from ledger.simulation.any_table import MAXIMUM
from ledger.simulation.blackjack import ROUNDS_AN_HOUR
from ledger.simulation.crew import CHIPS, EURO
from ledger.simulation.dealing import LiveShoe
from ledger.simulation.punters import HONEST, Punter, Style

HOUSE = Game(PRESETS["house"], EURO, CHIPS[0])
UNIT = 1_000
"""Its half and its 3:2 are whole chips, so no payout is rounded."""
TABLES, HOURS = 50, 8
STYLES: tuple[Style, ...] = ("flat", "random", "progression")
SHIFT, TIME = "2026-01-01/day", datetime(2026, 1, 1, tzinfo=UTC)
VOIDS, MISPAYS, SHORT_COUNTS = 1 / 500, 1 / 300, 1 / 10
"""The honest mistakes of a clean floor: a round's chance of each, and a count's."""


def deal(shoe: LiveShoe, punters: dict[int, Punter], number: int, dealer: str = "dan") -> Played:
    call = shoe.play(punters, MAXIMUM)[1]
    paid = call.round.net
    for seat, net in paid.items():
        punters[seat].settle(net)
    seats = {str(punter.patron): [seat] for seat, punter in punters.items()}
    return Played(number, TIME, TIME, dealer, call.events, seats, paid)


def session(seed: str, styles: Sequence[Style], rounds: int) -> PlayedTable:
    """The same players throughout, named for their style and seat."""
    shoe = LiveShoe(HOUSE, Random(seed))
    punters = {seat: Punter(UNIT, style, patron=f"{style} {seat}") for seat, style in enumerate(styles, 1)}
    return PlayedTable("BJ1", SHIFT, HOUSE, [deal(shoe, punters, number) for number in range(1, rounds + 1)])


def shift(seed: str, table: str, dealers: Sequence[str], boss: str, short_of_tens: float = 0) -> PlayedTable:
    """An hour for each dealer, at a real pace, with honest players who come and go."""
    luck = Random(seed)
    shoe, punters = LiveShoe(HOUSE, luck, short_of_tens), dict[int, Punter]()
    rounds, hours = list[Played](), 0.0
    while hours < len(dealers):
        punters = {seat: punter for seat, punter in punters.items() if luck.random() > 1 / 100}
        while not punters or (len(punters) < len(SEATS) and luck.random() < 1 / 30):
            seat = luck.choice([seat for seat in SEATS if seat not in punters])
            name = f"guest {table}-{len(rounds)}-{seat}"
            punters[seat] = Punter(UNIT, luck.choice(HONEST), poor=luck.random() < 0.3, patron=name)
        dealer, mistake = dealers[int(hours)], luck.random()
        played = deal(shoe, punters, len(rounds) + 1, dealer)
        if mistake < VOIDS:
            played = replace(played, seats={}, mishaps=[Mishap("void", (boss, dealer), 0)])
        elif mistake < VOIDS + MISPAYS:
            played = replace(played, mishaps=[Mishap("mispay", (boss, dealer), 0)])
        rounds.append(played)
        hours += 1 / ROUNDS_AN_HOUR[len(punters) - 1]

    def variance() -> int:
        return -UNIT * (luck.random() < SHORT_COUNTS)

    counts = [
        Counted("tray", dealers[hour : hour + 2], (boss, dealers[hour]), variance()) for hour in range(0, HOURS, 2)
    ]
    box = Counted("box", sorted(set(dealers)), ("cora", "cole"), variance())
    return PlayedTable(table, SHIFT, HOUSE, rounds, [*counts, box])


def clean_floor(seed: str, tables: int) -> Iterator[PlayedTable]:
    """Four dealers take turns at three tables, and a boss has six."""
    for table in range(tables):
        crew = [f"dealer{table // 3}{'abcd'[(table % 3 + hour) % 4]}" for hour in range(HOURS)]
        yield shift(f"{seed} {table}", f"BJ{table + 1}", crew, f"boss{table // 6}")


def trials(lookout: Lookout, opening: PlayedTable) -> list[Trial]:
    lookout.add(opening)
    return list(lookout.trials())


def flagged(trial: Trial, tests: int) -> bool:
    """On a floor that gives so many tests of its kind in all."""
    rest_of_the_floor = Trial("", 0, "", chance=1, looks=max(tests - trial.looks, 0))
    return bool(sift([trial, rest_of_the_floor]).leads)


def false_leads(shifts: int, tables: int = TABLES) -> dict[str, float]:
    floors = [keep_watch(clean_floor(f"clean {number}", tables), EURO) for number in range(shifts)]
    found = [{lookout.kind: sifted for lookout, sifted in floor.items()} for floor in floors]
    leads = [sum(len(sifted.leads) for sifted in floor.values()) for floor in found]
    tests = {f"{kind}_tests": median(floor[kind].tests for floor in found) for kind in found[0]}
    return {"clean_shifts": shifts, "leads_a_clean_shift": fmean(leads), "most_leads_in_a_shift": max(leads)} | tests


def counters(each: int, tests: int) -> dict[str, float]:
    """So many counters at each size of table, from heads-up to six players. The honest ones are their company."""
    caught, honest = Counter[int](), list[Trial]()
    for players in range(1, 7):
        for number in range(each):
            company = [STYLES[(number + seat) % len(STYLES)] for seat in range(1, players)]
            opening = session(f"counter {players} {number}", ["counter", *company], 300)
            counter, *others = trials(Counting(EURO), opening)
            caught[players] += flagged(counter, tests)
            honest += others
    # Heads-up, the count and a progression follow the very same cards.
    for number in range(3 * each):
        honest += trials(Counting(EURO), session(f"progression {number}", ["progression"], 300))
    return {
        "counters": 6 * each,
        "counters_flagged_percent": 100 * caught.total() / (6 * each),
        **{f"counters_flagged_percent_at_{players}": 100 * count / each for players, count in caught.items()},
        "honest_bettors": len(honest),
        "honest_flagged_percent": 100 * fmean(flagged(trial, tests) for trial in honest),
        "honest_flagged_percent_if_tested_alone": 100 * fmean(flagged(trial, 1) for trial in honest),
    }


def short_shoes(shifts: int, tests: int) -> dict[str, float]:
    openings = (shift(f"short {number}", "BJ1", ["dan"] * HOURS, "bob", 0.25) for number in range(shifts))
    caught = [flagged(trials(Decks(), opening)[0], tests) for opening in openings]
    return {"short_shoes": shifts, "short_shoes_flagged_percent": 100 * fmean(caught)}


def edge(name: str, rounds: int, boxes: int = 3, seed: str = "edge") -> dict[str, float]:
    """Shuffled every round, as the analysis assumes. The error is from the rounds' own scatter."""
    rules: Rules = replace(PRESETS[name], penetration=0.001)
    shoe, odds = LiveShoe(replace(HOUSE, rules=rules), Random(f"{seed} {name}")), odds_of(rules)
    punters, total, squares = {seat: Punter(UNIT) for seat in SEATS[:boxes]}, Action(), 0
    for number in range(rounds):
        played = deal(shoe, punters, number)
        action = action_of(wagers(played.events), -sum(played.paid.values()), odds)
        total.add(action)
        squares += action.win**2
    scatter = sqrt(squares - total.win**2 / rounds)
    return {
        f"{name}_boxes": rounds * boxes,
        f"{name}_edge_computed": 100 * odds.edge,
        f"{name}_edge_dealt": 100 * total.win / total.staked,
        f"{name}_standard_error": 100 * scatter / total.staked,
        f"{name}_errors_apart": (total.win - total.theoretical) / scatter,
        f"{name}_deviation_dealt_over_computed": scatter / sqrt(total.variance),
    }


def measure(folder: Path) -> dict[str, float]:
    """It writes no files, so `folder` is not used."""
    floor = false_leads(shifts=8)
    return (
        floor
        | counters(100, round(floor["count_tests"]))
        | short_shoes(50, round(floor["shoe_tests"]))
        | edge("house", 400_000)
        | edge("vegas", 200_000)
    )
