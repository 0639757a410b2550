"""Who is at a table, and how they stand."""

from collections.abc import Mapping
from datetime import date

from msgspec import Struct

ANYONE = "a player"
"""Someone with neither a seat nor an id. Like a guest's, the name has a space."""


class Player(Struct, gc=False):
    """A running position. `cash` is a guest's cash in by gaming day; a patron's is summed over all tables.

    A roll stores it in the log, so its fields are part of the log's format.
    """

    brought: int = 0
    bought: int = 0
    won: int = 0
    tipped: int = 0
    repaid: int = 0
    cash: dict[date, int] = {}
    average: int = 0
    """The bet that a boss has rated them at."""
    paused: bool = False
    in_for: int | None = None
    """They came from another table with chips that nobody saw, and had put in this much."""

    @property
    def position(self) -> int:
        return self.brought + self.bought + self.won - self.tipped - self.repaid

    def cash_on(self, day: date) -> int:
        return self.cash.get(day, 0)

    def tally(self, day: date, amount: int) -> None:
        # A new dict, because an event may hold the old one.
        self.cash = self.cash | {day: self.cash_on(day) + amount}


def guest_name(table: str, number: int) -> str:
    """The space keeps guests apart from patrons, whose ids have none."""
    return f"guest {table}-{number}"


def is_guest(player: str) -> bool:
    return " " in player


def in_the_end(identified: Mapping[str, str]) -> dict[str, str]:
    """A guest may turn out to be a described guest, who then gives a name."""

    def last(name: str) -> str:
        return last(identified[name]) if name in identified else name

    return {guest: last(guest) for guest in identified}
