"""Quick mode's keys. Each stands for a word of a round, and the engine judges it as it would that word."""

from engine.refusal import Refusal
from ledger.api.results.felt import Felt

UNDO = "u"
UNDO_REASON = "Mis-keyed at the console"
SUITS = "shdc"
FOR_A_SEAT = {"i": "insure", "e": "even"}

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
}


def no_bets_yet(felt: Felt) -> bool:
    return bool(felt.settled or felt.void or not felt.boxes)


def starts_a_line(key: str, felt: Felt) -> bool:
    """Before the first bet no card can be due, so a seat's number begins a bet."""
    return key == "/" or (key in "1234567" and no_bets_yet(felt))


def word(key: str, felt: Felt) -> str | None:
    if key != " ":
        return _WORDS.get(key)
    return "same" if no_bets_yet(felt) else "clear" if felt.awaiting == "peek" else "go"


def unknown(key: str) -> Refusal:
    message = f"{key!r} is not a quick key. / starts a line, and F1 lists the keys."
    if key in "=.":
        message += " If the number before it was a seat, it went down as a card: Esc, then u takes it back."
    return Refusal("bad-word", message)
