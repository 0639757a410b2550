"""The words that put chips on the felt: bets, insurance and even money."""

from msgspec.structs import replace

from engine.blackjack import riders, side_bets, spots
from engine.blackjack import round_events as e
from engine.blackjack.call import CallSoFar
from engine.blackjack.round import Box
from engine.blackjack.turn import BETS, INSURANCE, shown
from engine.blackjack.words import BETTING, Word
from engine.refusal import Refusal


def bet(call: CallSoFar, word: Word) -> None:
    amount = word.amount or 0
    if call.anticipated.pop((word.seat, word.verb), None) == amount:
        return
    if word.verb == "bet":
        _place(call, e.BetPlaced(word.seat, amount))
    else:
        _place(call, e.SideBetPlaced(word.seat, "pairs" if word.verb == "pairs" else "three", amount))


def same(call: CallSoFar, word: Word) -> None:
    if call.round.boxes:
        raise call.refuse("no-last-bets", "`same` is a round's first word, and this round has begun.")
    if not call.last_bets:
        raise Refusal("no-last-bets", "There are no bets to repeat. Key each one, such as 3=50.")
    # A bet that this very call changes was never made, and the limits have nothing to say about it.
    changed = {(each.seat, each.verb): each.amount or 0 for each in reversed(call.later_words) if each.verb in BETTING}
    for last in call.last_bets:
        spot = last.seat, last.side if isinstance(last, e.SideBetPlaced) else "bet"
        if spot in changed:
            call.anticipated[spot] = changed[spot]
        if (amount := changed.get(spot, last.amount)) and changed.get((spots.box_of(last.seat), "bet")) != 0:
            _place(call, replace(last, amount=amount))


def _place(call: CallSoFar, bet: e.Bet) -> None:
    if call.round.betting_closed:
        raise call.refuse("out-of-order", "The betting is closed.")
    if isinstance(bet, e.BetPlaced):
        if bet.seat in spots.RIDER_AT:
            call.box(spots.box_of(bet.seat))
        side, was = None, placed.bet if (placed := call.round.spots.get(bet.seat)) else 0
    elif side_bets.paytable(call.rules, bet.side):
        side, was = bet.side, call.box(bet.seat).sides.get(bet.side, 0)
    else:
        raise Refusal("not-offered", f"This table's rules do not offer the {bet.side} side bet.")
    if was and bet.amount == was:
        raise Refusal(
            "bet-placed", f"Seat {spots.name(bet.seat)} already has that very bet. Was it meant for another seat?"
        )
    if bet.amount or not was:
        call.in_chips(bet.amount)
        call.check_bet(bet)
    call.emit(bet if bet.amount else e.BetWithdrawn(bet.seat, side))


def go(call: CallSoFar, word: Word) -> None:
    if call.turn is INSURANCE:
        call.emit(e.InsuranceClosed())
    elif call.turn.awaits == "follow":
        riders.answer(call, follows=True)
    elif call.turn is BETS and call.round.boxes:
        call.emit(e.BettingClosed())
    else:
        raise call.refuse("out-of-order", "`go` closes the betting or the insurance, and there is none to close.")


def _offered(call: CallSoFar, seat: int, code: str) -> Box:
    if call.turn is not INSURANCE:
        raise call.refuse(code, "That is offered against an ace only, before anyone plays.")
    box = call.box(seat)
    if box.insurance or box.hands[0].settled:
        raise call.refuse(code, f"Seat {seat} has already {'insured' if box.insurance else 'taken even money'}.")
    return box


def insure(call: CallSoFar, word: Word) -> None:
    box = _offered(call, word.seat, "cannot-insure")
    half = call.game.full_insurance(box.bet)
    amount = half if word.amount is None else call.in_chips(word.amount)
    if not 0 < amount <= half:
        show = call.game.currency.show
        raise call.refuse(
            "cannot-insure", f"Seat {word.seat} bet {show(box.bet)}, and may insure for {show(half)} at most."
        )
    call.emit(e.InsuranceTaken(word.seat, amount))


def even_money(call: CallSoFar, word: Word) -> None:
    box = _offered(call, word.seat, "cannot-take-even-money")
    if not call.rules.offers_even_money:
        raise call.refuse("cannot-take-even-money", "Even money is offered only where blackjack pays 3:2.")
    if not box.natural:
        raise call.refuse(
            "cannot-take-even-money", f"Even money is for a natural, and seat {word.seat} has {shown(box.hands[0])}."
        )
    call.emit(e.EvenMoneyTaken(word.seat))
    call.emit(e.HandSettled(word.seat, box.bet, "even-money"))
    if all(box.hands[0].settled for box in call.round.boxes.values()):
        call.emit(e.InsuranceClosed())
