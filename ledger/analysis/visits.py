"""A patron's play, gathered from round to sitting and from sitting to visit."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from msgspec import Struct, field

from engine.blackjack import round_events as e
from engine.blackjack import spots
from engine.blackjack.round import Round, evolve
from engine.blackjack.rules import Rules
from engine.table.positions import is_guest
from engine.table.stays import ABSENCE
from ledger.analysis.odds import odds_of
from ledger.analysis.played import Played, PlayedTable
from ledger.analysis.strategy import departure
from ledger.analysis.theory import action_of, wagers

PAUSE = timedelta(minutes=15)
"""A longer wait between bets is not time played."""


class Visit(Struct):
    """Or any part of one. Amounts are minor units, and expectations stay unrounded until they are shown."""

    patron: str
    began: datetime
    ended: datetime
    tables: list[str]
    time: timedelta = field(default_factory=timedelta)
    rounds: float = 0
    boxes: int = 0
    bet: float = 0
    result: int | None = 0
    """The patron's gain. It and the theoretical are unknown where an estimate lacks what it needs."""
    theoretical: float | None = 0
    mistakes: int = 0
    given_away: float = 0
    comps: float = 0
    estimated: bool = False
    goes_on: bool = False
    """Its chips went on to another opening, so it has no result until that one is joined to it."""

    def join(self, later: "Visit") -> None:
        """Time at two tables at once is counted once."""
        waited = later.began - self.ended
        self.time += max(later.time + (waited if waited <= PAUSE and not self.estimated else timedelta()), timedelta())
        self.ended = max(self.ended, later.ended)
        self.tables += [table for table in later.tables if table not in self.tables]
        self.rounds += later.rounds
        self.boxes += later.boxes
        self.bet += later.bet
        self.result = None if self.result is None or later.result is None else self.result + later.result
        self.theoretical = (
            None if self.theoretical is None or later.theoretical is None else self.theoretical + later.theoretical
        )
        self.comps += later.comps
        self.goes_on = later.goes_on
        self.mistakes += later.mistakes
        self.given_away += later.given_away


def measured(opening: PlayedTable, patron: str | None = None) -> list[Visit]:
    return joined(_rounds(opening, patron), PAUSE)


def joined(parts: Iterable[Visit], within: timedelta = ABSENCE) -> list[Visit]:
    whole: list[Visit] = []
    for part in sorted(parts, key=lambda part: (part.patron, part.began)):
        if whole and whole[-1].patron == part.patron and part.began - whole[-1].ended <= within:
            whole[-1].join(part)
        else:
            whole.append(part)
    return whole


def _rounds(opening: PlayedTable, only: str | None) -> Iterator[Visit]:
    for played in opening.rounds:
        for player in played.seats:
            if not is_guest(player) and only in (None, player):
                yield _rated(player, played, opening)


def _rated(patron: str, played: Played, opening: PlayedTable) -> Visit:
    rules, seats = opening.game.rules, played.seats[patron]
    odds, placed = odds_of(rules), [wager for wager in wagers(played.events) if wager.seat in seats]
    bets = [wager for wager in placed if isinstance(wager, e.BetPlaced | e.SideBetPlaced)]
    if played.by_result:
        placed = list(bets)
    theoretical, costs = action_of(bets, 0, odds).theoretical, list(_departures(played, seats, rules))
    return Visit(
        patron,
        played.began,
        played.ended,
        [opening.table],
        time=played.ended - played.began,
        rounds=1,
        boxes=len(seats),
        bet=sum(wager.amount for wager in bets if isinstance(wager, e.BetPlaced)),
        result=sum(played.paid[seat] + played.paid.get(spots.spot(seat, "match"), 0) for seat in seats),
        theoretical=theoretical,
        # What is not a bet is insurance or even money, which basic strategy never takes.
        mistakes=len(costs) + len(placed) - len(bets),
        given_away=sum(costs) + action_of(placed, 0, odds).theoretical - theoretical,
    )


def _departures(played: Played, seats: list[int], rules: Rules) -> Iterator[float]:
    round = Round()
    for event in () if played.by_result else played.events:
        if isinstance(event, e.Decision) and event.seat in seats and (found := departure(round, event, rules)):
            yield found.cost
        evolve(round, event)
