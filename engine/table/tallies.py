"""Sums over what has happened at a table, so that judging it needs no replay. No rule of play reads them."""

from collections import Counter
from datetime import datetime
from typing import Literal

from msgspec import Struct

from engine.blackjack.side_bets import SideBet

Outlay = Literal["results", "overrides", "corrections", "tokes", "payments", "comps", "adjustments", "settlements"]
"""What can leave the house on one person's word. The results are those with no cards, of riders and of side bets."""
Word = dict[Outlay, int]


class Stint(Struct, gc=False):
    """One dealer's run of rounds within a stretch."""

    dealer: str
    stretch: int
    first_round: int
    rounds: int = 0
    won: int = 0


class Mend(Struct, frozen=True, gc=False):
    """A correction that was signed."""

    people: tuple[str, ...]
    moved: int


class Hands(Struct, gc=False, omit_defaults=True):
    """Bets whose odds are known, and what the players gained by them. A push is left out: it is free to invent."""

    rounds: int = 0
    net: int = 0
    bets: dict[int, int] = {}
    sides: dict[SideBet, dict[int, int]] = {}
    """Both say how many there were of each amount."""
    together: int = 0
    """The sum of the products of bets that met the same dealer's hand, and so tend to win together."""
    best: tuple[int, int] = (0, 0)
    """The largest gain of one round, and that round's number."""
    signed: int = 0
    """The bets that won less those that lost, whatever they were paid."""
    guesses: dict[int, int] = {}
    """How many decisions suited the hole card, by their percentage chance of it. Under a minus, how many did not."""

    def add(self, other: "Hands") -> None:
        self.rounds += other.rounds
        self.net += other.net
        self.signed += other.signed
        self.guesses = dict(Counter(self.guesses) + Counter(other.guesses))
        self.together += other.together
        self.best = max(self.best, other.best)
        self.bets = dict(Counter(self.bets) + Counter(other.bets))
        for side, amounts in other.sides.items():
            self.sides[side] = dict(Counter(self.sides.get(side, {})) + Counter(amounts))


class Crew(Struct, gc=False):
    """The rounds that one person keyed for one dealer, who is usually the same person."""

    keyer: str
    dealer: str
    rounds: int = 0
    together: int = 0
    players: dict[str, Hands] = {}


class Purse(Struct, gc=False, omit_defaults=True):
    """How a player's chips fail to add up."""

    unbacked: int = 0
    """The most that they staked beyond the chips that they had."""
    round: int = 0
    """In which they did."""
    missing: int = 0
    """What they had by the log, and were not seen to leave with."""
    unseen: int = 0
    """What they had won when they left, if no second person saw them go."""
    on_brought: int = 0
    """The same for what they won or lost with chips that they brought."""
    unknown: bool = False
    """They sat through play that was not logged."""


class Hour(Struct, gc=False, array_like=True):
    """What the log has for one hour of the clock. `won` is the house's, and `staked` leaves out side bets."""

    staked: int = 0
    won: int = 0
    drop: int = 0
    heads: int = 0
    """The most who were seated at once."""
    seated: int = 0
    """How many were at its last entry."""


def hour_of(time: datetime) -> int:
    return int(time.timestamp()) // 3600


class Tallies(Struct):
    worked: set[str] = set()
    stints: list[Stint] = []
    mends: list[Mend] = []
    hours: dict[int, Hour] = {}
    crews: list[Crew] = []
    purses: dict[str, Purse] = {}
    word: dict[str, Word] = {}
    drawn: dict[str, int] = {}
    """What each patron drew here on markers, less what they repaid here."""
    paid: int = 0
    taken: int = 0
    """What the hands won and lost, each in all. They are nearly all of a table's postings, so they are kept apart."""
    posted: dict[str, tuple[int, int]] = {}
    """Each account's debits and credits from all the others."""
    swings_at_close: list[int] = []
    """Of each stretch. No recount changes them, so neither does it change what a later shift learned from them."""

    def crew(self, keyer: str, dealer: str) -> Crew:
        for crew in reversed(self.crews):
            if crew.keyer == keyer and crew.dealer == dealer:
                return crew
        self.crews.append(Crew(keyer, dealer))
        return self.crews[-1]

    def hour(self, time: datetime) -> Hour:
        if (number := hour_of(time)) not in self.hours:
            seated = self.hours[max(self.hours)].seated if self.hours else 0
            self.hours[number] = Hour(heads=seated, seated=seated)
        return self.hours[number]

    def rename(self, was: str, really: str) -> None:
        for crew in self.crews:
            if was in crew.players:
                crew.players.setdefault(really, Hands()).add(crew.players.pop(was))
        if old := self.purses.pop(was, None):
            purse = self.purse(really)
            purse.unbacked, purse.round = max((purse.unbacked, purse.round), (old.unbacked, old.round))
            purse.missing += old.missing
            purse.unseen += old.unseen
            purse.on_brought += old.on_brought
            purse.unknown |= old.unknown
        if was in self.drawn:
            self.drawn[really] = self.drawn.get(really, 0) + self.drawn.pop(was)

    def purse(self, player: str) -> Purse:
        return self.purses.setdefault(player, Purse())

    def on_the_word_of(self, name: str, outlay: Outlay, amount: int) -> None:
        if amount:
            word = self.word.setdefault(name, {})
            word[outlay] = word.get(outlay, 0) + amount
