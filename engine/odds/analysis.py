"""All that is known of a rule set's odds, in one value that can be kept as JSON."""

from collections.abc import Collection, Sequence

from msgspec import Struct

from engine.blackjack.rules import Rules
from engine.blackjack.side_bets import CATEGORIES, SideBet, paytable
from engine.blackjack.turn import Move
from engine.cards import POINTS, Card, faces
from engine.odds.hands import fresh_shoe
from engine.odds.main_bet import main_bet
from engine.odds.side_bets import insurance_edge, side_bet
from engine.odds.strategy import Chart, Column, chart_of


class Analysis(Struct, frozen=True):
    """Every figure is per unit of its own bet, off a fresh shoe. An edge is positive for the house."""

    edge: float
    deviation: float
    covariance: float
    """Between two boxes of one round."""
    side_edges: dict[SideBet, float]
    side_deviations: dict[SideBet, float]
    insurance_edge: float
    strategy: dict[int, Column]
    """By the up card's points."""

    def best(self, cards: Sequence[Card], up: Card, legal: Collection[str]) -> Move:
        for move, _ in self.strategy[POINTS[up]].ranking(cards, legal):
            if move in legal:
                return move
        raise ValueError(f"These rules allow none of {sorted(legal)} on {faces(cards)}.")

    def cost(self, cards: Sequence[Card], up: Card, legal: Collection[str], move: str) -> float:
        """What `move` gives away to the best legal one, per unit of the hand's stake before the move."""
        ranking = self.strategy[POINTS[up]].ranking(cards, legal)
        costs: dict[str, float] = {each: cost for each, cost in ranking if each in legal}
        if move not in costs:
            raise ValueError(f"{move!r} is not a legal move on {faces(cards)}.")
        return costs[move] - min(costs.values())

    def chart(self) -> Chart:
        return chart_of(self.strategy)


def analyse(rules: Rules) -> Analysis:
    shoe = fresh_shoe(rules.decks)
    main = main_bet(rules, shoe)
    sides = {bet: side_bet(rules, bet) for bet in CATEGORIES if paytable(rules, bet)}
    return Analysis(
        edge=main.edge,
        deviation=main.deviation,
        covariance=main.covariance,
        side_edges={bet: edge for bet, (edge, _) in sides.items()},
        side_deviations={bet: deviation for bet, (_, deviation) in sides.items()},
        insurance_edge=insurance_edge(shoe),
        strategy=main.strategy,
    )
