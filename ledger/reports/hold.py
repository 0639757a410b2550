"""Hold by table: for the day, the month to date and the year to date."""

from datetime import date

from engine.accounting.money import percent
from engine.accounting.reconcile import GameSheet, reconcile
from engine.streams.day import day_of
from ledger.log.codec import to_state
from ledger.reports.model import Grid, Report, Row, columns
from ledger.state.snapshot import Clerk


def hold_report(clerk: Clerk, typed: str | None) -> Report:
    day = clerk.day(typed).day
    periods = {
        "day": ("The day", day),
        "month": ("Month to date", day.replace(day=1)),
        "year": ("Year to date", date(day.year, 1, 1)),
    }
    sheets = {
        name: [
            (day_of(table.opening.shift), reconcile(table))
            for table in (
                to_state(saved.name, saved.state) for saved in clerk.store.lookups_of(f"table/{name}/{day.year}-")
            )
        ]
        for name in clerk.pit.floor.table_names
    }
    grids, totals = [], {}
    for key, (title, first) in periods.items():
        within = {name: [sheet for when, sheet in dated if first <= when <= day] for name, dated in sheets.items()}
        rows = [{"table": name, **_held(clerk, counted)} for name, counted in within.items() if counted]
        totals[key] = _held(clerk, [sheet for counted in within.values() for sheet in counted])
        shown = columns("table", "drop", "win", hold_percent="Hold %", boxes="Boxes", uncounted="Not yet counted")
        grids.append(Grid(title, shown, rows, f"{key}_to_date" if key != "day" else "tables", totals[key]))
    return clerk.report(f"Hold by table, {day}", grids, {"day": day, "totals": totals})


def _held(clerk: Clerk, sheets: list[GameSheet]) -> Row:
    """Of the boxes that are counted."""
    drop, win = sum(sheet.drop or 0 for sheet in sheets), sum(sheet.win_counted or 0 for sheet in sheets)
    counted = sum(sheet.box is not None for sheet in sheets)
    return {
        "drop": clerk.money(drop if counted else None),
        "win": clerk.money(win if counted else None),
        "hold_percent": percent(win, drop),
        "boxes": counted,
        "uncounted": len(sheets) - counted,
    }
