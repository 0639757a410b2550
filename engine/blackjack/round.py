"""The felt, and how each event changes it. No rule is applied here: events carry their results."""

from collections.abc import Iterable, Mapping
from typing import Literal, assert_never, cast

from msgspec import Struct, field
from msgspec.structs import replace

from engine.blackjack import round_events as e
from engine.blackjack import spots
from engine.blackjack.shoe import Shoe
from engine.blackjack.side_bets import SideBet
from engine.cards import Card
from engine.event import Event


class Hand(Struct, gc=False):
    stake: int
    cards: tuple[Card, ...] = ()
    total: int = 0
    wants_card: bool = False
    done: bool = False
    doubled: bool = False
    surrendered: bool = False
    settled: e.HandSettled | None = None

    @property
    def dead(self) -> bool:
        return self.settled is not None and self.settled.outcome == "dead"


class Box(Struct, gc=False, omit_defaults=True):
    bet: int
    hands: list[Hand]
    sides: dict[SideBet, int] = {}
    insurance: int = 0
    payouts: tuple[e.SideBetSettled | e.InsuranceSettled | e.StakesReturned, ...] = ()
    """All that was paid or taken beside the hands."""
    net: int = 0
    resolved: e.BoxResolved | None = None

    @property
    def natural(self) -> bool:
        first = self.hands[0]
        return first.total == 21 and len(first.cards) == 2 and len(self.hands) == 1

    @property
    def added(self) -> int:
        """What doubles and splits put on top of the bet."""
        return max(sum(hand.stake for hand in self.hands if not hand.dead) - self.bet, 0)

    @property
    def staked(self) -> int:
        return sum(hand.stake for hand in self.hands) + self.insurance + sum(self.sides.values())

    @property
    def open_sides(self) -> dict[SideBet, int]:
        return {} if any(type(payout) is e.SideBetSettled for payout in self.payouts) else self.sides

    @property
    def open_insurance(self) -> int:
        return 0 if any(type(payout) is e.InsuranceSettled for payout in self.payouts) else self.insurance


class Riding(Struct, frozen=True, gc=False):
    bet: int
    stakes: tuple[int, ...]
    """On each of its box's hands."""
    asked: int | None = None
    """The hand on which it has yet to follow or decline."""
    settled: e.RiderSettled | None = None

    @property
    def net(self) -> int:
        return self.settled.net if self.settled else 0


class Round(Struct, gc=False):
    shoe: Shoe = field(default_factory=Shoe)
    boxes: dict[int, Box] = {}
    """In seat order."""
    riders: dict[int, Riding] = {}
    """By spot."""
    dealer: tuple[Card, ...] = ()
    dealer_total: int = 0
    dealt: int = 0
    betting_closed: bool = False
    insurance_closed: bool = False
    cleared: bool = False
    by_result: bool = False
    irregular: bool = False
    dealer_told: Literal["dealer-draws", "dealer-stands"] | None = None
    """What the dealer does next against the rules."""

    def copy(self) -> "Round":
        boxes = {
            seat: replace(box, hands=[replace(hand) for hand in box.hands], sides=box.sides.copy())
            for seat, box in self.boxes.items()
        }
        return replace(self, shoe=self.shoe.copy(), boxes=boxes, riders=self.riders.copy())

    @property
    def cards(self) -> list[Card]:
        return [
            *self.dealer,
            *(card for box in self.boxes.values() for hand in box.hands for card in hand.cards),
        ]

    @property
    def bets(self) -> list[e.Bet]:
        found: list[e.Bet] = []
        for seat, box in self.boxes.items():
            found += [e.BetPlaced(seat, box.bet), *(e.SideBetPlaced(seat, *side) for side in box.sides.items())]
        return found + [e.BetPlaced(spot, riding.bet) for spot, riding in self.riders.items()]

    @property
    def spots(self) -> Mapping[int, Box | Riding]:
        """All that has a bet and a net: each box, and then what rides on it."""
        if not self.riders:
            return self.boxes
        every: dict[int, Box | Riding] = {**self.boxes, **self.riders}
        return {spot: every[spot] for spot in sorted(every, key=spots.in_order)}

    @property
    def net(self) -> dict[int, int]:
        return {spot: each.net for spot, each in self.spots.items()}

    @property
    def boxed(self) -> dict[int, int]:
        return {spot: riding.settled.boxed for spot, riding in self.riders.items() if riding.settled}


