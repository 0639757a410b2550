"""Hold by table: for the day, the month to date and the year to date."""

from datetime import date

from msgspec.structs import asdict

from engine.accounting.money import percent
from engine.accounting.reconcile import GameSheet, reconcile
from engine.streams.day import day_of
from ledger.api.results.books import Held, Hold, HoldTotals, TableHeld
from ledger.api.results.report import Report
from ledger.state.snapshot import Snapshot


def hold_report(pit: Snapshot, typed: str | None) -> Report[Hold]:
    day = pit.day_named(typed).day
    sheets = {
        name: [
            (day_of(table.opening.shift), reconcile(table)) for table in pit.saved_states(f"table/{name}/{day.year}-")
        ]
        for name in pit.floor.table_names
    }
    totals, lines = [], []
    for first in (day, day.replace(day=1), date(day.year, 1, 1)):
        within = {name: [sheet for when, sheet in dated if first <= when <= day] for name, dated in sheets.items()}
        lines.append([TableHeld(**asdict(_held(pit, its)), table=name) for name, its in within.items() if its])
        totals.append(_held(pit, [sheet for its in within.values() for sheet in its]))
    return pit.report(Hold(day, HoldTotals(*totals), *lines))


def _held(pit: Snapshot, sheets: list[GameSheet]) -> Held:
    drop, win = sum(sheet.drop or 0 for sheet in sheets), sum(sheet.win_counted or 0 for sheet in sheets)
    counted = sum(sheet.box is not None for sheet in sheets)
    return Held(
        drop=pit.money(drop if counted else None),
        win=pit.money(win if counted else None),
        hold_percent=percent(win, drop),
        boxes=counted,
        uncounted=len(sheets) - counted,
    )
