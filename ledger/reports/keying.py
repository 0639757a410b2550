"""What a round's own corrections show of its keying: whose typos they were, and any stake that rose too late."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from engine.accounting.money import Currency
from engine.blackjack.events import SideBetPlaced
from engine.blackjack.round import Round
from engine.log import Entry
from engine.table import events as e
from engine.table.history import History
from ledger.api.results.review import TypoLine


class _Tally(Struct):
    typos: int = 0
    reopened: int = 0
    moved: int = 0
    to_players: int = 0


class Typos:
    def __init__(self) -> None:
        self._by_keyer = defaultdict[str, _Tally](_Tally)

    def add(self, history: History) -> None:
        """A round that a typo reopened is measured from its first settlement to its next, or to its end."""
        so_far, owed_to, before = History(history.number), None, 0
        for entry in history.entries:
            first = entry.events[0]
            if isinstance(first, e.RoundCorrection) and e.is_a_typo(first):
                tally = self._by_keyer[entry.stamp.actor]
                tally.typos += 1
                tally.moved += sum(abs(change.net) for change in first.changes)
                if so_far.settled:
                    tally.reopened += 1
                    owed_to, before = tally, sum(so_far.paid.values())
            so_far.add(entry)
            if owed_to and (so_far.settled or entry is history.entries[-1]):
                owed_to.to_players += sum(so_far.paid.values()) - before
                owed_to = None

    def lines(self, currency: Currency) -> list[TypoLine]:
        return [
            TypoLine(name, each.typos, each.reopened, currency.decimal(each.moved), currency.decimal(each.to_players))
            for name, each in sorted(self._by_keyer.items(), key=lambda keyer: -keyer[1].typos)
        ]


def raised_stakes(history: History, currency: Currency) -> Iterator[tuple[str, Entry]]:
    """However it was done: by an amendment, or by taking the cards back and betting again."""
    so_far, seen = History(history.number), dict[str, int]()
    for entry in history.entries:
        so_far.add(entry)
        round = so_far.round
        stakes = _stakes(round)
        for bet, stake in stakes.items() if seen else ():
            if stake > seen.get(bet, 0):
                was = currency.show(seen.get(bet, 0))
                yield f"{bet} rose from {was} to {currency.show(stake)} after the cards were seen.", entry
                seen[bet] = stake
        if round.dealt or round.by_result:
            seen = stakes


def _stakes(round: Round) -> dict[str, int]:
    return {
        f"Seat {bet.seat}'s {f'{bet.side} bet' if isinstance(bet, SideBetPlaced) else 'stake'}": bet.amount
        for bet in round.bets
    }
