"""What a round awaits and which moves are legal. Prompts, refusals and simulated players all ask here."""

from typing import Literal

from msgspec import Struct

from engine.blackjack import spots
from engine.blackjack.round import Box, Hand, Round
from engine.blackjack.rules import Rules
from engine.cards import POINTS, count, faces

Move = Literal["hit", "stand", "double", "split", "surrender"]
MOVES: tuple[Move, ...] = ("hit", "stand", "double", "split", "surrender")


class Turn(Struct, frozen=True, gc=False):
    """Seat 0 is the dealer. Where a rider is awaited, it is that spot."""

    awaits: Literal["bets", "card", "insurance", "peek", "decision", "follow", "result", "nothing"]
    seat: int = 0
    hand: int = 0


BETS, INSURANCE, PEEK, DEALER, OVER = (
    Turn("bets"),
    Turn("insurance"),
    Turn("peek"),
    Turn("card"),
    Turn("nothing"),
)


_CARD_TO = [Turn("card", seat) for seat in (0, *spots.SEATS)]


def whose_turn(round: Round, rules: Rules) -> Turn:
    if not round.betting_closed:
        return BETS
    if round.by_result:
        return next((Turn("result", spot) for spot in without_a_result(round, rules)), OVER)
    if round.dealt <= 2 * len(round.boxes):
        return next_in_the_deal(round)
    for spot, riding in round.riders.items():
        if riding.asked is not None:
            return Turn("follow", spot, riding.asked)
    if len(round.dealer) == 1:
        if POINTS[round.dealer[0]] == 1 and not round.insurance_closed:
            return INSURANCE
        if rules.hole_card == "peek" and blackjack_possible(round):
            return PEEK
    if len(round.dealer) == 1 or round.irregular:
        for seat, box in round.boxes.items():
            for number, hand in enumerate(box.hands):
                if not hand.done:
                    return Turn("card" if hand.wants_card else "decision", seat, number)
    return DEALER if dealer_draws(round, rules) else OVER


def next_in_the_deal(round: Round) -> Turn:
    order = [*round.boxes, 0]
    if round.irregular:
        held = {seat: len(box.hands[0].cards) for seat, box in round.boxes.items()} | {0: 2 * len(round.dealer)}
        return Turn("card", min(order, key=held.__getitem__))
    return _CARD_TO[order[round.dealt % len(order)]]


def is_open(box: Box, round: Round, rules: Rules) -> bool:
    """Whether anything on it has yet to be paid or taken."""
    if box.resolved:
        return False
    may_come_back = (
        rules.late_blackjack_takes == "original" and box.added and len(round.dealer) == 1 and blackjack_possible(round)
    )
    return bool(box.open_insurance or may_come_back or not all(hand.settled for hand in box.hands))


def without_a_result(round: Round, rules: Rules) -> list[int]:
    """A box's word settles its riders too, but its net does not say how the hand under them ended."""
    waiting = [seat for seat, box in round.boxes.items() if is_open(box, round, rules)]
    for spot, riding in round.riders.items():
        box = round.boxes[spots.box_of(spot)]
        if box.resolved and not (riding.settled or box.resolved.called or all(hand.settled for hand in box.hands)):
            waiting.append(spot)
    return sorted(waiting, key=spots.in_order)


def blackjack_possible(round: Round) -> bool:
    return not round.cleared and POINTS[round.dealer[0]] in (1, 10)


def dealer_draws(round: Round, rules: Rules) -> bool:
    if len(round.dealer) == 1:
        return rules.hole_card != "none" or any(is_open(box, round, rules) for box in round.boxes.values())
    if round.dealer_told:
        return round.dealer_told == "dealer-draws"
    if round.dealer_total >= 17 and not (rules.dealer_hits_soft_17 and count(round.dealer) == (17, True)):
        return False
    return any(not hand.settled for box in round.boxes.values() for hand in box.hands)


