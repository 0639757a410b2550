"""The example casino and its staff, who key what happens on a simulated clock."""

from collections import deque
from datetime import datetime, time
from random import Random

from engine.commands.casino import FoundCasino
from engine.commands.command import Command
from engine.commands.patrons import Register
from engine.commands.staff import Hire
from engine.money import Chips, Currency, stacked
from engine.streams.casino import Settings
from engine.streams.staff import Role
from ledger.api.credentials import Pin, Ticket
from ledger.api.requests import Private, Request
from ledger.api.results.receipts import Answer
from ledger.auth import pins
from ledger.service.founding import found
from ledger.service.service import Service
from ledger.simulation.plan import PIN
from ledger.state.clock import Calendar, to_the_millisecond, zone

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
TERMINAL = "simulator"


def dealers_for(tables: int, wanted: int | None = None) -> list[str]:
    """An hour on and twenty minutes off takes four dealers for three tables."""
    many = wanted or tables + tables // 3 + 1
    return [*FIRST_DEALERS, *(f"dealer{n}" for n in range(len(FIRST_DEALERS) + 1, many + 1))][:many]


class Crew:
    def __init__(
        self,
        address: str,
        start: datetime,
        tables: int,
        strength: pins.Strength = pins.PUBLISHED,
        *,
        dealers: int | None = None,
        seed: int = 0,
    ) -> None:
        self.now = start
        found(address, CASINO, PIN, TERMINAL, now=self._clock, strength=strength)
        self.patrons, self._strength, self._luck = 0, strength, Random(f"{seed} tape")
        self.connect(address)
        self.resting = deque(dealers_for(tables, dealers))
        roles: dict[str, Role] = STAFF | dict.fromkeys(self.resting, "dealer")
        for name, role in roles.items():
            self.hire(name, role)

    def connect(self, address: str) -> None:
        self.service = Service(address, now=self._clock, open_to_readers=True, strength=self._strength, luck=self._luck)
        self._tickets: dict[str, Ticket] = {}

    def hire(self, name: str, role: Role) -> None:
        self.key(Hire(name, role), "mia", private=Private(new_pin=PIN))

    def close(self) -> None:
        self.service.close()

    def _clock(self) -> datetime:
        return to_the_millisecond(self.now)

    def _ticket(self, name: str) -> Ticket:
        if name not in self._tickets:
            self._tickets[name] = self.service.authenticate(Pin(name, PIN), TERMINAL)
        return self._tickets[name]

    def key(self, command: Command, actor: str, *signers: str, private: Private | None = None) -> Answer:
        return self.service.execute(self.request(command, actor, *signers, private=private))

    def request(self, command: Command, actor: str, *signers: str, private: Private | None = None) -> Request:
        return Request(
            command=command,
            actor=self._ticket(actor),
            signers=tuple(map(self._ticket, signers)),
            terminal=TERMINAL,
            private=private or Private(),
        )

    def register(self, credit: int) -> str:
        self.patrons += 1
        id = f"P{self.patrons}"
        self.key(Register(id, credit), "mia", private=Private(names={id: f"Example Patron {self.patrons}"}))
        return id


def racked(total: int, luck: Random) -> Chips:
    """A likely tray that is worth exactly this."""
    counts, left = {}, total
    for chip, share in ((50_000, 0.35), (10_000, 0.55), (2_500, 0.8), (500, 0.9), (100, 0.6), (50, 1)):
        counts[chip] = int(left * min(1, share * luck.uniform(0.9, 1.1) if share < 1 else 1)) // chip
        left -= chip * counts[chip]
    return stacked(counts)
