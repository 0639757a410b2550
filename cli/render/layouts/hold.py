"""Hold."""

from collections.abc import Sequence
from datetime import datetime, time

from msgspec.structs import asdict

from cli.render.cells import show
from cli.render.document import Cells, Chart, Grid, Outline, Section, columns, rows, subtotalled
from ledger.api.results.report import Report
from ledger.reports.hold import Held, Hold


def _beside(lines: Sequence[Held], before: Sequence[Held], *keys: str) -> list[Cells]:
    earlier = {tuple(row[key] for key in keys): row for row in rows(before)}
    return [row | _as_before(earlier.get(tuple(row[key] for key in keys), {})) for row in rows(lines)]


def _as_before(row: Cells) -> Cells:
    return {"win_before": row.get("win_adjusted"), "hold_before": row.get("hold_adjusted_percent")}


def hold(report: Report[Hold]) -> Outline:
    held, before = report.figures, report.figures.before
    figures = columns("drop", "win", hold_percent="Hold %", boxes="Boxes", uncounted="Not yet counted")
    if held.totals.year.adjustments or before.total.adjustments:
        figures += columns("adjustments", win_adjusted="Win, adjusted", hold_adjusted_percent="Hold %, adjusted")
    beside = figures + columns(win_before="Win before", hold_before="Hold % before")
    total, note = asdict(held.totals.day) | _as_before(asdict(before.total)), f"Before is {before.period}."
    tables = Grid(
        "By table", columns("table") + beside, _beside(held.tables, before.tables, "table", "game"), total, note
    )
    sections: list[Section] = [
        subtotalled(tables, "game", rows(held.games.day)),
        Grid("By shift", columns("shift") + beside, _beside(held.shifts, before.shifts, "shift"), total),
    ]
    if len(held.days) > 1:
        points = [
            (datetime.combine(each.day, time()), each.hold_percent)
            for each in held.days
            if each.hold_percent is not None
        ]
        sections.append(
            Chart(
                "Hold %, day by day",
                points,
                f"In all: {show(held.totals.day.hold_percent)}. Before: {show(before.total.hold_percent)}.",
            )
        )
        sections.append(Grid("By day", columns("day") + figures, rows(held.days), asdict(held.totals.day)))
    for title, lines, games, its_total in (
        ("Month to date", held.month_to_date, held.games.month, held.totals.month),
        ("Year to date", held.year_to_date, held.games.year, held.totals.year),
    ):
        if lines != held.tables or len(held.days) < 2:
            sections.append(
                subtotalled(
                    Grid(title, columns("table") + figures, rows(lines), asdict(its_total)), "game", rows(games)
                )
            )
    return Outline(f"Hold, {held.period}", sections)
