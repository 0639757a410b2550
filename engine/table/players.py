"""Who is at a table, and how they stand."""

from datetime import date

from msgspec import Struct


class Player(Struct, gc=False):
    """A running position. `cash` is a guest's cash in on `cash_day`; a patron's is summed over all tables."""

    brought: int = 0
    bought: int = 0
    won: int = 0
    tipped: int = 0
    repaid: int = 0
    cash: int = 0
    cash_day: date | None = None

    @property
    def position(self) -> int:
        return self.brought + self.bought + self.won - self.tipped - self.repaid

    def cash_on(self, day: date) -> int:
        return self.cash if self.cash_day == day else 0


def guest_name(table: str, number: int) -> str:
    """The space keeps guests apart from patrons, whose ids have none."""
    return f"guest {table}-{number}"


def is_guest(player: str) -> bool:
    return " " in player
