"""A simulated blackjack table, whose every hand is keyed."""

from random import Random

from engine.blackjack import spots
from engine.blackjack.round import Round
from engine.blackjack.settlement import Game
from engine.commands.play import Play
from ledger.simulation import keying, miskeying
from ledger.simulation.any_table import SimulatedTable
from ledger.simulation.crew import CHIPS, EURO, Crew
from ledger.simulation.dealing import LiveShoe
from ledger.simulation.plan import Plan
from ledger.simulation.thief import Thief

ROUNDS_AN_HOUR = (209, 140, 104, 84, 69, 60, 54)
"""By the number of players."""
_RIDERS = ("behind=10", "behind=25", "toke=1", "toke=5", "match=10", "match=25")


class BlackjackTable(SimulatedTable):
    def __init__(self, name: str, crew: Crew, plan: Plan, *, short_of_tens: float = 0) -> None:
        super().__init__(name, crew, plan)
        self.whim = Random(f"{plan.seed} {name} haste")
        self.shoe = LiveShoe(Game(plan.rules, EURO, CHIPS[0]), self.luck, short_of_tens)
        self.thief = Thief(self.shoe.game, self.guile, plan.ruse)
        self.stolen = 0

    def _begin_a_stint(self) -> None:
        super()._begin_a_stint()
        self.thief.begin_a_stint()

    @property
    def seconds_a_round(self) -> float:
        return 3600 / ROUNDS_AN_HOUR[len(self.punters) - 1]

    def _at_times(self, share: float) -> bool:
        return share > 0 and self.whim.random() < share

    def play(self) -> Round:
        self._between_rounds()
        steals = self.dealer == self.plan.thief
        if steals and (invented := self.thief.invented(min(self.punters))):
            self._steal(*invented)
            self.rounds += 1
            return Round()
        rides = self._at_times(self.plan.riders)
        riders = [f"{self.whim.choice(list(self.punters))}.{self.whim.choice(_RIDERS)}"] if rides else []
        words, round = self.shoe.deal(self.punters, self.plan.highest_bet, riders)
        overpaid = 0
        if steals and (falsified := self.thief.falsified(round)):
            self._steal(*falsified)
        elif not rides and self._at_times(self.plan.slips):
            error = miskeying.an_odd_error if self.plan.odd_errors and self.whim.random() < 0.5 else miskeying.an_error
            miskeyed = error(words, round, self.shoe.game, self.whim)
            overpaid = miskeyed.overpaid
            self.unkeyed += len(miskeyed.words) < 2
            if miskeyed.words:
                self.crew.key(Play(self.name, " ".join(miskeyed.words)), self.dealer)
        elif not rides and self._at_times(self.plan.hurried):
            keying.in_a_hurry(self.crew, self.name, self.dealer, words, round, self.whim)
        else:
            for call in words if self.plan.word_by_word else [" ".join(words)]:
                self.crew.key(Play(self.name, call), self.dealer)
        for seat, box in round.boxes.items():
            self.punters[seat].settle(box.net)
        self.tape.append((self.crew.now, sum(round.net.values()) + overpaid))
        self.tray -= self.tape[-1][1]
        for spot, boxed in round.boxed.items():
            rider, net = spots.RIDER_AT[spot], round.net[spot]
            self.coupons += boxed if rider == "match" else 0
            self.punters[spots.box_of(spot)].chips += {"behind": 0, "toke": net - boxed, "match": net}[rider]
        self.rounds += 1
        return round

    def _steal(self, words: list[str], hidden: int) -> None:
        if words:
            self.crew.key(Play(self.name, " ".join(words)), self.dealer)
        self.unkeyed += not words
        self.tray -= hidden
        self.stolen += hidden
