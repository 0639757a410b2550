"""Hold by table, by day and by shift, from the tables' summaries."""

from collections.abc import Callable, Hashable, Iterable
from datetime import date
from functools import partial
from typing import TypeVar

from msgspec.structs import asdict

from engine.accounting.summary import Summary
from engine.money import percent
from engine.streams.casino import Adjusted
from engine.streams.day import day_of, name_of
from engine.table.state import shift_of, table_of
from engine.table.table_events import BLACKJACK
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
from ledger.reports.periods import adjustments, reported
from ledger.state import periods
from ledger.state.snapshot import Snapshot

K = TypeVar("K", bound=Hashable)
Holding = Callable[[list[Summary]], Held]


def hold_report(pit: Snapshot, typed: str | None) -> Report[Hold]:
    if typed is not None:
        periods.read_days(typed)
    pit, period = pit.over(typed)
    held = partial(_held, pit, adjustments(pit, period))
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
        [DayHeld(**asdict(held(its)), day=day) for day, its in by_day.items() if day >= period.first],
        _by_shift(held, spans[0]),
        HeldBefore(periods.name_of(since, until), held(before), _by_table(pit, held, before), _by_shift(held, before)),
        HoldTotals(*(held(span) for span in spans)),
        HoldByGame(*(_by_game(held, span) for span in spans)),
        *(_by_table(pit, held, span) for span in spans),
    )
    return reported(pit, period, hold)


def _grouped(summaries: Iterable[Summary], key: Callable[[Summary], K]) -> dict[K, list[Summary]]:
    groups: dict[K, list[Summary]] = {}
    for summary in summaries:
        groups.setdefault(key(summary), []).append(summary)
    return groups


def _by_game(held: Holding, summaries: list[Summary]) -> list[GameHeld]:
    games = _grouped(summaries, lambda each: each.game)
    return [
        GameHeld(**asdict(held(games[game])), game=game)
        for game in sorted(games, key=lambda game: (game != BLACKJACK, game))
    ]


def _by_table(pit: Snapshot, held: Holding, summaries: list[Summary]) -> list[TableHeld]:
    tables = _grouped(summaries, lambda each: (each.game, table_of(each.opening)))
    places = {name: place for place, name in enumerate(pit.floor.table_names)}
    ordered = sorted(tables, key=lambda each: (each[0] != BLACKJACK, each[0], places[each[1]]))
    return [TableHeld(**asdict(held(tables[game, name])), table=name, game=game) for game, name in ordered]


def _by_shift(held: Holding, summaries: list[Summary]) -> list[ShiftHeld]:
    shifts = _grouped(summaries, lambda each: name_of(shift_of(each.opening)))
    return [ShiftHeld(**asdict(held(its)), shift=name) for name, its in sorted(shifts.items())]


def _held(pit: Snapshot, adjusted: list[tuple[str, Adjusted]], summaries: list[Summary]) -> Held:
    counted = [each for each in summaries if each.win is not None]
    drop, win = sum(each.drop or 0 for each in counted), sum(each.win or 0 for each in counted)
    openings = {each.opening for each in counted}
    later = [said for opening, said in adjusted if opening in openings]
    found, in_all = sum(each.amount for each in later if each.kind == "box"), sum(each.amount for each in later)
    return Held(
        drop=pit.money(drop if counted else None),
        win=pit.money(win if counted else None),
        hold_percent=percent(win, drop),
        boxes=len(counted),
        uncounted=len(summaries) - len(counted),
        adjustments=pit.money(in_all),
        win_adjusted=pit.money(win + in_all if counted else None),
        hold_adjusted_percent=percent(win + in_all, drop + found),
    )
