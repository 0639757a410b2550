"""How a report's values read for people, in the terminal and on paper alike."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import groupby
from typing import Literal

from msgspec import Struct

from cli.render.document import Cells, Column, Document, Grid
from engine.text import harmless

UNKNOWN = "—"
TRAINING = "TRAINING DATA"
_SPELLED = r"(`|Next: |To answer: )pitbook "
RELAXED = "usual, not strict"

Kind = Literal["number", "time", "text"]


class Shown(Struct, frozen=True):
    """A column as it reads, from top to bottom. Only text may be wrapped."""

    label: str
    kind: Kind
    cells: list[str]
    findings: set[int]
    """The rows whose variance is not zero."""


def show(cell: object, *, signed: bool = False, dated: bool = True) -> str:
    match cell:
        case str():
            return harmless(cell)
        case None:
            return UNKNOWN
        case bool():
            return "yes" if cell else "no"
        case int():
            return f"{cell:+}" if signed and cell else str(cell)
        case Decimal():
            return f"{cell:+,f}" if signed and cell else f"{cell:z,f}"
        case float():
            return show(Decimal(str(round(cell, 6))), signed=signed)
        case datetime():
            return f"{cell:%Y-%m-%d %H:%M}" if dated else f"{cell:%H:%M}"
        case list() | tuple():
            return ", ".join(show(item, dated=dated) for item in cell)
        case _:
            return harmless(str(cell))


def runs_of(days: Sequence[date]) -> str:
    """Days in order, with those that follow each other as a range."""
    runs = [
        [day for _, day in run] for _, run in groupby(enumerate(days), key=lambda each: each[1].toordinal() - each[0])
    ]
    return ", ".join(f"{run[0]}..{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def is_number(cell: object) -> bool:
    return isinstance(cell, int | float | Decimal) and not isinstance(cell, bool)


def is_finding(column: Column, cell: object) -> bool:
    return column.variance and is_number(cell) and cell != 0


def spans_days(cells: Iterable[object]) -> bool:
    times = [cell for cell in cells if isinstance(cell, datetime)]
    return bool(times) and max(times) - min(times) >= timedelta(days=1)


def rows_and_totals(grid: Grid) -> list[Cells]:
    if not (grid.rows and grid.totals and grid.columns):
        return grid.rows
    return [*grid.rows, {grid.columns[0].key: "Total"} | grid.totals]


def shown(grid: Grid) -> list[Shown]:
    """The last cell of each column is its total, if the grid has totals."""
    rows = rows_and_totals(grid)
    values = [[row.get(column.key, "") for row in rows] for column in grid.columns]
    dated = spans_days(cell for cells in values for cell in cells)
    return [
        Shown(
            show(column.label),
            kind(column, cells),
            [show(cell, signed=column.variance, dated=dated) for cell in cells],
            {index for index, cell in enumerate(cells) if is_finding(column, cell)},
        )
        for column, cells in zip(grid.columns, values, strict=True)
    ]


def kind(column: Column, cells: list[object]) -> Kind:
    """Sentences among numbers make a column text, which breaks between words and so keeps numbers whole."""
    if any(isinstance(cell, str | list | tuple) and len(show(cell)) > 16 for cell in cells):
        return "text"
    unknown = None in cells and all(cell is None or cell == "" for cell in cells)
    if column.variance or unknown or any(map(is_number, cells)):
        return "number"
    return "time" if any(isinstance(cell, datetime) for cell in cells) else "text"


def byline(report: Document) -> str:
    controls = f" · Controls: {RELAXED}" if report.relaxed else ""
    return show(f"Made {report.made:%Y-%m-%d %H:%M} {report.zone} · Amounts in {report.currency}{controls}")


def particulars(report: Document) -> list[tuple[str, object]]:
    """What a spreadsheet says of its report, under the title."""
    return [
        ("Casino", report.casino),
        *([("Verdict", report.verdict.text)] if report.verdict else []),
        *([("Controls", RELAXED)] if report.relaxed else []),
        ("Currency", report.currency),
        ("Made", report.made),
        ("Last entry", str(report.head)),
    ]


def without_commands(text: str) -> str:
    """For a page on which nothing is typed: less each sentence that spells a command."""
    if not re.search(_SPELLED, text):
        return text
    lines = (re.split(r"(?<=[.!?]) +(?=[A-Z`])", line) for line in text.split("\n"))
    return "\n".join(" ".join(each for each in line if not re.search(_SPELLED, each)) for line in lines).strip()
