"""The running totals of each sitting at one opening of a table, so that a visit needs no replay."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from engine.money import Chips

ABSENCE = timedelta(hours=4)
"""A longer one ends a visit."""


class SittingTotals(Struct, omit_defaults=True, gc=False):
    """The player's own stream is given a copy when the sitting ends, so these fields are part of the log's format."""

    opening: str
    number: int
    """Of the sittings at that opening."""
    began: datetime
    ended: datetime | None = None
    seatless: bool = False
    """Chips passed to or from a patron who had no seat. It ends as it begins."""
    to: str | None = None
    """The table at which it went on, after a roll or a move."""
    goes_on: bool = False
    """Its chips went there unseen, so that its result waits for that sitting's."""
    carried: int = 0
    """What the sittings that went on into this one had left them with, by the log."""
    put_in: int = 0
    """All else that changed their chips, and was neither a win nor a loss."""
    bought: int = 0
    won: int = 0
    unlogged: bool = False
    seen: int | None = None
    staked: int = 0
    rounds: int = 0
    averages: tuple[tuple[datetime, int], ...] = ()
    """Each rating by eye, and its time. A pause is 0."""
    coloured: Chips = ()
    """The chips that they were given in colour-ups."""


class ColourUp(Struct, frozen=True, gc=False):
    position: int
    amount: int
    by: tuple[str, ...]
    after_rounds: int
    """How many the player had played by then."""


class Stay(Struct, omit_defaults=True, gc=False):
    """A sitting as its table knows it. No value in it is changed in place, so a shallow copy is a whole one."""

    player: str
    totals: SittingTotals
    first: int
    """The position at which it began."""
    first_round: int
    last: int | None = None
    last_round: int = 0
    guests: tuple[str, ...] = ()
    """The names that its player had before they were known."""
    named: tuple[int, int] | None = None
    """The position and the round from which it has had its present name, if that came later."""
    cash: dict[date, int] = {}
    movements: tuple[int, ...] = ()
    """The positions of its buy-ins, markers, ratings and the like."""
    last_colour_up: ColourUp | None = None

    def copy(self) -> "Stay":
        return replace(self, totals=replace(self.totals))

    def holds(self, position: int) -> bool:
        return self.first <= position <= (self.last or position)


class Stays(Struct):
    begun: int = 0
    running: dict[str, Stay] = {}
    ended: list[Stay] = []

    def copy(self) -> "Stays":
        running = {name: stay.copy() for name, stay in self.running.items()}
        return Stays(self.begun, running, [stay.copy() for stay in self.ended])

    def of(self, player: str) -> list[Stay]:
        """Oldest first."""
        ended = [stay for stay in self.ended if stay.player == player]
        return [*ended, self.running[player]] if player in self.running else ended

    @property
    def every(self) -> list[Stay]:
        return [*self.ended, *self.running.values()]

    def numbered(self, number: int) -> Stay:
        return next(stay for stay in self.every if stay.totals.number == number)

    def since(self, player: str, position: int) -> Stay | None:
        """The one that was running then, or else their next."""
        sat = (stay for stay in self.of(player) if not stay.totals.seatless)
        return next((stay for stay in sat if (stay.last or position) >= position), None)

    def with_movement(self, position: int) -> Stay | None:
        return next((stay for stay in self.every if position in stay.movements), None)

    def at(self, player: str, position: int) -> Stay | None:
        return next((stay for stay in self.of(player) if stay.holds(position)), None)

    def in_round(self, player: str, number: int) -> Stay | None:
        sat = (stay for stay in reversed(self.of(player)) if not stay.totals.seatless)
        return next((stay for stay in sat if stay.first_round <= number), None)


def last_visit(sittings: Iterable[SittingTotals]) -> list[SittingTotals]:
    """Oldest first."""
    visit: list[SittingTotals] = []
    left: datetime | None = None
    for sitting in sorted(sittings, key=lambda sitting: sitting.began):
        if left and sitting.began - left > ABSENCE:
            visit = []
        if not visit:
            left = sitting.ended
        elif left:
            left = sitting.ended and max(left, sitting.ended)
        visit.append(sitting)
    return visit
