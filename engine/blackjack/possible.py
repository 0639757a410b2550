"""Which results the rules could have paid, on what is known of a box."""

from collections.abc import Iterable
from itertools import product

from engine.blackjack import side_bets
from engine.blackjack.round import Box, Hand, Round
from engine.blackjack.settlement import Game
from engine.blackjack.turn import why_not_split
from engine.cards import POINTS


def ways_to_pay(total: int, box: Box, round: Round, game: Game) -> set[int]:
    """What the open hands could have gained, for the box to end at this total. It is empty where nothing gives that.

    Insurance that was not keyed is taken to be full, or almost any amount would do.
    """
    rules = game.rules
    sides = _sums(
        {-stake, *(stake * odds for odds in side_bets.paytable(rules, side).values())}
        for side, stake in box.open_sides.items()
    )
    paid = sum(hand.settled.net for hand in box.hands if hand.settled and not hand.dead)
    unsettled = [hand for hand in box.hands if not hand.settled]
    hands = _sums(gains_of(hand, box, game) for hand in unsettled)
    blackjack = not round.dealer or (
        len(round.dealer) == 1 and not round.cleared and POINTS[round.dealer[0]] in (1, 10)
    )
    if blackjack and rules.late_blackjack_takes == "original" and box.added:
        hands.add(-box.bet - paid)
    insurances = {box.open_insurance}
    if not (box.insurance or round.insurance_closed) and (not round.dealer or POINTS[round.dealer[0]] == 1):
        insurances.add(game.full_insurance(box.bet))
    before, ways = box.net - (box.resolved.net if box.resolved else 0), set[int]()
    for side, insurance in product(sides, insurances):
        rest = total - before - side
        if rest + insurance in hands or _doubled_for_less(rest + insurance, unsettled, hands, box, game):
            ways.add(rest + insurance)
        if insurance and (won := rest - 2 * insurance) <= 0 and won in hands:
            ways.add(won)
    return ways


def _doubled_for_less(gain: int, unsettled: list[Hand], in_full: set[int], box: Box, game: Game) -> bool:
    """With a split, one hand's odd stake and another's result can make any amount within reach."""
    if gain % game.chip or not game.rules.double_for_less:
        return False
    stakes = [hand.stake for hand in unsettled if may_double(hand, box, game)]
    may_be_split = len(unsettled) > 1 or (game.rules.double_after_split and max(in_full) > 2 * box.bet)
    return bool(stakes) and (0 if may_be_split else stakes[0]) < abs(gain) < max(in_full)


def gains_of(hand: Hand, box: Box, game: Game) -> set[int]:
    rules, stake = game.rules, hand.stake
    natural, half = game.share(stake, *rules.blackjack_ratio), game.share(stake, 1, 2) - stake
    if hand.surrendered:
        return {half, -stake}
    if box.natural:
        return {natural, 0, *([stake] if rules.offers_even_money else [])}
    most = 2 if may_double(hand, box, game) else 1
    spare = rules.max_hands - len(box.hands)
    if _is_fresh(hand) and spare > 0 and (len(hand.cards) < 2 or not why_not_split(box, hand.cards, rules)):
        most = max(most, (1 + spare) * (2 if rules.double_after_split else 1))
    found = {stake * times for times in range(-most, most + 1)}
    if may_be_a_natural(box):
        found.add(natural)
    if _is_fresh(hand) and len(box.hands) == 1 and rules.surrender != "none":
        found.add(half)
    return found


def _is_fresh(hand: Hand) -> bool:
    """Nothing has been decided on it."""
    return len(hand.cards) < 2 or (len(hand.cards) == 2 and not (hand.done or hand.wants_card))


def may_double(hand: Hand, box: Box, game: Game) -> bool:
    return (
        _is_fresh(hand)
        and (len(box.hands) == 1 or game.rules.double_after_split)
        and (len(hand.cards) < 2 or game.rules.doubles_on(hand.total))
    )


def may_be_a_natural(box: Box) -> bool:
    cards = box.hands[0].cards
    return len(box.hands) == 1 and len(cards) < 2 and all(POINTS[card] in (1, 10) for card in cards)


def _sums(choices: Iterable[set[int]]) -> set[int]:
    found = {0}
    for each in choices:
        found = {so_far + choice for so_far in found for choice in each}
    return found
