"""What the house should win from the bets of a round, and how far chance may take it from that."""

from collections import defaultdict
from collections.abc import Iterable
from math import sqrt
from typing import Any

from msgspec import Struct

from engine.blackjack import round_events as e
from engine.blackjack import spots
from engine.odds.analysis import Analysis

Wager = e.BetPlaced | e.SideBetPlaced | e.InsuranceTaken | e.EvenMoneyTaken

_WAGERS = frozenset((e.BetPlaced, e.SideBetPlaced, e.InsuranceTaken, e.EvenMoneyTaken, e.BetWithdrawn))
_WINS = 0.43
"""About how often a hand beats the dealer, under any rules."""
_HEDGE = 0.9
"""Against an ace, about how much more of its bet a box loses when the dealer has blackjack than when not."""


class Action(Struct, gc=False):
    """Sums over rounds, in minor units and from the house's side. Doubles and splits are not in `staked`."""

    rounds: int = 0
    staked: int = 0
    win: int = 0
    theoretical: float = 0
    variance: float = 0

    def add(self, other: "Action") -> None:
        self.rounds += other.rounds
        self.staked += other.staked
        self.win += other.win
        self.theoretical += other.theoretical
        self.variance += other.variance

    @property
    def deviations(self) -> float:
        return (self.win - self.theoretical) / sqrt(self.variance) if self.variance else 0.0


def wagers(events: Iterable[e.RoundEvent]) -> list[Wager]:
    """Those that stood, once the players had finished changing their minds."""
    placed: dict[tuple[int, object], Any] = {}
    event: Any
    for event in events:
        # Exact types, because isinstance is several times slower and a shift has millions of events.
        if (kind := type(event)) in _WAGERS:
            if kind is e.BetWithdrawn:
                placed = {
                    at: bet
                    for at, bet in placed.items()
                    if event.seat not in (at[0], spots.box_of(at[0])) or event.side not in (None, at[1])
                }
            else:
                placed[event.seat, event.side if kind is e.SideBetPlaced else kind] = event
    return list(placed.values())


def action_of(placed: Iterable[Wager], win: int, odds: Analysis) -> Action:
    """One round's, for all of its boxes or for some."""
    action, bets, insured = Action(1, 0, win), dict[int, int](), 0.0
    riding = defaultdict[int, float](float)  # All that wins or loses with each box's hand.
    for wager in placed:
        if isinstance(wager, e.EvenMoneyTaken):
            insured += bets[wager.seat] / 2  # It pays just what a fully insured natural does.
            continue
        if spots.RIDER_AT.get(wager.seat) == "match":
            action.theoretical -= wager.amount * _WINS
            riding[spots.box_of(wager.seat)] += wager.amount / 2  # It swings half as far as chips, and with them.
            continue
        action.staked += wager.amount
        if isinstance(wager, e.BetPlaced):
            bets[wager.seat] = wager.amount
        elif isinstance(wager, e.InsuranceTaken):
            insured += wager.amount
        else:
            action.theoretical += wager.amount * odds.side_edges[wager.side]
            action.variance += (wager.amount * odds.side_deviations[wager.side]) ** 2

    action.theoretical += sum(bets.values()) * odds.edge + insured * odds.insurance_edge
    for spot, bet in bets.items():
        riding[spots.box_of(spot)] += bet
    main, squares = sum(riding.values()), sum(bet * bet for bet in riding.values())
    action.variance += squares * odds.deviation**2 + (main * main - squares) * odds.covariance
    if insured:
        # All of a round's insurance rides on one card, and wins when the main bets lose.
        ten = (1 - odds.insurance_edge) / 3
        action.variance += ten * (1 - ten) * 3 * insured * (3 * insured - 2 * _HEDGE * main)
    return action
