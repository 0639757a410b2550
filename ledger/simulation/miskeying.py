"""The keying errors that nobody notices: what gets keyed of a real round, and what the dealer really pays."""

from random import Random

from msgspec import Struct

from engine.blackjack.play import Call
from engine.blackjack.round import Round
from engine.blackjack.settlement import Game
from engine.blackjack.virtual import NO_DRAW
from engine.blackjack.words import read_card, read_words
from engine.cards import DECK
from engine.refusal import Refusal

_LIMITS = range(500, 50_001, 50)


class Miskeyed(Struct, frozen=True):
    words: list[str]
    """As keyed."""
    overpaid: int = 0
    """What left the tray beyond what the real round was due."""


def an_error(words: list[str], round: Round, game: Game, luck: Random) -> Miskeyed:
    return luck.choice((_wrong_stake, _wrong_card, _not_keyed, _mispaid))(words, round, game, luck)


def an_odd_error(words: list[str], round: Round, game: Game, luck: Random) -> Miskeyed:
    """Kinds that the audit's model knows nothing of: a colour-up that is miscounted, and a zero too many or too few."""
    if luck.random() < 0.5:
        return Miskeyed(words, luck.choice((-1, 1)) * luck.choice((2_500, 10_000)) * luck.randint(1, 3))
    seat, box = luck.choice(list(round.boxes.items()))
    return _with_a_stake(words, seat, [each for each in (box.bet * 10, box.bet // 10) if each in _LIMITS], game, luck)


def settled_as(words: list[str], game: Game) -> Round | None:
    """None unless the rules accept the words as one whole round."""
    call = Call(Round(), game, (), lambda bet: None)
    try:
        call.play(read_words(" ".join(words), game.currency), NO_DRAW)
    except Refusal:
        return None
    return call.round if call.settled else None


def _wrong_stake(words: list[str], round: Round, game: Game, luck: Random) -> Miskeyed:
    """A neighbour's, or one that is a chip out, or the one from before it was doubled or halved."""
    seat, box = luck.choice(list(round.boxes.items()))
    others = [each.bet for each in round.boxes.values()]
    near = [box.bet - 500, box.bet + 500, box.bet - 2_500, box.bet + 2_500, 2 * box.bet, box.bet // 1000 * 500]
    return _with_a_stake(
        words, seat, [each for each in others + near if each != box.bet and each in _LIMITS], game, luck
    )


def _with_a_stake(words: list[str], seat: int, stakes: list[int], game: Game, luck: Random) -> Miskeyed:
    if not stakes:
        return Miskeyed(words)
    wrong = f"{seat}={game.currency.word(luck.choice(stakes))}"
    return Miskeyed([wrong if word.startswith(f"{seat}=") else word for word in words])


def _wrong_card(words: list[str], round: Round, game: Game, luck: Random) -> Miskeyed:
    places = [place for place, word in enumerate(words) if read_card(word)]
    for _ in range(50):
        place, card = luck.choice(places), luck.choice(DECK)
        keyed = [*words[:place], card, *words[place + 1 :]]
        if card[0] != words[place][0] and settled_as(keyed, game):
            return Miskeyed(keyed)
    return Miskeyed(words)


def _not_keyed(words: list[str], round: Round, game: Game, luck: Random) -> Miskeyed:
    return Miskeyed(["shuffle"] if "shuffle" in words else [])


def _mispaid(words: list[str], round: Round, game: Game, luck: Random) -> Miskeyed:
    """The hand is paid as some other result."""
    hand = luck.choice([hand for box in round.boxes.values() for hand in box.hands])
    due = hand.settled.net if hand.settled else 0
    return Miskeyed(words, luck.choice([paid for paid in (hand.stake, 0, -hand.stake) if paid != due]) - due)
