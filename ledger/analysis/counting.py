"""Bets that follow the true count.

Bets and the count both drift, so their levels often agree by chance for a whole shoe. The count's steps do not
drift: each is a surprise. So the test sets each change of bet against the step that came before it. Small cards
raise the count and also tend to lose the hand, which would catch whoever raises after a loss; so steps are compared
only among rounds that ended alike for the player.
"""

from collections import defaultdict
from collections.abc import Iterator
from math import atanh, log, sqrt

from msgspec import Struct

from engine.blackjack.round_events import BetPlaced
from engine.money import Currency
from ledger.analysis.chance import Scatter, normal_tail
from ledger.analysis.leads import Trial
from ledger.analysis.played import PlayedTable
from ledger.analysis.shoes import Deal, runs

FEWEST_STEPS = 30
GOOD_COUNT = 2
LEAST_SPREAD = 1.5
"""Over enough rounds the faintest habit is significant. A lead also needs bets this much larger at a good count."""

_TAG_VARIANCE = 40 / 52
_LAST_CARDS = 10
"""With fewer cards unseen, the true count swings too wildly to use."""


class Bets(Struct):
    rounds: int = 0
    total: int = 0

    def add(self, bet: int) -> None:
        self.rounds += 1
        self.total += bet

    @property
    def average(self) -> int:
        return round(self.total / self.rounds) if self.rounds else 0


class Bettor:
    def __init__(self) -> None:
        self.tables: set[str] = set()
        self.steps = defaultdict[int, Scatter](Scatter)
        """By the result of the round before, in half bets."""
        self.good, self.other = Bets(), Bets()
        """At a good count, and at any other."""

    @property
    def rounds(self) -> int:
        return self.good.rounds + self.other.rounds

    def correlation(self) -> float:
        alike = self.steps.values()
        scale = sqrt(sum(steps.xx for steps in alike) * sum(steps.yy for steps in alike))
        return sum(steps.xy for steps in alike) / scale if scale else 0


class Counting:
    kind = "count"
    title = "Bets that follow the count"
    needs = f"{FEWEST_STEPS} rounds that follow another in one shoe, with each shuffle keyed"

    def __init__(self, currency: Currency) -> None:
        self.currency = currency
        self.bettors = defaultdict[str, Bettor](Bettor)

    def add(self, opening: PlayedTable) -> None:
        for run in () if opening.game.continuous else runs(opening):
            last: dict[str, tuple[Deal, int, int]] = {}
            for deal in run.deals:
                played = deal.played
                bets = {event.seat: event.amount for event in played.events if type(event) is BetPlaced}
                for player, seats in played.seats.items():
                    bettor, bet = self.bettors[player], sum(bets[seat] for seat in seats)
                    bettor.tables.add(opening.table)
                    if not run.is_one_shoe or deal.unseen < _LAST_CARDS:
                        continue
                    (bettor.good if deal.true_count >= GOOD_COUNT else bettor.other).add(bet)
                    if player in last:
                        before, was, net = last[player]
                        bettor.steps[round(2 * net / was)].add(log(bet / was), _step(before, deal))
                    last[player] = deal, bet, sum(played.paid[seat] for seat in seats)

    def trials(self) -> Iterator[Trial]:
        for player, bettor in self.bettors.items():
            steps, good, other = sum(each.points for each in bettor.steps.values()), bettor.good, bettor.other
            freedom = steps - len(bettor.steps) - 2
            if steps < FEWEST_STEPS or freedom < 1:
                yield Trial(player, bettor.rounds, "rounds")
                continue
            correlation, show = bettor.correlation(), self.currency.show
            spreads = good.average >= LEAST_SPREAD * other.average > 0
            chance = normal_tail(atanh(min(correlation, 0.999)) * sqrt(freedom)) if spreads and correlation > 0 else 1
            evidence = (
                f"Bets averaged {show(good.average)} in {good.rounds} rounds at a true count of +{GOOD_COUNT} or "
                f"more, and {show(other.average)} in the other {other.rounds}, at {', '.join(sorted(bettor.tables))}. "
                f"Changes of bet and of count correlate at {correlation:.2f}."
            )
            yield Trial(player, bettor.rounds, "rounds", chance, evidence)


def _step(before: Deal, after: Deal) -> float:
    """The change in the true count, in its own standard deviations. The bound tames a mis-keyed shoe."""
    deviation = 52 * sqrt(_TAG_VARIANCE * (1 / after.unseen - 1 / before.unseen))
    return max(-3, min((after.true_count - before.true_count) / deviation, 3))
