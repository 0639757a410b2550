"""A patient dealer, who takes chips in every stint and keys what makes the tray agree."""

from random import Random

from engine.blackjack.round import Round
from engine.blackjack.settlement import Game
from ledger.simulation.dealing import LiveShoe
from ledger.simulation.plan import Ruse
from ledger.simulation.punters import Punter

A_STINT = 40_000
_LEAST = A_STINT // 8
"""Less is not worth a false round."""


class Thief:
    def __init__(self, game: Game, guile: Random, ruse: Ruse) -> None:
        self.guile, self.ruse = guile, ruse
        self._cards = LiveShoe(game, guile)
        self._wants = A_STINT

    def begin_a_stint(self) -> None:
        self._wants = A_STINT

    def _dares(self, chance: float) -> bool:
        return self._wants >= _LEAST and self.guile.random() < chance

    def invented(self, seat: int) -> tuple[list[str], int] | None:
        """The words of a round that was never dealt, and what it hides: a whole stint's takings at once."""
        if self.ruse != "invented" or not self._dares(0.1):
            return None
        return self._made_up({seat: A_STINT}, 0, A_STINT)

    def falsified(self, round: Round) -> tuple[list[str], int] | None:
        """What is keyed in place of a round that the players lost, and what that hides."""
        lost = -sum(round.net.values())
        if self.ruse == "invented" or round.riders or lost < _LEAST or not self._dares(0.7):
            return None
        if self.ruse == "false":
            return self._made_up({seat: box.bet for seat, box in round.boxes.items()}, -lost, _LEAST)
        if lost > self._wants + _LEAST:
            return None
        self._wants -= lost
        return [], lost

    def _made_up(self, bets: dict[int, int], real: int, least: int) -> tuple[list[str], int] | None:
        """The best of a few rounds with these bets, each played by the book."""
        tries = [
            self._cards.deal({seat: Punter(bet) for seat, bet in bets.items()}, max(bets.values())) for _ in range(6)
        ]
        gains = [(sum(round.net.values()) - real, words) for words, round in tries]
        hidden, words = max((each for each in gains if least <= each[0] <= self._wants + _LEAST), default=(0, []))
        self._wants -= hidden
        return ([word for word in words if word != "shuffle"], hidden) if hidden else None
