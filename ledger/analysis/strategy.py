"""Where a decision departed from basic strategy, and what that gave away."""

from msgspec import Struct

from engine.blackjack import round_events as e
from engine.blackjack.round import Round
from engine.blackjack.rules import Rules
from engine.blackjack.turn import Move, legal_moves
from engine.blackjack.words import MOVE_OF
from ledger.analysis.odds import odds_of


class Departure(Struct, frozen=True):
    """`cost` is an expectation, in minor units: nobody is paid it."""

    made: Move
    best: Move
    cost: float


def departure(round: Round, decision: e.Decision, rules: Rules) -> Departure | None:
    """`round` is the felt just before the decision. Basic strategy says nothing of a round outside the rules."""
    if round.irregular:
        return None
    odds, made, legal = odds_of(rules), MOVE_OF[type(decision)], legal_moves(round, rules)
    hand, up = round.boxes[decision.seat].hands[decision.hand], round.dealer[0]
    if made not in legal or (best := odds.best(hand.cards, up, legal)) == made:
        return None
    return Departure(made, best, hand.stake * odds.cost(hand.cards, up, legal, made))