def why_not(move: Move, box: Box, hand: Hand, round: Round, rules: Rules) -> str | None:
    """The rule that forbids this move, if one does."""
    if move == "stand":
        return None
    if move in ("hit", "double") and takes_one_card(box, hand, rules):
        return "a split ace takes one card at this table"
    if move == "hit":
        return None
    if len(hand.cards) != 2:
        return "that is for the first two cards only"
    if move == "double":
        return _why_not_double(box, hand, rules)
    return why_not_split(box, hand.cards, rules) if move == "split" else _why_not_surrender(box, round, rules)


def takes_one_card(box: Box, hand: Hand, rules: Rules) -> bool:
    return len(box.hands) > 1 and hand.cards[0][0] == "A" and not rules.hit_split_aces


def _why_not_double(box: Box, hand: Hand, rules: Rules) -> str | None:
    if len(box.hands) > 1 and not rules.double_after_split:
        return "this table does not double after a split"
    if not rules.doubles_on(hand.total):
        return f"this table doubles on {'9, 10 or 11' if rules.double_on == '9-11' else '10 or 11'}"
    return None


def why_not_split(box: Box, cards: tuple[str, ...], rules: Rules) -> str | None:
    first, second = cards
    if POINTS[first] != POINTS[second]:
        return "they are not a pair"
    if rules.split_on == "rank" and first[0] != second[0]:
        return "this table splits cards of one rank only"
    if len(box.hands) >= rules.max_hands:
        return f"this table allows {rules.max_hands} {'hands' if rules.max_hands > 1 else 'hand'} a box"
    if len(box.hands) > 1 and first[0] == "A" and not rules.resplit_aces:
        return "this table does not split aces again"
    return None


def _why_not_surrender(box: Box, round: Round, rules: Rules) -> str | None:
    if rules.surrender == "none":
        return "this table offers no surrender"
    if len(box.hands) > 1:
        return "a split hand cannot be given up"
    if rules.surrender == "except-ace" and round.dealer[0][0] == "A":
        return "this table offers no surrender against an ace"
    return None


def legal_moves(round: Round, rules: Rules) -> list[Move]:
    turn = whose_turn(round, rules)
    if turn.awaits != "decision":
        return []
    box = round.boxes[turn.seat]
    return [move for move in MOVES if not why_not(move, box, box.hands[turn.hand], round, rules)]


def hand_name(round: Round, seat: int, hand: int) -> str:
    return f"Seat {seat}'s hand {hand + 1}" if len(round.boxes[seat].hands) > 1 else f"Seat {seat}"


def shown(hand: Hand) -> str:
    return f"{'soft ' if count(hand.cards)[1] else ''}{hand.total} ({faces(hand.cards)})"


def prompt(round: Round, rules: Rules, *, virtual: bool = False) -> str:
    """What is awaited, and the words that would answer it."""
    turn = whose_turn(round, rules)
    match turn.awaits:
        case "bets" if round.boxes:
            return f"More bets, or {'go' if virtual else 'the first card'}."
        case "bets" | "nothing":
            return "Bets are open: SEAT=AMOUNT, or same."
        case "card" if turn.seat:
            return f"{hand_name(round, turn.seat, turn.hand)} is due a card."
        case "card":
            return "The dealer is due a card."
        case "insurance" if all(box.hands[0].settled for box in round.boxes.values()):
            return "Every box has taken even money."
        case "insurance":
            seat = next(seat for seat, box in round.boxes.items() if not box.hands[0].settled)
            naturals = [seat for seat, box in round.boxes.items() if box.natural and not box.hands[0].settled]
            even = f", {naturals[0]}.even" if naturals and rules.offers_even_money else ""
            return f"Insurance is open: {seat}.insure{even}, or go to close it."
        case "result":
            name = spots.name(turn.seat)
            return f"Seat {name}'s result: win, lose, push, blackjack, double-win, double-lose or {name}.net=."
        case "follow":
            return f"The bet behind seat {spots.box_of(turn.seat)} may: follow, decline." + (
                "" if virtual else " A card says that it followed."
            )
        case "peek":
            return "The dealer peeks: clear, or the hole card if it is a blackjack."
        case "decision":
            return f"{hand_name(round, turn.seat, turn.hand)} may: {', '.join(legal_moves(round, rules))}."
