"""The felt, and how each event changes it. No rule is applied here: events carry their results."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, assert_never

from msgspec import Struct, field
from msgspec.structs import replace

from engine.blackjack import events as e
from engine.blackjack.cards import Card
from engine.blackjack.shoe import Shoe
from engine.blackjack.side_bets import SideBet

if TYPE_CHECKING:
    from engine.events import AnyEvent

SEATS = range(1, 8)


class Hand(Struct, gc=False):
    stake: int
    cards: tuple[Card, ...] = ()
    total: int = 0
    wants_card: bool = False
    done: bool = False
    doubled: bool = False
    surrendered: bool = False
    settled: e.HandSettled | None = None


class Box(Struct, gc=False):
    bet: int
    hands: list[Hand]
    sides: dict[SideBet, int] = {}
    insurance: int = 0
    payouts: tuple[e.SideBetSettled | e.InsuranceSettled | e.StakesReturned, ...] = ()
    """All that was paid or taken beside the hands."""
    net: int = 0

    @property
    def natural(self) -> bool:
        first = self.hands[0]
        return first.total == 21 and len(first.cards) == 2 and len(self.hands) == 1

    @property
    def added(self) -> int:
        """What doubles and splits put on top of the bet."""
        return sum(hand.stake for hand in self.hands) - self.bet

    @property
    def staked(self) -> int:
        return self.bet + self.added + self.insurance + sum(self.sides.values())


class Round(Struct, gc=False):
    shoe: Shoe = field(default_factory=Shoe)
    boxes: dict[int, Box] = {}
    """In seat order."""
    dealer: tuple[Card, ...] = ()
    dealer_total: int = 0
    dealt: int = 0
    betting_closed: bool = False
    insurance_closed: bool = False
    cleared: bool = False

    def copy(self) -> "Round":
        boxes = {
            seat: replace(box, hands=[replace(hand) for hand in box.hands], sides=box.sides.copy())
            for seat, box in self.boxes.items()
        }
        return replace(self, shoe=self.shoe.copy(), boxes=boxes)

    @property
    def cards(self) -> list[Card]:
        return [
            *self.dealer,
            *(card for box in self.boxes.values() for hand in box.hands for card in hand.cards),
        ]

    @property
    def net(self) -> dict[int, int]:
        return {seat: box.net for seat, box in self.boxes.items()}


def fold(events: Iterable["AnyEvent"], shoe: Shoe | None = None) -> Round:
    round = Round(shoe.copy() if shoe else Shoe())
    for event in events:
        if isinstance(event, e.RoundEvent):
            evolve(round, event)
    return round


def evolve(round: Round, event: e.AnyRoundEvent) -> None:
    """The commonest events come first, because every replay runs through here."""
    match event:
        case e.CardDealt():
            round.betting_closed = True
            round.dealt += 1
            round.shoe.seen[event.card] += 1
            if event.seat:
                hand = round.boxes[event.seat].hands[event.hand]
                hand.cards += (event.card,)
                hand.total, hand.wants_card, hand.done = event.total, False, event.last
            else:
                round.dealer += (event.card,)
                round.dealer_total = event.total
        case e.BetPlaced():
            in_order = not round.boxes or event.seat > max(round.boxes)
            round.boxes[event.seat] = Box(event.amount, [Hand(event.amount)])
            if not in_order:
                round.boxes = dict(sorted(round.boxes.items()))
        case e.HandSettled():
            box = round.boxes[event.seat]
            box.net += event.net
            hand = box.hands[event.hand]
            hand.settled, hand.done = event, True
        case e.Decision():
            _decided(round.boxes[event.seat], event)
        case e.PeekCleared():
            round.cleared = True
        case e.SideBetPlaced():
            round.boxes[event.seat].sides[event.side] = event.amount
        case e.SideBetSettled() | e.InsuranceSettled() | e.StakesReturned():
            box = round.boxes[event.seat]
            box.net += event.net
            box.payouts += (event,)
        case e.BettingClosed():
            round.betting_closed = True
        case e.InsuranceTaken():
            round.boxes[event.seat].insurance = event.amount
        case e.InsuranceClosed():
            round.insurance_closed = True
        case e.ShoeShuffled():
            round.shoe = Shoe()
        case e.DiscardsShuffled():
            round.shoe = Shoe()
            round.shoe.take(round.cards)
        case e.CardBurned():
            round.shoe.take([event.card])
        case e.EvenMoneyTaken():
            pass
        case _:
            assert_never(event)


def _decided(box: Box, event: e.AnyDecision) -> None:
    hand = box.hands[event.hand]
    match event:
        case e.HandStood():
            hand.done = True
        case e.HandHit():
            hand.wants_card = True
        case e.HandDoubled():
            hand.stake += event.amount
            hand.doubled = hand.wants_card = True
        case e.HandSplit():
            box.hands[event.hand : event.hand + 1] = [
                Hand(hand.stake, (card,), total, wants_card=True)
                for card, total in zip(hand.cards, event.totals, strict=True)
            ]
        case e.HandSurrendered():
            hand.surrendered = hand.done = True
        case _:
            assert_never(event)
