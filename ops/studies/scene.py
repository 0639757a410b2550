"""One more thing that happens at a simulated table, honest or not, before its shift ends."""

from collections.abc import Iterable
from datetime import timedelta

from engine.blackjack.spots import SEATS
from engine.commands.command import Command
from engine.commands.drop import CountBoxes
from engine.commands.drop_sheets import BoxCount
from engine.commands.play import Play
from engine.commands.seating import BuyIn, Leave
from engine.commands.tables import CloseTable, OpenTable
from ledger.api.results.receipts import Played
from ledger.simulation.any_table import MAXIMUM, MINIMUM, SimulatedTable
from ledger.simulation.crew import EURO, racked

FLOAT = 5_000_000


class Scene:
    """It has a free seat, and keeps the table's real tray in step. Amounts are in whole euros."""

    def __init__(self, table: SimulatedTable) -> None:
        self.table, self.crew, self.name, self.dealer = table, table.crew, table.name, table.dealer
        self.seat = next(seat for seat in SEATS if seat not in table.punters)
        self.chips = self.round = 0

    def key(self, command: Command, *people: str) -> None:
        """By default, by the boss and the dealer."""
        self.crew.key(command, *people or ("bob", self.dealer))

    def take(self, amount: int) -> None:
        self.table.tray -= 100 * amount

    def buy_in(self, amount: int) -> None:
        """With real cash."""
        self.key(BuyIn(self.name, self.seat, 100 * amount), self.dealer)
        self.take(amount)
        self.table.box += 100 * amount
        self.chips += 100 * amount

    def play(self, lines: Iterable[str], keyer: str | None = None, *, real: bool = False) -> None:
        """`#` is the seat. Whatever the log says that the players won leaves the tray."""
        for line in lines:
            self.crew.now += timedelta(seconds=30)
            felt = self.crew.key(Play(self.name, line.replace("#", str(self.seat))), keyer or self.dealer)
            assert isinstance(felt, Played)
            won = {spot: EURO.parse(str(net), signed=True) for spot, net in (felt.net or {}).items()}
            self.table.tray -= sum(won.values())
            self.chips, self.round = self.chips + won.get(str(self.seat), 0), felt.round
            if real:
                self.table.tape.append((self.crew.now, sum(won.values())))

    def leave(self) -> None:
        """With just what the log gives them."""
        self.key(Leave(self.name, self.seat, max(self.chips, 0)), self.dealer)

    def open_another(self, holds: int = FLOAT, *people: str, game: str = "blackjack") -> None:
        """Table X1. By default, it is opened by the boss and a dealer who is resting."""
        boss, dealer = people or ("bob", self.crew.resting[0])
        plan, chips = self.table.plan, racked(holds, self.table.luck)
        self.key(OpenTable("X1", plan.rules_name, plan.rules, MINIMUM, MAXIMUM, dealer, chips, game=game), boss, dealer)

    def close_another(self, holds: int, *people: str, box: int = 0) -> None:
        boss, dealer, *counters = people or ("bob", self.crew.resting[0], "cora", "cole")
        self.key(CloseTable("X1", racked(holds, self.table.luck)), boss, dealer)
        self.key(CountBoxes((BoxCount("X1", box),)), *counters)
