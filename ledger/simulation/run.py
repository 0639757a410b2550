"""Playing a plan into a new database."""

import heapq
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import timedelta
from random import Random
from typing import cast

from engine.commands.casino import ChangeSettings
from engine.commands.drop import CountBoxes
from engine.commands.drop_sheets import BoxCount
from engine.commands.shifts import CloseShift, OpenShift
from engine.commands.tables import CloseTable, RollTable
from engine.money import value
from engine.refusal import Facts, Refusal, listed
from ledger.api.results.receipts import ShiftReceipt
from ledger.simulation import faults
from ledger.simulation.any_table import SimulatedTable
from ledger.simulation.blackjack import ROUNDS_AN_HOUR, BlackjackTable
from ledger.simulation.crew import CALENDAR, Crew, dealers_for
from ledger.simulation.plan import Fault, Plan, Planted
from ledger.simulation.roulette import TERMS, RouletteTable
from ledger.simulation.surveillance import check_a_sample
from ledger.state import clock

SHIFTS = ("day", "swing", "grave")
SHIFT = timedelta(hours=8)
MOST_PLAY = timedelta(hours=7, minutes=30)


def simulate(address: str, plan: Plan, progress: Callable[[int], None] = lambda rounds: None) -> list[Planted]:
    with opened(address, plan) as floor:
        for _ in floor.shifts(lambda table: progress(floor.played)):
            pass
        return floor.planted


@contextmanager
def opened(address: str, plan: Plan) -> Iterator["Floor"]:
    if len(plan.faults) + plan.faults.count("wrong-table") > plan.tables:
        raise Refusal("usage", "Each fault needs a table of its own, and wrong-table two.", Facts("more-tables"))
    tables = plan.tables + plan.roulette
    dealers = dealers_for(tables, plan.dealers)
    if not {plan.skimmer, plan.thief} <= {None, *dealers}:
        raise Refusal("usage", f"A skimmer or a thief is one of the dealers: {listed(dealers[:6], 'or')}.")
    day = plan.day or CALENDAR.gaming_day(clock.now()) - timedelta(days=1 + plan.shifts // 3)
    start = CALENDAR.start_of(day) + timedelta(hours=2)
    with closing(Crew(address, start, tables, dealers=plan.dealers, seed=plan.seed)) as crew:
        yield Floor(crew, plan)


class Floor:
    def __init__(self, crew: Crew, plan: Plan) -> None:
        self.crew, self.plan = crew, plan
        self.luck, self.start = Random(plan.seed), crew.now
        if plan.roulette:
            crew.key(ChangeSettings({}, TERMS), "mia")
        if plan.checks:
            crew.hire("sam", "surveillance")
        self.shift = self._open_shift(0)
        self.tables: list[SimulatedTable] = [
            BlackjackTable(f"BJ{n}", crew, plan, short_of_tens=0.25 if n <= plan.short_shoes else 0)
            for n in range(1, plan.tables + 1)
        ]
        self.tables += [RouletteTable(f"AR{n}", crew, plan) for n in range(1, plan.roulette + 1)]
        self.played = 0
        self.due: dict[str, tuple[Fault, int, SimulatedTable]] = {}
        """By table: its fault, the round to plant it from, and the neighbour that it may need."""
        self.planted: list[Planted] = []

    def shifts(self, after_a_round: Callable[[SimulatedTable], None] = lambda table: None) -> Iterator[str]:
        """Plays each, and yields its name once it is counted and its tape is checked."""
        for number in range(1, self.plan.shifts + 1):
            if number == self.plan.shifts:
                self._choose_faults()
            shift = self.shift
            self.play_a_shift(after_a_round)
            self.end_the_shift(number)
            yield shift
            for table in self.tables:
                table.tape.clear()

    def _open_shift(self, number: int) -> str:
        self.crew.now = max(self.crew.now, self.start + number * SHIFT)
        return cast(ShiftReceipt, self.crew.key(OpenShift(SHIFTS[number % len(SHIFTS)]), "bob")).shift

    def _choose_faults(self) -> None:
        free = self.luck.sample(self.tables[: self.plan.tables], self.plan.tables)
        for fault in self.plan.faults:
            table = free.pop()
            when = table.rounds + self.luck.randint(1, max(1, self.plan.rounds * 3 // 4))
            self.due[table.name] = fault, when, free.pop() if fault == "wrong-table" else table

    def play_a_shift(self, after_a_round: Callable[[SimulatedTable], None] = lambda table: None) -> None:
        """Tables keep a real pace, or a faster one where the rounds would not fit the shift."""
        crew, rounds = self.crew, self.plan.rounds
        haste = min(1, MOST_PLAY / timedelta(hours=rounds / ROUNDS_AN_HOUR[-1]))
        to_play = self.played + rounds * self.plan.tables
        queue = [(crew.now, index, 1) for index in range(len(self.tables))]
        while queue:
            crew.now, index, number = heapq.heappop(queue)
            table = self.tables[index]
            round = table.play()
            if round and table.name in self.due:
                fault, when, neighbour = self.due[table.name]
                if fault not in faults.AT_THE_COUNT and table.rounds >= when:
                    off, detail = faults.after_a_round(fault, table, neighbour, round)
                    self._note(table, detail, off, table.rounds - table.unkeyed)
            if number == rounds // 2:
                table.spot_count()
            # A wheel turns for as long as cards are dealt.
            if number < rounds if round else self.played < to_play:
                takes = timedelta(seconds=haste * table.seconds_a_round * table.luck.uniform(0.8, 1.2))
                heapq.heappush(queue, (crew.now + takes, index, number + 1))
            self.played += round is not None
            after_a_round(table)

    def _note(self, table: SimulatedTable, detail: str | None, off: int, round: int | None = None) -> None:
        if detail:
            fault, _, neighbour = self.due.pop(table.name)
            other = None if neighbour is table else neighbour.name
            self.planted.append(Planted(fault, table.name, self.shift, detail, round, abs(off), other))

    def end_the_shift(self, number: int) -> None:
        crew, last = self.crew, number == self.plan.shifts
        crew.now += timedelta(minutes=2)
        following = self.shift if last else self._open_shift(number)
        for table in self.tables:
            if last:
                for seat in list(table.punters):
                    table.leave(seat)
            chips = table.count()
            if table.name in self.due and self.due[table.name][0] in faults.AT_THE_COUNT:
                chips, detail = faults.at_the_count(self.due[table.name][0], table, chips)
                self._note(table, detail, value(chips) - table.tray)
            table.keyed(CloseTable(table.name, chips) if last else RollTable(table.name, chips))
        crew.key(CloseShift(), "bob")
        crew.now += timedelta(minutes=5)
        for table in self.tables:
            crew.key(CountBoxes((BoxCount(table.name, table.box, coupons=table.coupons),)), "cora", "cole")
            table.box = table.coupons = 0
        if self.plan.checks:
            check_a_sample(crew, self.shift, self.plan.checks, {table.name: table.tape for table in self.tables})
        self.shift = following
