"""Play with no hand log. Only its size, and the table's own history, can speak against it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import log
from statistics import mean, median, stdev

from engine.accounting.reconcile import reconcile, unlogged
from engine.accounting.summary import Summary, summary_of
from engine.streams.day import Ground, name_of
from engine.table.state import Stretch, Table, shift_of, table_of
from engine.text import key
from ledger.analysis.grounds.inquiry import LOOKS_BACK, Inquiry

FEWEST_SHIFTS = 10
_FAR = 4.5
"""Standard deviations. They are estimated from few shifts, and a floor has many tables."""
_LEAST_DROP = 0.6
"""As a share of the usual one. No drop above this is far from it, however steady the table has been."""


def grounds(inquiry: Inquiry) -> Iterator[Ground]:
    """A table's openings are added up, so closing and reopening it changes nothing."""
    by_name = defaultdict[str, list[Table]](list)
    for table in inquiry.tables:
        by_name[table.name].append(table)
    for openings in by_name.values():
        yield from _lost(inquiry, openings)
    others = {name: its for name, its in by_name.items() if not any(each.logged for each in _stretches(its))}
    history = _history(inquiry) if others else {}
    for name, openings in others.items():
        if all(table.drop_box.cash is not None for table in openings):
            yield from _far_from_usual(inquiry, openings, history.get((key(name), openings[-1].opened.game_name), []))


def _stretches(openings: Sequence[Table]) -> Iterator[Stretch]:
    return (stretch for table in openings for stretch in table.stretches)


def _lost(inquiry: Inquiry, openings: Sequence[Table]) -> Iterator[Ground]:
    """A table that never logs hands is allowed more bad luck than one whose log was switched off."""
    last, previous = openings[-1], openings[0].opened.previous
    lately = [*openings, inquiry.pit.opening(previous)] if previous else openings
    swings = [span.swing for table in openings for span in unlogged(table)]
    lost = -sum(each for each in swings if each < 0)
    lost += max(-sum(reconcile(table).win_unlogged for table in openings if table.money_only), 0)
    times = 1 if any(stretch.logged for stretch in _stretches(lately)) else 10 if last.money_only else 5
    if lost >= times * inquiry.large:
        yield Ground("unlogged-loss", "", last.stream, lost, last.name)


def _history(inquiry: Inquiry) -> dict[tuple[str, str], list[tuple[int, int]]]:
    """By table and game, the drop and the win of each earlier shift of the same name."""
    same = {each.name for each in inquiry.earlier if name_of(each.name) == name_of(inquiry.shift.name)}
    if len(same) < FEWEST_SHIFTS:
        return {}
    shifts = defaultdict[tuple[str, str, str], list[Summary]](list)
    for each in inquiry.pit.summaries(inquiry.day - LOOKS_BACK, inquiry.day):
        if shift_of(each.opening) in same and each.drop is not None:
            shifts[key(table_of(each.opening)), each.game, shift_of(each.opening)].append(each)
    found = defaultdict[tuple[str, str], list[tuple[int, int]]](list)
    for (table, game, _), its in shifts.items():
        found[table, game].append(_drop_and_win(its))
    return found


def _drop_and_win(summaries: Sequence[Summary]) -> tuple[int, int]:
    return sum(each.drop or 0 for each in summaries), sum(each.win or 0 for each in summaries)


def _far_from_usual(inquiry: Inquiry, openings: Sequence[Table], history: list[tuple[int, int]]) -> Iterator[Ground]:
    """A drop varies by a factor, so it is compared by its logarithm. A win's spread grows with the drop."""
    past, table = [(drop, win) for drop, win in history if drop > 0], openings[-1]
    if len(past) < FEWEST_SHIFTS:
        return
    drop, win = _drop_and_win(list(map(summary_of, openings)))
    usual, logs = round(median(drop for drop, _ in past)), [log(drop) for drop, _ in past]
    is_low = drop < _LEAST_DROP * usual and log(max(drop, 1)) < mean(logs) - _FAR * stdev(logs)
    if is_low and usual - drop >= inquiry.large:
        yield Ground("far-from-usual", "drop", table.stream, usual - drop, table.name, {"now": drop, "usual": usual})
    hold = sum(win for _, win in past) / sum(drop for drop, _ in past)
    spread = stdev(win - hold * drop for drop, win in past) * max(drop / usual, 1)
    if (short := (expected := round(hold * drop)) - win) >= max(_FAR * spread, inquiry.large):
        yield Ground("far-from-usual", "hold", table.stream, short, table.name, {"now": win, "usual": expected})
