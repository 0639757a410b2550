"""What happens on the felt. Seat 0 is the dealer, a box's hands count from 0, and spots.py numbers the riders."""

from typing import Literal, final

from engine.blackjack.side_bets import SideBet
from engine.cards import Card
from engine.event import Event

Outcome = Literal[
    "blackjack", "even-money", "win", "dealer-bust", "push", "lose", "bust", "dealer-blackjack", "surrender", "dead"
]
Called = Literal["win", "lose", "push", "blackjack", "double-win", "double-lose", "double-push"]
"""A box's result in a word."""
Breach = Literal["hit", "double", "split", "surrender", "card", "dealer-draws", "dealer-stands", "dead"]
"""A forbidden move, a card out of turn, a dealer's wrong play, or a dead hand."""


class RoundEvent(Event, frozen=True):
    pass


@final
class BetPlaced(RoundEvent, frozen=True, tag="BetPlaced"):
    """A box's main bet, or a rider on it. It replaces an earlier one."""

    seat: int
    amount: int


class SideBetPlaced(RoundEvent, frozen=True, tag="SideBetPlaced"):
    """A side bet. It replaces an earlier one."""

    seat: int
    side: SideBet
    amount: int


class BetWithdrawn(RoundEvent, frozen=True, tag="BetWithdrawn"):
    """A side bet or a rider was taken back before the deal, or with no `side`, all of a box's bets."""

    seat: int
    side: SideBet | None = None


class BettingClosed(RoundEvent, frozen=True, tag="BettingClosed"):
    """No more bets. The first card says the same."""


@final
class CardDealt(RoundEvent, frozen=True, tag="CardDealt"):
    """A card and the total that it makes. `last` leaves the hand no choice. `read` came from a reader, not a person."""

    card: Card
    total: int
    seat: int = 0
    hand: int = 0
    last: bool = False
    impossible: bool = False
    read: bool = False


class InsuranceTaken(RoundEvent, frozen=True, tag="InsuranceTaken"):
    """A box insured."""

    seat: int
    amount: int


class EvenMoneyTaken(RoundEvent, frozen=True, tag="EvenMoneyTaken"):
    """A natural took 1:1 at once."""

    seat: int


class InsuranceClosed(RoundEvent, frozen=True, tag="InsuranceClosed"):
    """The offer of insurance and even money ended."""


class PeekCleared(RoundEvent, frozen=True, tag="PeekCleared"):
    """The peek found no blackjack."""


class Decision(RoundEvent, frozen=True):
    seat: int
    hand: int


@final
class HandHit(Decision, frozen=True, tag="HandHit"):
    """The player asked for a card."""


@final
class HandStood(Decision, frozen=True, tag="HandStood"):
    """The player stood."""


class HandDoubled(Decision, frozen=True, tag="HandDoubled"):
    """The player added `amount` to the stake, for one card."""

    amount: int


class HandSplit(Decision, frozen=True, tag="HandSplit"):
    """A pair became two hands, with these totals and an equal stake each."""

    totals: tuple[int, int]


class HandSurrendered(Decision, frozen=True, tag="HandSurrendered"):
    """The player gave up the hand."""


class BetFollowed(RoundEvent, frozen=True, tag="BetFollowed"):
    """A bet behind added `amount` to a hand, to follow the box's double or split."""

    seat: int
    hand: int
    amount: int


class BetDeclined(RoundEvent, frozen=True, tag="BetDeclined"):
    """A bet behind did not follow the box's double or split, and stays where it was."""

    seat: int


class Payout(RoundEvent, frozen=True):
    """Chips changed hands. `net` is the player's gain."""

    seat: int
    net: int


@final
class HandSettled(Payout, frozen=True, tag="HandSettled"):
    """A hand was paid, pushed or taken."""

    outcome: Outcome
    hand: int = 0


class SideBetSettled(Payout, frozen=True, tag="SideBetSettled"):
    """A side bet was paid in its category, or taken."""

    side: SideBet
    category: str | None = None


class InsuranceSettled(Payout, frozen=True, tag="InsuranceSettled"):
    """Insurance was paid or taken."""


class StakesReturned(Payout, frozen=True, tag="StakesReturned"):
    """A late blackjack takes only the original bet: doubles and splits went back."""


class BoxResolved(Payout, frozen=True, tag="BoxResolved"):
    """A box was settled by its result, without the rest of the cards. `total` includes what was paid before."""

    total: int
    called: Called | None = None


class RiderSettled(Payout, frozen=True, tag="RiderSettled"):
    """A rider was paid or taken. `boxed` is the dealer's win and stake in the toke box, or a coupon in the drop box.

    `keyed` is the word that gave its result, where that did not follow from its box's.
    """

    boxed: int = 0
    keyed: str | None = None


class ShoeShuffled(RoundEvent, frozen=True, tag="ShoeShuffled"):
    """A fresh shoe from here on."""


class DiscardsShuffled(RoundEvent, frozen=True, tag="DiscardsShuffled"):
    """A shuffle in mid-round, of every card that is not on the felt."""


class CardBurned(RoundEvent, frozen=True, tag="CardBurned"):
    """A card left the shoe and went to nobody."""

    card: Card | None = None
    impossible: bool = False
    read: bool = False


class RuleWaived(RoundEvent, frozen=True, tag="RuleWaived"):
    """A boss let what comes next stand, though the rules forbid it."""

    seat: int
    breach: Breach
    reason: str


Bet = BetPlaced | SideBetPlaced
Shuffle = ShoeShuffled | DiscardsShuffled
AnyPayout = HandSettled | SideBetSettled | InsuranceSettled | StakesReturned | BoxResolved | RiderSettled
RarerEvent = (
    SideBetPlaced
    | BetWithdrawn
    | BettingClosed
    | InsuranceTaken
    | EvenMoneyTaken
    | InsuranceClosed
    | PeekCleared
    | HandDoubled
    | HandSplit
    | HandSurrendered
    | BetFollowed
    | BetDeclined
    | SideBetSettled
    | InsuranceSettled
    | StakesReturned
    | BoxResolved
    | RiderSettled
    | ShoeShuffled
    | DiscardsShuffled
    | CardBurned
    | RuleWaived
)
AnyRoundEvent = BetPlaced | CardDealt | HandHit | HandStood | HandSettled | RarerEvent
