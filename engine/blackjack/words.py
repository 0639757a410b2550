"""The words of a round: read from what was keyed, and spelled back from its events."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import cast, get_args

from msgspec import Struct

from engine.blackjack import round_events as e
from engine.blackjack import spots
from engine.blackjack.spots import RIDERS, SEATS
from engine.blackjack.turn import MOVES, Move
from engine.cards import POINTS, SUITS, Card
from engine.event import Event
from engine.money import Currency
from engine.refusal import Facts, Refusal, did_you_mean, quoted
from engine.revisions import CURRENT, Revision

MAX_WORDS = 500
MAX_WORD = 40
CHECKS = ("dealer", "staked")
BETTING = ("bet", "pairs", "three")
RESULTS: tuple[str, ...] = ("net", *get_args(e.Called))

_SHORT = {
    "h": "hit",
    "s": "stand",
    "d": "double",
    "p": "split",
    "r": "surrender",
    "w": "win",
    "l": "lose",
    "bj": "blackjack",
}
_SUIT_LETTERS = str.maketrans(
    {glyph: letter for letter, glyph in SUITS.items()} | dict(zip("♤♡♢♧", "SHDC", strict=True)) | {"\ufe0f": ""}
)
_WORD = re.compile(
    r"(?:(?P<seat>[0-9]+)(?:\.(?P<rider>behind|toke|match))?(?:\.(?=[a-z])|(?==)))?"
    r"(?P<verb>[a-z]*(?:-[a-z]+)?)(?:=(?P<value>.+))?"
)

# Whether each verb takes a seat, and a value: always, never, or (None) as one likes.
_FORMS: dict[str, tuple[bool | None, bool | None]] = {
    "bet": (True, True),
    "pairs": (True, True),
    "three": (True, True),
    "insure": (True, None),
    "even": (True, False),
    **dict.fromkeys(MOVES, (None, False)),
    "double": (None, None),
    **dict.fromkeys(("same", "go", "clear", "shuffle", "follow", "decline"), (False, False)),
    **dict.fromkeys(RESULTS, (None, False)),
    "net": (True, True),
    "card": (True, True),
    "draw": (False, True),
    "dead": (True, False),
    "burn": (False, None),
    "dealer": (False, True),
    "staked": (False, True),
}


class Word(Struct, frozen=True, gc=False):
    text: str
    verb: str
    seat: int = 0
    amount: int | None = None
    card: Card = ""


_CARD_WORDS = {card: Word(card, "card", card=card) for card in POINTS}


def read_words(text: str, currency: Currency, revision: Revision = CURRENT) -> list[Word]:
    words = text.split(maxsplit=MAX_WORDS)
    if len(words) > MAX_WORDS or max(map(len, words), default=0) > MAX_WORD:
        raise Refusal("too-large", f"A call may have {MAX_WORDS} words at most, of {MAX_WORD} characters each.")
    if not words:
        raise Refusal("bad-word", "There are no words. A round starts with its bets, such as 1=25 3=50.")
    return [_CARD_WORDS.get(word) or read_word(word, currency, revision) for word in words]


@lru_cache(maxsize=4096)
def read_word(text: str, currency: Currency, revision: Revision = CURRENT) -> Word:
    if card := read_card(text):
        return Word(text, "card", card=card)
    match = _WORD.fullmatch(text.lower())
    verb = _SHORT.get(match["verb"], match["verb"] or "bet") if match else ""
    if not match or verb not in _FORMS:
        hint = "" if verb in RIDERS else did_you_mean(verb, [*_FORMS, *RIDERS])
        raise _not_a_word(text, hint, Facts(unknown_word=None if hint else text))
    seat, value = match["seat"], match["value"]
    if any(takes == (part is None) for takes, part in zip(_FORMS[verb], (seat, value), strict=True)):
        raise _not_a_word(text, "", Facts())
    if seat and int(seat) not in SEATS:
        raise Refusal("bad-word", f"{quoted(text)} names seat {seat}, and the seats are 1 to 7.")
    if rider := match["rider"]:
        if verb not in ("bet", *RESULTS):
            raise _not_a_word(text, "", Facts())
        seat = spots.spot(int(seat), cast(spots.Rider, rider))
    if value is None:
        return Word(text, verb, int(seat or 0))
    if verb in ("burn", "card", "draw"):
        if not (card := read_card(value)):
            raise _not_a_word(text, "", Facts())
        return Word(text, verb, int(seat or 0), card=card)
    if verb == "net":
        return Word(text, verb, int(seat), currency.parse(value, signed=True))
    if verb == "dealer":
        if not (value.isascii() and value.isdigit()):
            raise _not_a_word(text, "", Facts())
        return Word(text, verb, amount=int(value))
    return Word(text, verb, int(seat or 0), currency.parse(value) if revision.checks_figures else currency.read(value))


def spelled_out(text: str) -> str:
    """One spelling for all those of a word: `hit` for `H`, and `TS` for `10♠`."""
    seat, dot, verb = text.lower().rpartition(".")
    return read_card(text) or (
        seat + dot + _SHORT[verb] if verb in _SHORT else re.sub(r"\.0+$|(\.[0-9]*[1-9])0+$", r"\1", text.lower())
    )


def read_card(text: str) -> Card | None:
    card = text.translate(_SUIT_LETTERS).upper()
    card = "T" + card[2:] if card.startswith("10") else card
    return card if card in POINTS else None


def _not_a_word(text: str, hint: str, facts: Facts) -> Refusal:
    return Refusal(
        "bad-word",
        f"{quoted(text)} is not a word of a round.{hint}\nThe words: bets (3=50, 3.pairs=5, 3.three=5, "
        "3.behind=10, 3.toke=5, 3.match=25, same), cards (KS, 10h, 7), hit, stand, double, split, surrender, "
        "follow, decline, 3.insure, 3.even, clear, go, shuffle, burn, "
        "results (win, lose, push, blackjack, double-win, 3.net=-50), and the checks dealer=19 and staked=85.",
        facts,
    )


MOVE_OF: dict[type[Event], Move] = {
    e.HandHit: "hit",
    e.HandStood: "stand",
    e.HandDoubled: "double",
    e.HandSplit: "split",
    e.HandSurrendered: "surrender",
}
_PLAIN: dict[type[Event], str] = {
    **MOVE_OF,
    e.BetFollowed: "follow",
    e.BetDeclined: "decline",
    e.PeekCleared: "clear",
    e.ShoeShuffled: "shuffle",
    e.DiscardsShuffled: "shuffle",
}


def spell(events: Iterable[Event], currency: Currency) -> list[str]:
    """The words that play these events again on a live table."""
    words, bets, out_of_turn = [], {}, False
    for event in events:
        match event:
            case e.CardDealt():
                place = "" if not out_of_turn else f"{event.seat}.card=" if event.seat else "draw="
                words.append(place + event.card)
                out_of_turn = False
            case e.RuleWaived():
                out_of_turn = event.breach == "card"
                words += {"dealer-stands": ["stand"], "dead": [f"{event.seat}.dead"]}.get(event.breach, [])
            case e.BetWithdrawn():
                words.append(f"{event.seat}.{event.side}=0" if event.side else f"{spots.name(event.seat)}=0")
            case e.RiderSettled() if event.keyed:
                result = f"net={currency.word(event.net)}" if event.keyed == "net" else event.keyed
                words.append(f"{spots.name(event.seat)}.{result}")
            case e.BoxResolved():
                words.append(f"{event.seat}.{event.called or 'net=' + currency.word(event.total)}")
            case e.BetPlaced():
                bets[event.seat] = event.amount
                words.append(f"{spots.name(event.seat)}={currency.word(event.amount)}")
            case e.SideBetPlaced():
                words.append(f"{event.seat}.{event.side}={currency.word(event.amount)}")
            case e.InsuranceTaken():
                half = 2 * event.amount == bets.get(event.seat)
                words.append(f"{event.seat}.insure" + ("" if half else f"={currency.word(event.amount)}"))
            case e.EvenMoneyTaken():
                words.append(f"{event.seat}.even")
            case e.HandDoubled():
                in_full = event.amount == bets.get(event.seat)
                words.append("double" if in_full else f"double={currency.word(event.amount)}")
            case e.CardBurned():
                words.append(f"burn={event.card}" if event.card else "burn")
            case _ if type(event) in _PLAIN:
                words.append(_PLAIN[type(event)])
    return words
