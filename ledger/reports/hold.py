"""Hold by table, by day and by shift, from the tables' summaries."""

from collections.abc import Callable, Hashable, Iterable
from datetime import date
from decimal import Decimal
from functools import partial
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import asdict

from engine.accounting.summary import Summary
from engine.money import percent
from engine.streams.casino import Adjusted
from engine.streams.day import day_of, name_of
from engine.table.state import shift_of, table_of
from engine.table.table_events import BLACKJACK
from engine.text import key
from ledger.api.queries import AUDIT, Query
from ledger.api.results.report import Report
from ledger.reports.periods import adjustments, reported
from ledger.state import periods
from ledger.state.snapshot import Snapshot

K = TypeVar("K", bound=Hashable)
Holding = Callable[[list[Summary]], "Held"]


class Held(Struct):
    """Of the boxes that are counted."""

    drop: Decimal | None
    win: Decimal | None
    hold_percent: Decimal | None
    boxes: int
    uncounted: int
    adjustments: Decimal
    """Booked since the sign-off, for these boxes and their slips. The three figures above stay as they were signed."""
    win_adjusted: Decimal | None
    hold_adjusted_percent: Decimal | None


class TableHeld(Held):
    table: str
    game: str


class GameHeld(Held):
    game: str


class DayHeld(Held):
    day: date


class ShiftHeld(Held):
    shift: str


class HeldBefore(Struct):
    period: str
    total: Held
    tables: list[TableHeld]
    shifts: list[ShiftHeld]


class HoldByGame(Struct):
    day: list[GameHeld]
    month: list[GameHeld]
    year: list[GameHeld]


class HoldTotals(Struct):
    day: Held
    month: Held
    year: Held


class Hold(Struct):
    """For several days, `day` is the last, and `totals.day` and `tables` are for them all."""

    period: str
    day: date
    days: list[DayHeld]
    shifts: list[ShiftHeld]
    """By name, such as `swing`."""
    before: HeldBefore
    totals: HoldTotals
    games: HoldByGame
    tables: list[TableHeld]
    month_to_date: list[TableHeld]
    year_to_date: list[TableHeld]


class ReportHold(Query[Report[Hold]], frozen=True):
    roles = AUDIT
    day: str | None = None

    def answer(self, pit: Snapshot) -> Report[Hold]:
        if self.day is not None:
            periods.read_days(self.day)
        pit, period = pit.over(self.day)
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
            HeldBefore(
                periods.name_of(since, until), held(before), _by_table(pit, held, before), _by_shift(held, before)
            ),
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
    spelt = {key(name): name for name in pit.floor.table_names}
    tables = _grouped(summaries, lambda each: (each.game, spelt[key(table_of(each.opening))]))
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
