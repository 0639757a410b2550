"""What happens on the felt."""

from typing import assert_never

from engine.blackjack import round_events as felt
from engine.blackjack import spots
from engine.blackjack.words import spell
from engine.cards import face
from engine.money import Currency
from ledger.narration.phrases import because

_OUTCOMES: dict[felt.Outcome, str] = {
    "blackjack": "has a blackjack",
    "even-money": "is paid even money",
    "win": "beats the dealer",
    "dealer-bust": "wins, as the dealer busts",
    "push": "ties with the dealer",
    "lose": "is beaten by the dealer",
    "bust": "busts",
    "dealer-blackjack": "loses to the dealer's blackjack",
    "surrender": "gets half back",
    "dead": "has a dead hand, and gets its stake back",
}
_RIDERS: dict[spots.Rider, str] = {
    "behind": "The bet behind",
    "toke": "The dealer's bet on",
    "match": "The match-play coupon on",
}
_BREACHES: dict[felt.Breach, str] = {
    "hit": "hits against the rules",
    "double": "doubles against the rules",
    "split": "splits against the rules",
    "surrender": "surrenders against the rules",
    "card": "gets a card out of turn",
    "dealer-draws": "draws where the rules say to stand",
    "dealer-stands": "stands where the rules say to draw",
    "dead": "has a hand that is called dead",
}


def _who(seat: int, hand: int = 0) -> str:
    return "The dealer" if not seat else f"Seat {seat}" + (f", hand {hand + 1}," if hand else "")


def _rider(spot: int) -> str:
    return f"{_RIDERS[spots.RIDER_AT[spot]]} seat {spots.box_of(spot)}"


def _by_the_reader(event: felt.CardDealt | felt.CardBurned) -> str:
    return ", from the reader" if event.read else ""


def of_a_round(event: felt.AnyRoundEvent, currency: Currency) -> str:
    show, signed = currency.show, currency.signed
    match event:
        case felt.CardDealt():
            odd = " The shoe cannot hold this card." if event.impossible else ""
            return f"{_who(event.seat, event.hand)} gets {face(event.card)}{_by_the_reader(event)}: {event.total}.{odd}"
        case felt.BetPlaced() if event.seat in spots.RIDER_AT:
            return f"{_rider(event.seat)} is {show(event.amount)}."
        case felt.BetWithdrawn() if event.seat in spots.RIDER_AT:
            return f"{_rider(event.seat)} is taken back."
        case felt.BetFollowed():
            return f"{_rider(event.seat)} follows, adding {show(event.amount)}."
        case felt.BetDeclined():
            return f"{_rider(event.seat)} declines to follow."
        case felt.RiderSettled():
            where = "toke box" if spots.RIDER_AT[event.seat] == "toke" else "drop box"
            boxed = f", and {show(event.boxed)} goes into the {where}" if event.boxed else ""
            return f"{_rider(event.seat)} is settled: {signed(event.net)}{boxed}."
        case felt.BetPlaced():
            return f"Seat {event.seat} bets {show(event.amount)}."
        case felt.SideBetPlaced():
            return f"Seat {event.seat} bets {show(event.amount)} on {event.side}."
        case felt.HandSettled():
            return f"{_who(event.seat, event.hand)} {_OUTCOMES[event.outcome]}: {signed(event.net)}."
        case felt.HandDoubled():
            return f"{_who(event.seat, event.hand)} doubles, adding {show(event.amount)}."
        case felt.HandHit() | felt.HandStood() | felt.HandSplit() | felt.HandSurrendered():
            return f"{_who(event.seat, event.hand)} {spell([event], currency)[0]}s."
        case felt.SideBetSettled():
            return (
                f"Seat {event.seat}'s {event.side} bet {f'hits {event.category}' if event.category else 'misses'}: "
                f"{signed(event.net)}."
            )
        case felt.InsuranceTaken():
            return f"Seat {event.seat} insures for {show(event.amount)}."
        case felt.EvenMoneyTaken():
            return f"Seat {event.seat} takes even money."
        case felt.InsuranceSettled():
            return f"Seat {event.seat}'s insurance {'pays 2:1' if event.net > 0 else 'loses'}: {signed(event.net)}."
        case felt.StakesReturned():
            return f"Seat {event.seat} gets its doubles and splits back: {signed(event.net)}."
        case felt.CardBurned():
            odd = " The shoe cannot hold this card." if event.impossible else ""
            return f"{face(event.card) if event.card else 'A card'} is burned{_by_the_reader(event)}.{odd}"
        case felt.BetWithdrawn():
            return f"Seat {event.seat} " + (f"takes back its {event.side} bet." if event.side else "sits out.")
        case felt.BoxResolved():
            called = f" ({event.called})" if event.called else ""
            return f"Seat {event.seat} is settled by its result{called}: {signed(event.total)}."
        case felt.RuleWaived():
            what = f"{_who(event.seat).lower()} {_BREACHES[event.breach]}"
            return f"Irregular: {what}, and it stands.{because(event.reason)}"
        case felt.BettingClosed():
            return "No more bets."
        case felt.InsuranceClosed():
            return "Insurance is closed."
        case felt.PeekCleared():
            return "The dealer peeks: no blackjack."
        case felt.ShoeShuffled():
            return "The shoe is shuffled."
        case felt.DiscardsShuffled():
            return "The discards are shuffled. The cards on the felt stay out."
        case _:
            assert_never(event)
