"""Hold by table, by day and by shift, from the tables' summaries."""

from collections.abc import Callable, Hashable, Iterable
from datetime import date
from typing import TypeVar

from msgspec.structs import asdict

from engine.accounting.money import percent
from engine.streams.day import day_of, name_of
from engine.table.events import BLACKJACK
from engine.table.state import shift_of, table_of
from engine.table.summary import Summary
from ledger.api.results.books import (
    DayHeld,
    GameHeld,
    Held,
    HeldBefore,
    Hold,
    HoldByGame,
    HoldTotals,
    ShiftHeld,
    TableHeld,
)
from ledger.api.results.report import Report
from ledger.reports.periods import reported
from ledger.state import periods
from ledger.state.snapshot import Snapshot

K = TypeVar("K", bound=Hashable)


def hold_report(pit: Snapshot, typed: str | None) -> Report[Hold]:
    if typed is not None:
        periods.read_days(typed)
    pit, period = pit.over(typed)
    last, (since, until) = period.last, period.before
    by_day = _grouped(
        pit.summaries(min(since, date(last.year, 1, 1)), last), lambda each: day_of(shift_of(each.opening))
    )

    def within(first: date, last: date) -> list[Summary]:
        return [each for day, its in by_day.items() if first <= day <= last for each in its]

    spans = [within(first, last) for first in (period.first, last.replace(day=1), date(last.year, 1, 1))]
    before = within(since, until)
    hold = Hold(
        period.name,
        last,
        [DayHeld(**asdict(_held(pit, its)), day=day) for day, its in by_day.items() if day >= period.first],
        _by_shift(pit, spans[0]),
        HeldBefore(periods.name_of(since, until), _held(pit, before), _by_table(pit, before), _by_shift(pit, before)),
        HoldTotals(*(_held(pit, span) for span in spans)),
        HoldByGame(*(_by_game(pit, span) for span in spans)),
        *(_by_table(pit, span) for span in spans),
    )
    return reported(pit, period, hold)


def _grouped(summaries: Iterable[Summary], key: Callable[[Summary], K]) -> dict[K, list[Summary]]:
    groups: dict[K, list[Summary]] = {}
    for summary in summaries:
        groups.setdefault(key(summary), []).append(summary)
    return groups


def _by_game(pit: Snapshot, summaries: list[Summary]) -> list[GameHeld]:
    games = _grouped(summaries, lambda each: each.game)
    return [
        GameHeld(**asdict(_held(pit, games[game])), game=game)
        for game in sorted(games, key=lambda game: (game != BLACKJACK, game))
    ]


def _by_table(pit: Snapshot, summaries: list[Summary]) -> list[TableHeld]:
    tables = _grouped(summaries, lambda each: (each.game, table_of(each.opening)))
    places = {name: place for place, name in enumerate(pit.floor.table_names)}
    ordered = sorted(tables, key=lambda each: (each[0] != BLACKJACK, each[0], places[each[1]]))
    return [TableHeld(**asdict(_held(pit, tables[game, name])), table=name, game=game) for game, name in ordered]


def _by_shift(pit: Snapshot, summaries: list[Summary]) -> list[ShiftHeld]:
    shifts = _grouped(summaries, lambda each: name_of(shift_of(each.opening)))
    return [ShiftHeld(**asdict(_held(pit, its)), shift=name) for name, its in sorted(shifts.items())]


def _held(pit: Snapshot, summaries: list[Summary]) -> Held:
    counted = [each for each in summaries if each.win is not None]
    drop, win = sum(each.drop or 0 for each in counted), sum(each.win or 0 for each in counted)
    return Held(
        drop=pit.money(drop if counted else None),
        win=pit.money(win if counted else None),
        hold_percent=percent(win, drop),
        boxes=len(counted),
        uncounted=len(summaries) - len(counted),
    )
