"""The main bet under basic strategy: every deal against every up card, put together."""

from collections import defaultdict
from math import sqrt
from typing import NamedTuple

from engine.blackjack.rules import Rules
from engine.blackjack.turn import Move
from engine.odds.box import Box, Chances, Result, blend
from engine.odds.dealer import NATURAL
from engine.odds.hands import VALUES, Shoe, hand_of
from engine.odds.splits import split
from engine.odds.strategy import Column, Ranking
from engine.odds.totals import Totals, Values, best_of


class MainBet(NamedTuple):
    edge: float
    deviation: float
    covariance: float
    strategy: dict[int, Column]


def main_bet(rules: Rules, shoe: Shoe) -> MainBet:
    mean = square = shared = 0.0
    strategy = {}
    for up in VALUES:
        if not shoe[up]:
            continue
        box, chance = Box(rules, shoe, up), shoe[up] / sum(shoe)
        result, strategy[up] = _against(box)
        mean += chance * sum(result.net)
        square += chance * sum(result.square)
        # Two boxes move together by as much as the up card and the dealer's finish move each of them.
        finishes = zip(result.net, box.finishes(hand_of()), strict=True)
        shared += chance * sum(net**2 / share for net, share in finishes if share)
    return MainBet(-mean, sqrt(square - mean**2), shared - mean**2, strategy)


def _against(box: Box) -> tuple[Result, Column]:
    totals = Totals(box)
    pairs: dict[int, Values] = {}
    results: list[tuple[float, Result]] = []
    by_move: defaultdict[Move, Chances] = defaultdict(dict)
    for hand, chance in box.deals().items():
        if hand.is_blackjack:
            results.append((chance, box.blackjack()))
            continue
        values = totals.values[hand.total]
        if hand.is_pair and box.rules.max_hands > 1:
            apart = split(box, totals, hand.cards[0])
            values = pairs[hand.cards[0]] = totals.opening(hand) | {"split": sum(apart.net)}
        if (move := best_of(values)) == "split":
            results.append((chance, apart))
        else:
            by_move[move][hand] = chance
    results += [(1, box.play(move, hands, totals.hits)) for move, hands in by_move.items()]
    return blend(results), _column(box, totals, pairs)


def _column(box: Box, totals: Totals, pairs: dict[int, Values]) -> Column:
    # After a peek, a decision is made only in the rounds where the dealer has no blackjack.
    decided = 1 - box.finishes(hand_of())[NATURAL] if box.rules.hole_card == "peek" else 1

    def ranking(values: Values) -> Ranking:
        best = max(values.values())
        moves = sorted(values, key=values.__getitem__, reverse=True)
        return tuple((move, (best - values[move]) / decided) for move in moves)

    return Column(
        hard={total: ranking(values) for (total, soft), values in totals.values.items() if not soft},
        soft={total: ranking(values) for (total, soft), values in totals.values.items() if soft},
        pairs={card: ranking(values) for card, values in pairs.items()},
    )
