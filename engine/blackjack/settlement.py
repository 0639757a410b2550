"""Who is paid what, at each of the moments when chips move."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from engine.blackjack import round_events as e
from engine.blackjack import side_bets
from engine.blackjack.round import Box, Round
from engine.blackjack.rules import Rules
from engine.blackjack.turn import blackjack_possible
from engine.money import Currency

ShoeKind = Literal["live", "virtual", "continuous"]


class Game(Struct, frozen=True):
    """The terms that a table deals under. `chip` is the smallest."""

    rules: Rules
    currency: Currency
    chip: int
    virtual: bool = False
    continuous: bool = False
    """Each round's cards go back into a shuffling machine."""

    @property
    def shoe(self) -> ShoeKind:
        return "virtual" if self.virtual else "continuous" if self.continuous else "live"

    def share(self, stake: int, wins: int, staked: int) -> int:
        """A fraction of a stake, as chips can pay it."""
        chips, rest = divmod(stake * wins, staked * self.chip)
        return (chips + (rest > 0 and self.rules.rounding == "up")) * self.chip

    def full_insurance(self, bet: int) -> int:
        return bet // (2 * self.chip) * self.chip


def after_the_deal(round: Round, game: Game) -> Iterator[e.AnyPayout]:
    up, rules = round.dealer[0], game.rules
    waits = blackjack_possible(round) and (
        up[0] == "A" or rules.hole_card == "peek" or rules.natural_waits == "ace-or-ten"
    )
    for seat, box in round.boxes.items():
        for side, stake in box.sides.items():
            category = side_bets.category(side, box.hands[0].cards, up)
            odds = side_bets.paytable(rules, side)[category] if category else -1
            yield e.SideBetSettled(seat, stake * odds, side, category)
    if not waits:
        yield from _what_waited(round, game)


def after_no_blackjack(round: Round, game: Game) -> Iterator[e.AnyPayout]:
    for seat, box in round.boxes.items():
        if box.insurance:
            yield e.InsuranceSettled(seat, -box.insurance)
    yield from _what_waited(round, game)


def after_a_surrender(round: Round, game: Game, seat: int) -> Iterator[e.AnyPayout]:
    if game.rules.surrender == "except-ace" or not blackjack_possible(round) or len(round.dealer) > 1:
        yield _half_back(seat, round.boxes[seat], game)


def after_the_dealers_second_card(round: Round, game: Game) -> Iterator[e.AnyPayout]:
    if round.dealer_total == 21:
        yield from _dealers_blackjack(round, game)
    elif blackjack_possible(round):
        yield from after_no_blackjack(round, game)


def _what_waited(round: Round, game: Game) -> Iterator[e.AnyPayout]:
    for seat, box in round.boxes.items():
        first = box.hands[0]
        if first.done and not first.settled:
            if box.natural:
                yield e.HandSettled(seat, game.share(box.bet, *game.rules.blackjack_ratio), "blackjack")
            elif first.surrendered:
                yield _half_back(seat, box, game)


def _half_back(seat: int, box: Box, game: Game) -> e.AnyPayout:
    return e.HandSettled(seat, game.share(box.bet, 1, 2) - box.bet, "surrender")


def _dealers_blackjack(round: Round, game: Game) -> Iterator[e.AnyPayout]:
    for seat, box in round.boxes.items():
        if box.insurance:
            yield e.InsuranceSettled(seat, 2 * box.insurance)
        for number, hand in enumerate(box.hands):
            if hand.settled:
                continue
            if box.natural:
                yield e.HandSettled(seat, 0, "push")
            else:
                yield e.HandSettled(seat, -hand.stake, "dealer-blackjack", number)
        if box.added and game.rules.late_blackjack_takes == "original":
            yield e.StakesReturned(seat, box.added)


def showdown(round: Round) -> Iterator[e.AnyPayout]:
    dealer = round.dealer_total
    for seat, box in round.boxes.items():
        for number, hand in enumerate(box.hands):
            if hand.settled:
                continue
            if dealer > 21:
                yield e.HandSettled(seat, hand.stake, "dealer-bust", number)
            elif hand.total > dealer:
                yield e.HandSettled(seat, hand.stake, "win", number)
            elif hand.total < dealer:
                yield e.HandSettled(seat, -hand.stake, "lose", number)
            else:
                yield e.HandSettled(seat, 0, "push", number)
