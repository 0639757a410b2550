"""A report as one CSV file, each section under its title."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from decimal import Decimal

from msgspec.structs import replace

from cli.render.cells import TRAINING, is_number, particulars, rows_and_totals, show
from cli.render.document import Chart, Document, Figures, Grid, Ranges, Section
from engine.refusal import Facts, Refusal

# Where the decimal mark is a comma, Excel starts a new cell after a semicolon.
_FORMULA = re.compile(r'^(?=\s*[-=+@＝＋－＠])|(?<=;)(?="*[-=+@])')


def render(report: Document) -> bytes:
    file = io.StringIO()
    rows = _bare(report) if report.bare else _rows(report)
    csv.writer(file).writerows([_plain(cell) for cell in row] for row in rows)
    # Excel needs the byte-order mark, and a general ledger would take it for part of the first heading.
    return file.getvalue().encode("utf-8" if report.bare else "utf-8-sig")


def _bare(report: Document) -> Iterator[Sequence[object]]:
    if report.missing:
        raise Refusal(
            "day-unfinished", f"A general ledger would take this file for whole. {report.missing}", Facts("count-box")
        )
    grid = next(section for section in report.sections if isinstance(section, Grid))
    return _body(replace(grid, totals=None, empty=""))


def _rows(report: Document) -> Iterator[Sequence[object]]:
    yield [report.title]
    if report.training:
        yield [TRAINING]
    yield from particulars(report)
    for section in (*report.sections, *report.appendix):
        yield []
        if section.title:
            yield [section.title]
        yield from _body(section)
        if section.note:
            yield [section.note]


def _body(section: Section) -> Iterator[Sequence[object]]:
    match section:
        case Grid():
            yield [column.label for column in section.columns]
            for row in rows_and_totals(section):
                yield [row.get(column.key) for column in section.columns]
            if not section.rows and section.empty:
                yield [section.empty]
        case Ranges():
            yield from _body(section.grid)
        case Figures():
            yield from section.items
        case Chart():
            yield ["Time", "Amount"]
            yield from section.points


def _plain(cell: object) -> str:
    if cell is None:
        return ""
    if isinstance(cell, Decimal):
        return f"{cell:zf}"
    if isinstance(cell, datetime):
        return f"{cell:%Y-%m-%d %H:%M:%S}"
    # `show` has already spelled out tabs and carriage returns, which also start a formula.
    return str(cell) if is_number(cell) else _FORMULA.sub("'", show(cell))
