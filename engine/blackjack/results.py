"""Settling a box by its result, and which results the rules could have paid on what is known of it."""

from collections.abc import Iterable
from itertools import product
from typing import TYPE_CHECKING, cast

from engine.blackjack import events as e
from engine.blackjack import riders, side_bets, spots
from engine.blackjack.cards import POINTS
from engine.blackjack.round import Box, Hand, Round
from engine.blackjack.settlement import Game
from engine.blackjack.turn import why_not_split, without_a_result
from engine.blackjack.words import Word
from engine.refusal import Facts, Refusal

if TYPE_CHECKING:
    from engine.blackjack.play import Call

_SIGNS = {"win": 1, "lose": -1, "push": 0}


def resolve(call: "Call", word: Word) -> None:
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
    if not could_pay(total, box, round, game):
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
        gain, fits = game.share(box.bet, *game.rules.blackjack_ratio), box.natural or _may_be_a_natural(box)
    else:
        adds = bool(doubles) and not hand.doubled
        gain = _SIGNS[result] * hand.stake * (1 + adds)
        fits = gain in _of_a_hand(hand, box, game) and (not adds or _may_double(hand, box, game))
    if not fits:
        raise Refusal("impossible-result", f"Seat {seat}'s cards cannot end as {called}.", Facts(seat=seat))
    return gain


def could_pay(total: int, box: Box, round: Round, game: Game) -> bool:
    """Insurance that was not keyed is taken to be full, or almost any amount would do."""
    rules = game.rules
    sides = _sums(
        {-stake, *(stake * odds for odds in side_bets.paytable(rules, side).values())}
        for side, stake in box.open_sides.items()
    )
    paid = sum(hand.settled.net for hand in box.hands if hand.settled and not hand.dead)
    unsettled = [hand for hand in box.hands if not hand.settled]
    hands = _sums(_of_a_hand(hand, box, game) for hand in unsettled)
    blackjack = not round.dealer or (
        len(round.dealer) == 1 and not round.cleared and POINTS[round.dealer[0]] in (1, 10)
    )
    if blackjack and rules.late_blackjack_takes == "original" and box.added:
        hands.add(-box.bet - paid)
    insurances = {box.open_insurance}
    if not (box.insurance or round.insurance_closed) and (not round.dealer or POINTS[round.dealer[0]] == 1):
        insurances.add(game.full_insurance(box.bet))
    for side, insurance in product(sides, insurances):
        rest = total - box.net - side
        won = rest - 2 * insurance
        if rest + insurance in hands or (insurance and won <= 0 and won in hands):
            return True
        if rules.double_for_less and len(unsettled) == 1 and _may_double(unsettled[0], box, game):
            stake, gain = unsettled[0].stake, abs(rest + insurance)
            if stake < gain < 2 * stake and not gain % game.chip:
                return True
    return False


def _of_a_hand(hand: Hand, box: Box, game: Game) -> set[int]:
    rules, stake = game.rules, hand.stake
    natural, half = game.share(stake, *rules.blackjack_ratio), game.share(stake, 1, 2) - stake
    if hand.surrendered:
        return {half, -stake}
    if box.natural:
        return {natural, 0, *([stake] if rules.offers_even_money else [])}
    most = 2 if _may_double(hand, box, game) else 1
    spare = rules.max_hands - len(box.hands)
    if _is_fresh(hand) and spare > 0 and (len(hand.cards) < 2 or not why_not_split(box, hand.cards, rules)):
        most = max(most, (1 + spare) * (2 if rules.double_after_split else 1))
    found = {stake * times for times in range(-most, most + 1)}
    if _may_be_a_natural(box):
        found.add(natural)
    if _is_fresh(hand) and len(box.hands) == 1 and rules.surrender != "none":
        found.add(half)
    return found


def _is_fresh(hand: Hand) -> bool:
    """Nothing has been decided on it."""
    return len(hand.cards) < 2 or (len(hand.cards) == 2 and not (hand.done or hand.wants_card))


def _may_double(hand: Hand, box: Box, game: Game) -> bool:
    return (
        _is_fresh(hand)
        and (len(box.hands) == 1 or game.rules.double_after_split)
        and (len(hand.cards) < 2 or game.rules.doubles_on(hand.total))
    )


def _may_be_a_natural(box: Box) -> bool:
    cards = box.hands[0].cards
    return len(box.hands) == 1 and len(cards) < 2 and all(POINTS[card] in (1, 10) for card in cards)


def _sums(choices: Iterable[set[int]]) -> set[int]:
    found = {0}
    for each in choices:
        found = {so_far + choice for so_far in found for choice in each}
    return found
