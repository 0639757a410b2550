"""Basic strategy as it is kept and looked up, and its chart."""

from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct

from engine.blackjack.turn import Move
from engine.cards import POINTS, Card, count
from engine.odds.hands import ACE

Ranking = tuple[tuple[Move, float], ...]
"""The moves that the rules allow on two cards, best first, each with what it gives away to the first."""

_TWENTY_ONE: Ranking = (("stand", 0.0),)
_CHART_ORDER = (*range(2, 11), ACE)
_LETTERS = {"hit": "H", "stand": "S", "double": "D", "split": "P", "surrender": "R"}


class Column(Struct, frozen=True):
    """The strategy against one up card: by total, and for a pair that may be split by its card's value."""

    hard: dict[int, Ranking]
    soft: dict[int, Ranking]
    pairs: dict[int, Ranking]

    def ranking(self, cards: Sequence[Card], legal: Collection[str]) -> Ranking:
        if "split" in legal:
            return self.pairs[POINTS[cards[0]]]
        total, soft = count(cards)
        return _TWENTY_ONE if total == 21 else (self.soft if soft else self.hard)[total]


class Chart(Struct, frozen=True):
    """A row is a label and a code for each up card. The legend explains the codes that occur."""

    ups: tuple[str, ...]
    hard: dict[str, tuple[str, ...]]
    soft: dict[str, tuple[str, ...]]
    pairs: dict[str, tuple[str, ...]]
    legend: dict[str, str]


def chart_of(strategy: Mapping[int, Column]) -> Chart:
    columns = [strategy[up] for up in _CHART_ORDER]
    legend: dict[str, str] = {}

    def cell(ranking: Ranking) -> str:
        moves = _advice(ranking)
        code = "".join(_LETTERS[move] for move in moves).capitalize()
        legend[code] = " if allowed, otherwise ".join(moves).capitalize()
        return code

    hard = {str(total): tuple(cell(column.hard[total]) for column in columns) for total in range(4, 21)}
    soft = {str(total): tuple(cell(column.soft[total]) for column in columns) for total in range(12, 21)}
    pairs = {
        f"{_label(card)},{_label(card)}": tuple(cell(column.pairs[card]) for column in columns)
        for card in _CHART_ORDER
        if card in columns[0].pairs
    }
    codes = sorted(legend, key=lambda code: ("HSDPR".index(code[0]), code))
    return Chart(tuple(map(_label, _CHART_ORDER)), hard, soft, pairs, {code: legend[code] for code in codes})


def _advice(ranking: Ranking) -> list[Move]:
    """The best move and, since a double or a surrender is often not open, the one to fall back on."""
    best = ranking[0][0]
    fallback = next(move for move, _ in ranking if move not in ("double", "surrender"))
    return [best] if best == fallback else [best, fallback]


def _label(value: int) -> str:
    return "A" if value == ACE else str(value)
