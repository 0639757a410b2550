"""Settling a box by its result."""

from typing import cast

from engine.blackjack import riders, spots
from engine.blackjack import round_events as e
from engine.blackjack.call import CallSoFar
from engine.blackjack.possible import gains_of, may_be_a_natural, may_double, ways_to_pay
from engine.blackjack.round import Box
from engine.blackjack.settlement import Game
from engine.blackjack.turn import without_a_result
from engine.blackjack.words import Word
from engine.refusal import Facts, Refusal

_SIGNS = {"win": 1, "lose": -1, "push": 0}


def resolve(call: CallSoFar, word: Word) -> None:
    round, game = call.round, call.game
    waiting = without_a_result(round, game.rules)
    if not (word.seat or waiting):
        raise call.refuse("no-bet", "No bet is waiting for a result.")
    seat = word.seat or waiting[0]
    if seat in spots.RIDER_AT:
        riders.resolve(call, seat, word)
        return
    box, signed = call.box(seat), game.currency.signed
    if seat not in waiting:
        if word.amount != box.net:
            raise call.refuse("out-of-order", f"Seat {seat} is already settled, at {signed(box.net)}.")
        return
    called = None if word.amount is not None else cast(e.Called, word.verb)
    total = box.net + _gain(seat, box, called, game) if called else word.amount or 0
    if not ways_to_pay(total, box, round, game):
        raise Refusal(
            "impossible-result",
            f"Seat {seat} bet {game.currency.show(box.bet)}, and no play of that gives {signed(total)} here. "
            "Check the stake and the result.",
            Facts("mispay", seat=seat, given=total),
        )
    call.emit(e.BoxResolved(seat, total - box.net, total, called))


def _gain(seat: int, box: Box, called: e.Called, game: Game) -> int:
    hands = [hand for hand in box.hands if not hand.settled]
    if len(hands) != 1 or box.open_sides or box.open_insurance:
        raise Refusal(
            "impossible-result",
            f"Seat {seat} has a split, a side bet or insurance, so one word cannot tell its result. "
            f"Give all that it gained or lost, as {seat}.net=AMOUNT.",
            Facts(seat=seat),
        )
    (hand,) = hands
    doubles, _, result = called.rpartition("-")
    if called == "blackjack":
        gain, fits = game.share(box.bet, *game.rules.blackjack_ratio), box.natural or may_be_a_natural(box)
    else:
        adds = bool(doubles) and not hand.doubled
        gain = _SIGNS[result] * hand.stake * (1 + adds)
        fits = gain in gains_of(hand, box, game) and (not adds or may_double(hand, box, game))
    if not fits:
        raise Refusal("impossible-result", f"Seat {seat}'s cards cannot end as {called}.", Facts(seat=seat))
    return gain
