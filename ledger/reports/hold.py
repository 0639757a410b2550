"""Hold by table: for the day, the month to date and the year to date."""

from datetime import date
from itertools import groupby

from msgspec.structs import asdict

from engine.accounting.money import percent
from engine.accounting.reconcile import reconcile
from engine.streams.day import day_of
from engine.table.state import Table, by_game
from ledger.api.results.books import GameHeld, Held, Hold, HoldByGame, HoldTotals, TableHeld
from ledger.api.results.report import Report
from ledger.state.snapshot import Snapshot


def hold_report(pit: Snapshot, typed: str | None) -> Report[Hold]:
    day = pit.day_named(typed).day
    year = [table for name in pit.floor.table_names for table in pit.saved_states(f"table/{name}/{day.year}-")]
    totals, subtotals, lines = [], [], []
    for first in (day, day.replace(day=1), date(day.year, 1, 1)):
        within = [table for table in year if first <= day_of(table.opening.shift) <= day]
        games = by_game(within)
        totals.append(_held(pit, within))
        subtotals.append([GameHeld(**asdict(_held(pit, its)), game=game) for game, its in games.items()])
        lines.append(
            [
                TableHeld(**asdict(_held(pit, list(openings))), table=name, game=game)
                for game, its in games.items()
                for name, openings in groupby(its, key=lambda table: table.name)
            ]
        )
    return pit.report(Hold(day, HoldTotals(*totals), HoldByGame(*subtotals), *lines))


def _held(pit: Snapshot, tables: list[Table]) -> Held:
    sheets = list(map(reconcile, tables))
    drop, win = sum(sheet.drop or 0 for sheet in sheets), sum(sheet.win_counted or 0 for sheet in sheets)
    counted = sum(sheet.box is not None for sheet in sheets)
    return Held(
        drop=pit.money(drop if counted else None),
        win=pit.money(win if counted else None),
        hold_percent=percent(win, drop),
        boxes=counted,
        uncounted=len(sheets) - counted,
    )
