"""The virtual shoe. It has no order and no seed: a card gets its face at the moment it is shown."""

from collections.abc import Callable, Iterable

from engine.blackjack import round_events as e
from engine.blackjack.round import Round
from engine.blackjack.turn import Turn
from engine.cards import Card, make_blackjack
from engine.event import Event

Draw = Callable[[Round, Turn, int], Card | None]
"""Given the felt, the turn and the number of decks: the card shown, or None for a clear peek."""


def at_random(below: Callable[[int], int]) -> Draw:
    """`below(n)` is uniform over 0 to n - 1."""

    def draw(round: Round, turn: Turn, decks: int) -> Card | None:
        cards = round.shoe.remaining(decks)
        if round.cleared and len(round.dealer) == 1:
            # The hole card is somewhere among those that fit the peek, and cannot go to a player.
            fitting = [card for card in cards if not make_blackjack(round.dealer[0], card)]
            hole = fitting[below(len(fitting))]
            if not turn.seat:
                return hole
            cards.remove(hole)
        card = cards[below(len(cards))]
        return None if turn.awaits == "peek" and not make_blackjack(round.dealer[0], card) else card

    return draw


def as_recorded(events: Iterable[Event]) -> Draw:
    """Shows again what the shoe showed, so that the audit can decide a call a second time."""
    shown = (
        event.card if isinstance(event, e.CardDealt) else None
        for event in events
        if isinstance(event, e.CardDealt | e.PeekCleared)
    )
    return lambda round, turn, decks: next(shown, None)


NO_DRAW = as_recorded(())
"""For a round whose cards are all keyed."""
