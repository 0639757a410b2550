"""Decisions must be blind: a player's may not suit the dealer's hole card more often than chance would have it.

Whatever their strategy, a decision that is best against some share of the hole cards suits the real one that often.
So a bet that it will, at those odds, is fair, and what such bets turn 1 into is an e-value.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from math import exp, log

from engine.streams.day import Ground
from engine.table.keyed import Keyed
from ledger.analysis.evidence import as_odds
from ledger.analysis.grounds.inquiry import Inquiry, answered

KIND = "hole-card"
EACH_TESTED = 100
"""The e-value that it takes, for each player who is tested."""

_STAKES = (0.2, 0.5, 0.9)
"""The share of all that is bet each time. A player who sees the card only now and then shows at the lowest."""
_COUNTING = 1.15
"""How much likelier than off a fresh shoe a card counter can know a hole card to be."""


def e_value(guesses: Mapping[int, int]) -> float:
    def growth(stake: float) -> float:
        pays = {chance: max(100 / (_COUNTING * chance), 1) if chance > 0 else 0 for chance in guesses}
        return sum(times * log(1 - stake + stake * pays[chance]) for chance, times in guesses.items())

    return sum(exp(min(growth(stake), 100)) for stake in _STAKES) / len(_STAKES)


def by_player(openings: Iterable[Keyed]) -> dict[str, Counter[int]]:
    found = defaultdict[str, Counter[int]](Counter)
    for keyed in openings:
        for line in keyed.lines:
            if line.player and line.hands.guesses:
                found[line.player].update(line.hands.guesses)
    return found


def facts_of(player: str, guesses: Mapping[int, int]) -> dict[str, int | str]:
    return {
        "name": player,
        "decisions": sum(guesses.values()),
        "right": sum(times for chance, times in guesses.items() if chance > 0),
        "expected": round(sum(abs(chance) * times for chance, times in guesses.items()) / 100),
        "odds": as_odds(e_value(guesses)),
    }


def grounds(inquiry: Inquiry) -> Iterator[Ground]:
    """A patron's earlier shifts count too, since the last time that an auditor was shown them."""
    now, before = by_player(inquiry.keyed), defaultdict[str, Counter[int]](Counter)
    if not now:
        return
    for shift in inquiry.earlier:
        for player, guesses in by_player(inquiry.keyed_in(shift)).items():
            before[player].update(guesses)
        for ground in answered(shift, KIND):
            before.pop(str(ground.facts["name"]), None)
    for player, tonight in now.items():
        guesses = max(tonight, tonight + before[player], key=e_value)
        if e_value(guesses) >= EACH_TESTED * len(now) and e_value(tonight) > 1:
            lines = [(keyed.table, line) for keyed in inquiry.keyed for line in keyed.lines if line.player == player]
            table, most = max(lines, key=lambda each: e_value(each[1].hands.guesses))
            won = max(sum(line.hands.net for _, line in lines), 0)
            yield Ground(
                KIND, "", f"player {player}", won, table, facts=facts_of(player, guesses) | {"dealer": most.dealer}
            )
