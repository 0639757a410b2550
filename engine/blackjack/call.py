"""One call in progress: the felt as its words have left it, and the events that they have caused."""

from collections.abc import Callable, Iterable, Sequence

from engine.blackjack import round_events as e
from engine.blackjack import spots
from engine.blackjack.round import Box, Riding, Round, evolve
from engine.blackjack.settlement import Game
from engine.blackjack.turn import (
    OVER,
    legal_moves,
    prompt,
    whose_turn,
)
from engine.blackjack.words import Word
from engine.refusal import Facts, Refusal
from engine.revisions import CURRENT, Revision


class CallSoFar:
    def __init__(
        self,
        round: Round,
        game: Game,
        last_bets: Sequence[e.Bet],
        check_bet: Callable[[e.Bet], None],
        revision: Revision = CURRENT,
        *,
        waiver: str | None = None,
        read: bool = False,
    ) -> None:
        """`waiver` is a boss's reason for letting stand what the rules forbid. `read` cards came from a reader."""
        self.revision, self.waiver, self.read = revision, waiver, read
        self.anticipated: dict[tuple[int, str], int] = {}
        """By seat and kind, the bets of later words that `same` has already made."""
        self._words: Sequence[Word] = ()
        self._taken, self._draws_on = 0, False
        self.round = round.copy()
        self.game = game
        self.rules = game.rules
        self.last_bets = last_bets
        self.check_bet = check_bet
        self.events: list[e.AnyRoundEvent] = []
        self.turn = whose_turn(self.round, self.rules)

    @property
    def settled(self) -> bool:
        return self.turn is OVER

    @property
    def later_words(self) -> Sequence[Word]:
        return self._words[self._taken :]

    def emit(self, event: e.AnyRoundEvent) -> None:
        evolve(self.round, event)
        self.events.append(event)

    def pay(self, payouts: Iterable[e.AnyPayout]) -> None:
        for payout in payouts:
            self.emit(payout)

    def refuse(self, code: str, why: str) -> Refusal:
        awaited = prompt(self.round, self.rules, virtual=self.game.virtual)
        moves = tuple(legal_moves(self.round, self.rules))
        return Refusal(code, why, Facts(seat=self.turn.seat or None, moves=moves, prompt=awaited))

    def in_chips(self, amount: int) -> int:
        if amount <= 0 or amount % self.game.chip:
            show = self.game.currency.show
            raise Refusal(
                "not-in-chips",
                f"{show(amount)} cannot be staked: stakes go in steps of {show(self.game.chip)}.",
            )
        return amount

    def box(self, seat: int) -> Box:
        if seat not in self.round.boxes:
            raise self.refuse("no-bet", f"Seat {seat} has no main bet.")
        return self.round.boxes[seat]

    def riding(self, spot: int) -> Riding:
        if spot not in self.round.riders:
            raise self.refuse("no-bet", f"There is no bet {spots.name(spot)}.")
        return self.round.riders[spot]
