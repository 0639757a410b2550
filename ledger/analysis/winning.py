"""A player who wins improbably with one dealer. Side bets are left out: one 100 to 1 would swamp the rest."""

from collections import defaultdict
from collections.abc import Iterator

from engine.blackjack.round_events import SideBetPlaced, SideBetSettled
from engine.money import Currency
from ledger.analysis.chance import normal_tail
from ledger.analysis.leads import Trial
from ledger.analysis.odds import odds_of
from ledger.analysis.played import PlayedTable
from ledger.analysis.theory import Action, action_of, wagers

FEWEST_ROUNDS = 30


class Meeting:
    """A player's rounds with one dealer."""

    def __init__(self) -> None:
        self.action = Action()
        self.squares = 0.0

    def add(self, action: Action) -> None:
        self.action.add(action)
        self.squares += action.variance**2

    @property
    def weight(self) -> int:
        """How many rounds of equal bets these are worth. Where a few big bets decide, the bell curve does not hold."""
        return round(self.action.variance**2 / self.squares)


class Winning:
    kind = "winning"
    title = "Wins with one dealer"
    needs = f"{FEWEST_ROUNDS} rounds with one dealer, or more where the bets are uneven"

    def __init__(self, currency: Currency) -> None:
        self.currency = currency
        self.players = defaultdict[str, defaultdict[str, Meeting]](lambda: defaultdict(Meeting))

    def add(self, opening: PlayedTable) -> None:
        odds = odds_of(opening.game.rules)
        for played in opening.rounds:
            placed = [wager for wager in wagers(played.events) if type(wager) is not SideBetPlaced]
            sides = [event for event in played.events if type(event) is SideBetSettled]
            # A result does not say how much of it was a side bet's.
            mixed = (
                {wager.seat for wager in wagers(played.events) if type(wager) is SideBetPlaced}
                if played.by_result
                else set()
            )
            for player, seats in played.seats.items():
                if not mixed.isdisjoint(seats):
                    continue
                net = sum(played.paid[seat] for seat in seats) - sum(side.net for side in sides if side.seat in seats)
                action = action_of((wager for wager in placed if wager.seat in seats), -net, odds)
                self.players[player][played.dealer].add(action)

    def trials(self) -> Iterator[Trial]:
        signed = self.currency.signed
        for player, meetings in self.players.items():
            for dealer, meeting in meetings.items():
                subject, action = f"{player} with {dealer}", meeting.action
                if meeting.weight < FEWEST_ROUNDS:
                    yield Trial(subject, action.rounds, "rounds")
                    continue
                others = Action()
                for other in meetings.keys() - {dealer}:
                    others.add(meetings[other].action)
                evidence = (
                    f"The player's result was {signed(-action.win)} on {self.currency.show(action.staked)} staked, "
                    f"{-action.deviations:.1f} standard deviations above the {signed(round(-action.theoretical))} "
                    "expected. With other dealers: "
                    + (f"{signed(-others.win)} in {others.rounds} rounds." if others.rounds else "no rounds.")
                )
                yield Trial(subject, action.rounds, "rounds", normal_tail(-action.deviations), evidence)
