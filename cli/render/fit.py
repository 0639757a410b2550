"""Fitting a grid to a width: wrap the labels, then the text, then split it. A number is never cut."""

from bisect import bisect_left
from collections.abc import Callable

from msgspec import Struct

from cli.render.cells import Shown

GAP = 2
LONGEST_WORD = 32
"""A longer word may be broken. No name or amount is longer."""
NARROWEST_PROSE = 24
_SHORT_LABEL = 9


class Span(Struct, frozen=True):
    """A column's width at its narrowest, with no cell wrapped, and with its label whole too."""

    least: int
    unwrapped: int
    whole: int


Panel = dict[int, int]
"""Columns that are drawn together: the width of each, by its index."""


def span(column: Shown, measure: Callable[[str], int]) -> Span:
    def longest_word(texts: set[str]) -> int:
        words = {word for text in texts for word in text.split()}
        return min(max(map(measure, words), default=1), LONGEST_WORD)

    cells = set(column.cells)
    label = measure(column.label) if len(column.label) <= _SHORT_LABEL else longest_word({column.label})
    unwrapped = least = max(1, label, *map(measure, cells))
    if column.kind == "text":
        least = max(label, longest_word(cells), min(unwrapped // 2, NARROWEST_PROSE))
    return Span(least, unwrapped, max(unwrapped, measure(column.label)))


def fit(spans: list[Span], width: int) -> list[Panel]:
    """Every panel repeats the first column. One is wider than asked only if two columns cannot fit."""
    fewest = len(_split(spans, width))
    # The narrowest limit that takes no more panels keeps them even, and leaves no column on its own.
    even = bisect_left(range(width), True, key=lambda limit: len(_split(spans, limit)) <= fewest)
    return [_widths({index: spans[index] for index in group}, width) for group in _split(spans, even)]


def breadth(widths: list[int], gap: int = GAP) -> int:
    return sum(widths) + gap * (len(widths) - 1)


def _split(spans: list[Span], width: int) -> list[list[int]]:
    groups = [[0]]
    for index in range(1, len(spans)):
        if len(groups[-1]) > 1 and breadth([spans[i].least for i in [*groups[-1], index]]) > width:
            groups.append([0])
        groups[-1].append(index)
    return groups


def _widths(spans: dict[int, Span], width: int) -> Panel:
    whole = {index: span.whole for index, span in spans.items()}
    if breadth([*whole.values()]) <= width:
        return whole
    widths = {index: span.least for index, span in spans.items()}
    for _ in range(width - breadth([*widths.values()])):
        wrapped = [index for index, span in spans.items() if widths[index] < span.unwrapped]
        if wrapped:
            widths[min(wrapped, key=widths.__getitem__)] += 1
    return widths
