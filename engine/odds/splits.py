"""What a split is worth. One split is exact; further hands are valued like the first two."""

from collections import defaultdict
from collections.abc import Iterator

from engine.blackjack.turn import Move
from engine.odds.box import Box, Chances, Result, blend
from engine.odds.dealer import NATURAL
from engine.odds.hands import ACE, Hand, hand_of
from engine.odds.totals import Totals, best_of


def split(box: Box, totals: Totals, card: int) -> Result:
    """The result of splitting a pair of this card, and again where that is allowed and pays."""
    half = Box(box.rules, box.shoe, box.up, beside=card)
    pair = hand_of(card, card)
    seconds = half.draws(hand_of(card))
    paired = _play(half, totals, {pair: 1} if seconds.pop(pair, 0) else {})
    unpaired = _play(half, totals, seconds)
    most = box.rules.max_hands if card != ACE or box.rules.resplit_aces else 2
    return max(
        (_together(box, card, hands, paired, unpaired) for hands in {2, most}),
        key=lambda result: sum(result.net),
    )


def _play(half: Box, totals: Totals, hands: Chances) -> Result:
    """The result of one hand, given that it is one of these."""
    by_move: defaultdict[Move, Chances] = defaultdict(dict)
    for hand, chance in hands.items():
        by_move[_move(half, totals, hand)][hand] = chance / sum(hands.values())
    return blend((1, half.play(move, each, totals.hits)) for move, each in by_move.items())


def _move(half: Box, totals: Totals, hand: Hand) -> Move:
    if hand.total[0] == 21 or (half.beside == ACE and not half.rules.hit_split_aces):
        return "stand"
    if half.rules.double_after_split:
        return best_of(totals.values[hand.total], "stand", "hit", "double")
    return best_of(totals.values[hand.total], "stand", "hit")


def _together(box: Box, card: int, most: int, paired: Result, unpaired: Result) -> Result:
    ends = list(_ends(box.left[card] - 2, box.cards_left - 2, waiting=2, splits=most - 2))
    hands = sum(chance * (pairs + others) for chance, pairs, others in ends)
    pairs = sum(chance * pairs for chance, pairs, _ in ends)
    couples = sum(chance * (pairs + others) * (pairs + others - 1) for chance, pairs, others in ends)
    net, square = map(list, blend([(pairs, paired), (hands - pairs, unpaired)]))
    finishes = box.finishes(hand_of(card, card))
    for finish, share in enumerate(finishes):
        # Once the dealer's finish is known, the hands win or lose all but independently.
        square[finish] += couples * (net[finish] / hands) ** 2 / share if share else 0
    if box.risks_first_bet_only:
        net[NATURAL], square[NATURAL] = -finishes[NATURAL], finishes[NATURAL]
    return Result(net, square)


def _ends(alike: int, cards: int, waiting: int, splits: int) -> Iterator[tuple[float, int, int]]:
    """Each way that the second cards can fall: its chance, the pairs left unsplit, and the other hands."""
    if not waiting:
        yield 1, 0, 0
        return
    pairing = alike / cards
    for chance, pairs, others in _ends(alike, cards - 1, waiting - 1, splits):
        yield chance * (1 - pairing), pairs, others + 1
    if alike and splits:
        for chance, pairs, others in _ends(alike - 1, cards - 1, waiting + 1, splits - 1):
            yield chance * pairing, pairs, others
    elif alike:
        for chance, pairs, others in _ends(alike - 1, cards - 1, waiting - 1, 0):
            yield chance * pairing, pairs + 1, others
