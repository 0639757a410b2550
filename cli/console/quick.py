"""Quick mode's keys. Most stand for a word of a round, and the engine judges each as it would that word."""

from engine.refusal import Refusal
from ledger.api.results.felt import Felt

UNDO = "u"
UNDO_REASON = "Mis-keyed at the console"
RESULTS = "o"
FLAG = "f"
SEATS = "1234567"
SUITS = "shdc"
FOR_A_SEAT = {"i": "insure", "e": "even"}
CALLED = {"w": "win", "l": "lose", "p": "push", "b": "blackjack"}
DOUBLED = "d"
LINES = {
    "+": ("a buy-in", "buy-in --seat {seat} --cash "),
    "-": ("a tip", "toke --seat {seat} --amount "),
    "l": ("a player who leaves", "leave {seat} "),
    "m": ("a wrong stake", "amend --round {round} --seat {seat} --stake "),
    "@": ("a patron's name", "seat {seat} "),
}
"""These take a seat, and begin a line that the dealer finishes."""

_WORDS = {
    **{rank: rank.upper() for rank in "a23456789tjqk"},
    "0": "T",
    "h": "hit",
    "s": "stand",
    "d": "double",
    "p": "split",
    "r": "surrender",
    "g": "go",
    "c": "clear",
    "b": "burn",
    "n": "shuffle",
    "x": "decline",
}


def no_bets_yet(felt: Felt) -> bool:
    return bool(felt.settled or felt.void or not felt.boxes)


def starts_a_line(key: str, felt: Felt) -> bool:
    """Where a seat's number cannot be a card, it begins a bet."""
    return key in SEATS and felt.awaiting == "bets" and (no_bets_yet(felt) or felt.shoe.virtual or key == "1")


def is_a_seat_or_a_card(key: str, felt: Felt) -> bool:
    return key in SEATS and felt.awaiting == "bets"


def word(key: str, felt: Felt) -> str | None:
    if key != " ":
        return _WORDS.get(key)
    return "same" if no_bets_yet(felt) else "clear" if felt.awaiting == "peek" else "go"


def without_a_result(felt: Felt) -> list[int]:
    return [box.seat for box in felt.boxes if any(hand.outcome is None for hand in box.hands)]


def hit_to_21(before: Felt | None, after: Felt | None) -> int | None:
    """The seat whose hand has just stood by itself, where a stand would now fall on another hand."""
    if not (before and after and before.turn and before.awaiting == "card" and after.awaiting == "decision"):
        return None
    hands = next((box.hands for box in after.boxes if box.seat == before.turn.seat), [])
    made = [hand for hand in hands[before.turn.hand - 1 : before.turn.hand] if hand.total == 21]
    return before.turn.seat if made and (len(made[0].cards) > 2 or len(hands) > 1) else None


def unknown(key: str) -> Refusal:
    message = f"{key!r} is not a quick key. / starts a line, and F1 lists the keys."
    if key in "=.":
        message += " The betting is closed. If the number before it went down as a card: Esc, then u takes it back."
    return Refusal("bad-word", message)
