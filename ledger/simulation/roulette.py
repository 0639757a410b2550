"""A simulated roulette table. Only its money is keyed, and of its buy-ins only a patron's."""

from engine.commands.ratings import Rate
from engine.streams.casino import GameTerms
from ledger.simulation.any_table import SimulatedTable
from ledger.simulation.crew import Crew
from ledger.simulation.plan import Plan
from ledger.simulation.punters import Punter

TERMS = GameTerms("roulette", pace=38, edge=2_700)
_POCKETS = 37


class RouletteTable(SimulatedTable):
    def __init__(self, name: str, crew: Crew, plan: Plan) -> None:
        super().__init__(name, crew, plan, TERMS.game)

    @property
    def seconds_a_round(self) -> float:
        return 3600 / (TERMS.pace or 1)

    def play(self) -> None:
        self._between_rounds()
        for punter in self.punters.values():
            covered = self.luck.choice((18, 18, 12, 6, 4))
            net = punter.unit * (36 // covered - 1 if self.luck.randrange(_POCKETS) < covered else -1)
            punter.settle(net)
            self.tray -= net
        self.rounds += 1

    def _arrive(self, seat: int) -> None:
        super()._arrive(seat)
        if self.punters[seat].patron:
            self.crew.key(Rate(self.name, seat, self.punters[seat].unit), "bob")

    def _key_a_buy_in(self, seat: int, amount: int) -> None:
        if self.punters[seat].patron:
            super()._key_a_buy_in(seat, amount)

    def _key_a_leaving(self, seat: int, punter: Punter) -> None:
        if punter.patron:
            super()._key_a_leaving(seat, punter)
