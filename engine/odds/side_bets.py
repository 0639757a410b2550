"""The side bets and insurance, off a fresh shoe."""

from collections import Counter
from functools import cache
from itertools import combinations_with_replacement
from math import comb, prod, sqrt

from engine.blackjack.rules import Rules
from engine.blackjack.side_bets import SideBet, category, paytable
from engine.cards import DECK
from engine.odds.hands import TEN, Shoe


@cache
def chances(rules: Rules, bet: SideBet) -> dict[int, float]:
    """Of each gain per unit staked, from every set of cards that the bet can look at."""
    pays = paytable(rules, bet)
    deals: Counter[int] = Counter()
    for cards in combinations_with_replacement(DECK, 2 if bet == "pairs" else 3):
        won = category(bet, cards[:2], cards[-1])
        deals[pays[won] if won else -1] += prod(comb(rules.decks, cards.count(card)) for card in set(cards))
    return {net: ways / deals.total() for net, ways in deals.items() if ways}


def side_bet(rules: Rules, bet: SideBet) -> tuple[float, float]:
    """Its edge and its standard deviation."""
    mean = sum(net * chance for net, chance in chances(rules, bet).items())
    square = sum(net**2 * chance for net, chance in chances(rules, bet).items())
    return -mean, sqrt(square - mean**2)


def insurance_edge(shoe: Shoe) -> float:
    """Only the dealer's ace is out: averaged over all boxes, their cards change nothing."""
    return 1 - 3 * shoe[TEN] / (sum(shoe) - 1)