def fold(events: Iterable[Event], shoe: Shoe | None = None) -> Round:
    round = Round(shoe.copy() if shoe else Shoe())
    for event in events:
        if isinstance(event, e.RoundEvent):
            evolve(round, cast(e.AnyRoundEvent, event))
    return round


def evolve(round: Round, event: e.AnyRoundEvent) -> None:
    """Every replay runs through here, so the commonest events are told by their type, which is quicker than a match."""
    if type(event) is e.CardDealt:
        round.betting_closed = True
        round.dealt += 1
        round.shoe.seen[event.card] += 1
        if event.seat:
            hand = round.boxes[event.seat].hands[event.hand]
            hand.cards += (event.card,)
            hand.total, hand.wants_card, hand.done = event.total, False, event.last
        else:
            round.dealer += (event.card,)
            round.dealer_total, round.dealer_told = event.total, None
    elif type(event) is e.HandSettled:
        box = round.boxes[event.seat]
        box.net += event.net
        hand = box.hands[event.hand]
        hand.settled, hand.done = event, True
    elif type(event) is e.BetPlaced:
        _placed(round, event)
    elif type(event) is e.HandStood:
        round.boxes[event.seat].hands[event.hand].done = True
    elif type(event) is e.HandHit:
        round.boxes[event.seat].hands[event.hand].wants_card = True
    else:
        _evolve_by_a_rarer_event(round, event)


def _placed(round: Round, event: e.BetPlaced) -> None:
    if event.seat in spots.RIDER_AT:
        round.riders[event.seat] = Riding(event.amount, (event.amount,))
    elif not round.boxes or event.seat > max(round.boxes):
        round.boxes[event.seat] = Box(event.amount, [Hand(event.amount)])
    else:
        box = Box(event.amount, [Hand(event.amount)])
        box.sides = round.boxes.get(event.seat, box).sides
        round.boxes = dict(sorted((round.boxes | {event.seat: box}).items()))


def _evolve_by_a_rarer_event(round: Round, event: e.RarerEvent) -> None:
    match event:
        case e.HandDoubled():
            hand = round.boxes[event.seat].hands[event.hand]
            hand.stake += event.amount
            hand.doubled = hand.wants_card = True
            _raised_under_riders(round, event)
        case e.HandSplit():
            hands = round.boxes[event.seat].hands
            hands[event.hand : event.hand + 1] = [
                Hand(hands[event.hand].stake, (card,), total, wants_card=True)
                for card, total in zip(hands[event.hand].cards, event.totals, strict=True)
            ]
            _raised_under_riders(round, event)
        case e.HandSurrendered():
            hand = round.boxes[event.seat].hands[event.hand]
            hand.surrendered = hand.done = True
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
        case e.BetWithdrawn():
            if event.side:
                del round.boxes[event.seat].sides[event.side]
            elif not round.riders.pop(event.seat, None):
                del round.boxes[event.seat]
                round.riders = {spot: each for spot, each in round.riders.items() if spots.box_of(spot) != event.seat}
        case e.BetFollowed():
            stakes = list(round.riders[event.seat].stakes)
            stakes[event.hand] += event.amount
            round.riders[event.seat] = replace(round.riders[event.seat], stakes=tuple(stakes), asked=None)
        case e.BetDeclined():
            round.riders[event.seat] = replace(round.riders[event.seat], asked=None)
        case e.RiderSettled():
            round.riders[event.seat] = replace(round.riders[event.seat], settled=event)
            if event.keyed:
                round.by_result = round.betting_closed = True
        case e.BoxResolved():
            box = round.boxes[event.seat]
            box.net, box.resolved = box.net + event.net, event
            round.by_result = round.betting_closed = True
        case e.RuleWaived():
            round.irregular = True
            if event.breach == "dealer-draws" or event.breach == "dealer-stands":
                round.dealer_told = event.breach
        case e.EvenMoneyTaken():
            pass
        case _:
            assert_never(event)


def _raised_under_riders(round: Round, event: e.HandDoubled | e.HandSplit) -> None:
    for spot, riding in round.riders.items():
        if spots.box_of(spot) == event.seat:
            stakes, hand = riding.stakes, event.hand
            if isinstance(event, e.HandSplit):
                stakes, hand = (*stakes[: hand + 1], 0, *stakes[hand + 1 :]), hand + 1
            is_asked = spots.RIDER_AT[spot] == "behind" and stakes[event.hand]
            round.riders[spot] = replace(riding, stakes=stakes, asked=hand if is_asked else None)
