"""A simulated live shoe, and a round dealt from it through the real engine."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from random import Random

from engine.blackjack.play import Call
from engine.blackjack.round import Round
from engine.blackjack.settlement import Game
from engine.blackjack.turn import legal_moves
from engine.blackjack.virtual import NO_DRAW
from engine.blackjack.words import read_word
from engine.cards import DECK, POINTS, Card, make_blackjack
from ledger.analysis.odds import odds_of
from ledger.analysis.shoes import HI_LO
from ledger.simulation.punters import Punter

_read = lru_cache(maxsize=1024)(read_word)


class LiveShoe:
    """Real cards in a real order. `short_of_tens` is the share of ten-values that someone has taken out."""

    def __init__(self, game: Game, luck: Random, short_of_tens: float = 0) -> None:
        self.game, self.luck = game, luck
        self.whole = list(DECK) * game.rules.decks
        for card in luck.sample(
            [card for card in self.whole if POINTS[card] == 10], round(16 * game.rules.decks * short_of_tens)
        ):
            self.whole.remove(card)
        self.cards: list[Card] = []
        self.running_count = 0

    @property
    def true_count(self) -> float:
        """As a player has it, who judges the decks that are left to the nearest half."""
        return 2 * self.running_count / max(round(len(self.cards) / 26), 1)

    def deal(self, punters: Mapping[int, Punter], maximum: int, riders: Sequence[str] = ()) -> tuple[list[str], Round]:
        """The words of one round, and the felt at its end."""
        words, call = self.play(punters, maximum, riders)
        return words, call.round

    def play(self, punters: Mapping[int, Punter], maximum: int, riders: Sequence[str] = ()) -> tuple[list[str], Call]:
        game, odds, words = self.game, odds_of(self.game.rules), []
        call = Call(Round(), game, (), lambda bet: None)
        round, hole = call.round, None

        def say(word: str) -> None:
            words.append(word)
            call.play([_read(word, game.currency)], NO_DRAW)

        def draw() -> Card:
            if not self.cards:
                shuffle()
            return self.cards.pop()

        def shuffle() -> None:
            self.cards, self.running_count = self.luck.sample(self.whole, len(self.whole)), 0
            say("shuffle")

        def show(card: Card) -> None:
            self.running_count += HI_LO[card]
            say(card)

        if len(self.cards) <= (1 - game.rules.penetration) * len(self.whole):
            shuffle()
        for seat, punter in sorted(punters.items()):
            say(f"{seat}={game.currency.word(min(punter.bet(self.true_count, self.luck), maximum))}")
        for word in riders:
            say(word)
        for _ in range(2 * len(punters) + 1):
            show(draw())
        if game.rules.hole_card != "none":
            hole = draw()
        while not call.settled:
            turn = call.turn
            if turn.awaits == "insurance":
                for seat in round.boxes:
                    if punters[seat].insures(self.true_count, hole, self.luck):
                        say(f"{seat}.insure")
                say("go")
            elif turn.awaits == "decision":
                hand = round.boxes[turn.seat].hands[turn.hand]
                dealer = [round.dealer[0], hole] if hole else [round.dealer[0]]
                say(punters[turn.seat].move(hand, dealer, legal_moves(round, game.rules), odds, self.luck))
            elif turn.awaits == "follow":
                say(self.luck.choice(("follow", "follow", "decline")))
            elif turn.awaits == "peek" and hole and not make_blackjack(round.dealer[0], hole):
                say("clear")
            else:
                show(hole if hole and not turn.seat and len(round.dealer) == 1 else draw())
        return words, call
