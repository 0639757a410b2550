"""The example casino and its staff, who key what happens on a simulated clock."""

from collections import deque
from datetime import datetime, time
from random import Random

from engine.accounting.money import Chips, Currency, stacked
from engine.commands.casino import FoundCasino
from engine.commands.command import Command
from engine.commands.patrons import Register
from engine.commands.staff import Hire
from engine.streams.casino import Settings
from engine.streams.staff import Role
from ledger.auth import pins
from ledger.auth.private import Private
from ledger.service.receipts import Answer
from ledger.service.writer import Ledger, Proof, Request
from ledger.simulation.plan import PIN
from ledger.state.clock import Calendar, to_the_millisecond, zone
from ledger.store.store import Store

EURO = Currency("EUR", 2)
CHIPS = (50, 100, 250, 500, 2_500, 10_000, 50_000, 100_000)
CASINO = FoundCasino(
    "Example Casino", EURO, "Europe/Tirane", time(6), Settings.usual(EURO, CHIPS), "mia", training=True
)
CALENDAR = Calendar(zone(CASINO.timezone), CASINO.day_starts)
STAFF: dict[str, Role] = {
    "bob": "boss",
    "cara": "cashier",
    "rick": "runner",
    "cora": "counter",
    "cole": "counter",
    "ada": "auditor",
}
FIRST_DEALERS = ("dan", "eve", "fay", "gus", "hal", "ivy")


class Crew:
    def __init__(self, store: Store, start: datetime, tables: int) -> None:
        self.now = start
        self.ledger = Ledger(store, "simulator", lambda: to_the_millisecond(self.now))
        self.patrons = 0
        # An hour on and twenty minutes off takes four dealers for three tables.
        dealers = [*FIRST_DEALERS, *(f"dealer{n}" for n in range(len(FIRST_DEALERS) + 1, 2 * tables + 2))]
        self.resting = deque(dealers[: tables + tables // 3 + 1])
        pin = pins.hash_pin(PIN)
        self.key(CASINO, "mia", private=Private({"mia": pin}))
        roles: dict[str, Role] = STAFF | dict.fromkeys(self.resting, "dealer")
        for name, role in roles.items():
            self.key(Hire(name, role), "mia", private=Private({name: pin}))

    def key(self, command: Command, actor: str, *signers: str, private: Private | None = None) -> Answer:
        return self.ledger.record(Request(command, Proof(actor), tuple(map(Proof, signers)), private=private))

    def register(self, credit: int) -> str:
        self.patrons += 1
        id = f"P{self.patrons}"
        self.key(Register(id, credit), "mia", private=Private.of_patrons({id: f"Example Patron {self.patrons}"}))
        return id


def racked(total: int, luck: Random) -> Chips:
    """A likely tray that is worth exactly this."""
    counts, left = {}, total
    for chip, share in ((50_000, 0.35), (10_000, 0.55), (2_500, 0.8), (500, 0.9), (100, 0.6), (50, 1)):
        counts[chip] = int(left * min(1, share * luck.uniform(0.9, 1.1) if share < 1 else 1)) // chip
        left -= chip * counts[chip]
    return stacked(counts)
