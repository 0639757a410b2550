"""A closed table's logged time, cut into one window a round, with what each could hide.

The windows leave no gap, so whatever happened on the felt is in exactly one of them, whether it was keyed or not.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import groupby, pairwise
from math import sqrt
from statistics import median

from msgspec import Struct

from engine.blackjack.round_events import EvenMoneyTaken
from engine.blackjack.spots import SEATS
from engine.log import Entry
from engine.streams.sample import Window
from engine.table.history import History, histories
from engine.table.state import Table
from engine.table.turns import turns
from ledger.analysis.theory import wagers

_AT_ONCE = timedelta(seconds=5)
"""No round is dealt as quickly as this, so two that end so close together were keyed afterwards."""
_QUICKEST, _USUAL, _SLOWEST = 15, 60, 120
"""The seconds that a round takes."""


class _Round(Struct, frozen=True, gc=False):
    number: int
    stretch: int
    ended: datetime
    people: tuple[str, ...]
    staked: int
    won: int
    """What the winners were paid."""


def windows(table: Table, entries: Sequence[Entry]) -> Iterator[Window]:
    rounds = [_round(table, each) for each in histories(entries).values() if each.settled or each.void]
    rounds.sort(key=lambda each: each.ended)
    played, counts, dealers = {each.stretch for each in rounds}, table.counts, _Dealers(table, entries)
    for logged, run in groupby(range(len(table.stretches)), lambda at: table.stretches[at].logged or at in played):
        stretches = list(run)
        start, end = counts[stretches[0]].time, counts[stretches[-1] + 1].time
        if its := [each for each in rounds if each.stretch in stretches]:
            yield from _cut(table, its, start, end, dealers)
        elif logged and (room := (end - start).total_seconds() / _USUAL) >= 1:
            exposure = round(len(SEATS) * table.opened.minimum * sqrt(room))
            yield Window(table.stream, stretches[0], 0, start, end, dealers.between(start, end), max(exposure, 1))


def _round(table: Table, history: History) -> _Round:
    last = (history.calls or history.entries)[-1]
    # Paper gives minutes, so a round that was keyed late may have ended at any time in its minute.
    to_the_minute = last.stamp.happened and not last.stamp.happened.second
    ended = last.stamp.time + timedelta(seconds=59) if to_the_minute else last.stamp.time
    nets = history.paid.values() if not history.void else [due.net for due in history.due.values()]
    bets = sum(wager.amount for wager in wagers(history.events) if not isinstance(wager, EvenMoneyTaken))
    return _Round(
        history.number,
        table.stretch_of(last),
        ended,
        tuple(dict.fromkeys(filter(None, (*(entry.stamp.actor for entry in history.entries), history.dealer)))),
        max(bets, -sum(net for net in nets if net < 0)),
        sum(net for net in nets if net > 0),
    )


class _Dealers:
    def __init__(self, table: Table, entries: Sequence[Entry]) -> None:
        first, *later = ((turn.since, turn.dealer) for turn in turns(table, entries))
        changes = [first, *sorted(later)]
        ends = [*(since for since, _ in changes[1:]), table.counts[-1].time]
        self.stints = [(name, since, until) for (since, name), until in zip(changes, ends, strict=True)]

    def between(self, start: datetime, end: datetime) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for name, since, until in self.stints if since < end and start < until))


def _cut(table: Table, rounds: Sequence[_Round], start: datetime, end: datetime, dealers: _Dealers) -> Iterator[Window]:
    """The last window runs on to the count that ends the log."""
    bursts = [[rounds[0]]]
    for before, each in pairwise(rounds):
        if each.ended - before.ended < _AT_ONCE:
            bursts[-1].append(each)
        else:
            bursts.append([each])
    marks = [min(start, rounds[0].ended - _AT_ONCE), *(burst[-1].ended for burst in bursts)]
    marks[-1] = max(marks[-1], end)
    spans = list(zip(bursts, pairwise(marks), strict=True))
    usual = median((until - since).total_seconds() / len(burst) for burst, (since, until) in spans)
    pace = min(max(usual, _QUICKEST), _SLOWEST)
    beside = {each.number: max(its.staked for its in rounds[max(at - 1, 0) : at + 2]) for at, each in enumerate(rounds)}
    for burst, (since, until) in spans:
        # There was time for this many rounds, and the net of several grows as the root of their number.
        room = max((until - since).total_seconds() / len(burst) / pace, 1)
        at_the_table = dealers.between(since, burst[0].ended if len(burst) > 1 else until)
        for nth, each in enumerate(burst, 1):
            yield Window(
                table.stream,
                each.stretch,
                each.number,
                since,
                until,
                tuple(dict.fromkeys((*each.people, *at_the_table) if nth == 1 else each.people)),
                max(round(beside[each.number] * sqrt(room)) + each.won, 1),
                place=(nth, len(burst)) if len(burst) > 1 else None,
            )
