"""A simulated table. It knows where the chips and the cash really are, whatever gets keyed."""

from abc import ABC, abstractmethod
from datetime import datetime, timedelta
from random import Random

from engine.blackjack.round import Round
from engine.blackjack.spots import SEATS
from engine.commands.command import Command
from engine.commands.dealers import RotateDealers
from engine.commands.markers import IssueMarker, RepayMarker, TransferMarkers
from engine.commands.seating import BuyIn, Leave, Seat, Toke
from engine.commands.slips import RaiseSlip
from engine.commands.tables import CountTray, OpenTable
from engine.money import Chips, value
from engine.streams.slip import Kind
from engine.table.table_events import BLACKJACK
from ledger.simulation.crew import Crew, racked
from ledger.simulation.plan import Plan
from ledger.simulation.punters import HONEST, SPREAD, Punter

OPENER: Chips = ((50_000, 20), (10_000, 100), (2_500, 160), (500, 180), (100, 60), (50, 80))
MINIMUM, MAXIMUM = 500, 50_000
CREDIT = 2_000_000


def skimmed(guile: Random) -> int:
    """In one stint."""
    return 2_500 * guile.randint(1, 4) if guile.random() < 0.7 else 0


class SimulatedTable(ABC):
    def __init__(self, name: str, crew: Crew, plan: Plan, game: str = BLACKJACK) -> None:
        self.name, self.crew, self.plan = name, crew, plan
        self.luck = Random(f"{plan.seed} {name}")
        self.guile = Random(f"{plan.seed} {name} guile")
        self._skims_at: int | None = None
        self.tray, self.box, self.coupons, self.rounds = value(OPENER), 0, 0, 0
        self.unkeyed = 0
        """How many of its rounds the log never saw."""
        self.tape: list[tuple[datetime, int]] = []
        """This shift's rounds, as the camera saw them."""
        self.punters: dict[int, Punter] = {}
        self.owed: dict[str, int] = {}
        self.dealer, self.dealer_since = crew.resting.popleft(), crew.now
        self.keyed(OpenTable(name, plan.rules_name, plan.rules, MINIMUM, MAXIMUM, self.dealer, OPENER, game=game))

    def keyed(self, command: Command) -> None:
        """By the boss, with the dealer's signature."""
        self.crew.key(command, "bob", self.dealer)

    @property
    @abstractmethod
    def seconds_a_round(self) -> float: ...

    @abstractmethod
    def play(self) -> Round | None:
        """One round, and its felt if it has one."""

    def _between_rounds(self) -> None:
        luck, crew = self.luck, self.crew
        stint = self.plan.stint
        if self.rounds and self.rounds % stint == 0 if stint else crew.now - self.dealer_since >= timedelta(hours=1):
            crew.resting.append(self.dealer)
            self.dealer, self.dealer_since = crew.resting.popleft(), crew.now
            crew.key(RotateDealers(((self.name, self.dealer),)), "bob")
            self._begin_a_stint()
        if self.dealer == self.plan.skimmer:
            self._skim()
        for seat, punter in list(self.punters.items()):
            if luck.random() < (1 / 400 if punter.patron else 1 / 60):
                self.leave(seat)
        while len(self.punters) < 2 or (len(self.punters) < 6 and luck.random() < 1 / 25):
            self._arrive(luck.choice([seat for seat in SEATS if seat not in self.punters]))
        for seat, punter in self.punters.items():
            if punter.chips < 2 * min(SPREAD * punter.unit if punter.style != "flat" else punter.unit, MAXIMUM):
                self._buy_chips(seat, punter)
        if self.tray < 0.7 * value(OPENER):
            self.slip("fill", self.some_chips())
        elif self.tray > 1.3 * value(OPENER):
            self.slip("credit", self.some_chips())

    def _begin_a_stint(self) -> None:
        self._skims_at = None

    def _skim(self) -> None:
        if self._skims_at is None:
            self._skims_at = self.rounds + self.guile.randrange(20)
        if self._skims_at == self.rounds:
            self.tray -= skimmed(self.guile)

    def _arrive(self, seat: int) -> None:
        luck, plan = self.luck, self.plan
        counts = luck.random() < plan.counters
        punter = self.punters[seat] = Punter(
            luck.choice(plan.stakes),
            "counter" if counts else luck.choice(HONEST),
            poor=not counts and luck.random() < plan.poor,
            patron=self.crew.register(CREDIT) if counts or luck.random() < 0.25 else None,
        )
        punter.sees_the_hole = bool(punter.patron and plan.hole_carders) and self.guile.random() < plan.hole_carders
        if punter.patron:
            self.crew.key(Seat(self.name, seat, punter.patron), "bob")

    def _buy_chips(self, seat: int, punter: Punter) -> None:
        amount = punter.unit * self.luck.choice((20, 20, 30, 40))
        if punter.patron and self.luck.random() < 0.3 and self.owed.get(punter.patron, 0) + amount <= CREDIT:
            self.keyed(IssueMarker(self.name, punter.patron, amount))
            self.owed[punter.patron] = self.owed.get(punter.patron, 0) + amount
        else:
            self._key_a_buy_in(seat, amount)
            self.box += amount
        self.tray -= amount
        punter.chips += amount

    def _key_a_buy_in(self, seat: int, amount: int) -> None:
        self.crew.key(BuyIn(self.name, seat, amount), self.dealer)

    def leave(self, seat: int) -> None:
        punter = self.punters.pop(seat)
        if punter.patron and (owed := self.owed.pop(punter.patron, 0)):
            if repaid := min(owed, max(punter.chips, 0) // 10_000 * 10_000):
                self.keyed(RepayMarker(self.name, punter.patron, repaid, "chips"))
                self.tray += repaid
                punter.chips -= repaid
            if owed > repaid:
                self.crew.key(TransferMarkers(punter.patron), "bob", "cara")
        if punter.chips > 40 * punter.unit:
            self.crew.key(Toke(self.name, seat, punter.unit), self.dealer)
            punter.chips -= punter.unit
        self._key_a_leaving(seat, punter)

    def _key_a_leaving(self, seat: int, punter: Punter) -> None:
        self.crew.key(Leave(self.name, seat, max(punter.chips, 0)), self.dealer)

    def some_chips(self) -> Chips:
        return ((10_000, 20 * self.luck.randint(1, 3)), (2_500, 20 * self.luck.randint(1, 4)))

    def slip(self, kind: Kind, chips: Chips, *, moves: bool = True) -> None:
        self.crew.key(RaiseSlip(kind, self.name, chips), "bob", "cara", "rick", self.dealer)
        if moves:
            self.tray += value(chips) if kind == "fill" else -value(chips)

    def count(self) -> Chips:
        return racked(self.tray, self.luck)

    def spot_count(self) -> None:
        self.keyed(CountTray(self.name, self.count()))
