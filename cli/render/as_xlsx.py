"""A report as a workbook: a summary, then a sheet for each grid and for each chart's points."""

import io
import re
from datetime import date, datetime
from decimal import Decimal
from itertools import count
from typing import Any

from xlsxwriter import Workbook

from cli.render import palette
from cli.render.cells import TRAINING, is_finding, is_number, particulars, rows_and_totals, show, shown
from cli.render.document import Chart, Column, Document, Figures, Grid, Ranges
from cli.render.lines import measure, wrap
from cli.render.plot import NOTHING, plot
from engine.refusal import Refusal

MAX_ROWS = 1_048_570
_EXACT_DIGITS = 15
_WIDEST = 70
_CHART_ROWS = 17

Worksheet = Any
Look = dict[str, object]

_HEADING: Look = {"bold": True, "font_size": 12}
_LABEL: Look = {"font_color": palette.MUTED}
_HEADER: Look = {"bold": True, "font_color": "white", "bg_color": palette.ACCENT}
_SUBTOTAL: Look = {"bold": True, "top": 1}
_TOTAL: Look = {"bold": True, "top": 1, "bottom": 6}


def render(report: Document) -> bytes:
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True, "remove_timezone": True}) as workbook:
        workbook.set_properties({"title": show(report.title), "company": show(report.casino)})
        _Book(workbook, report).fill()
    return file.getvalue()


class _Book:
    def __init__(self, workbook: Workbook, report: Document) -> None:
        self.workbook = workbook
        self.report = report
        self.formats: dict[frozenset[tuple[str, object]], object] = {}
        self.names = {"history"}  # Excel keeps this name for itself.

    def fill(self) -> None:
        summary = self.sheet("Summary")
        row = self.masthead(summary)
        for section in (*self.report.sections, *self.report.appendix):
            match section:
                case Grid():
                    self.grid(section)
                case Ranges():
                    self.grid(section.grid)
                case Figures():
                    row = self.figures(summary, row + 1, section)
                case Chart():
                    row = self.chart(summary, row + 1, section)

    def masthead(self, sheet: Worksheet) -> int:
        sheet.hide_gridlines(2)
        sheet.set_column(0, 0, 28)
        sheet.set_column(1, 1, 84)
        self.put(sheet, 0, 0, self.report.title, {"bold": True, "font_size": 16})
        sheet.set_row(0, 24)
        if self.report.training:
            self.put(sheet, 1, 0, TRAINING, _tone("warn"))
        items = particulars(self.report)
        for row, (label, value) in enumerate(items, 2):
            verdict = self.report.verdict if label == "Verdict" else None
            self.pair(sheet, row, label, value, _tone(verdict.tone) if verdict else {})
            if verdict:
                # LibreOffice does not fit a row to its text on a sheet that has a chart.
                sheet.set_row(row, 15 * (1 + len(verdict.text) // 80))
        return 2 + len(items)

    def figures(self, sheet: Worksheet, top: int, figures: Figures) -> int:
        self.put(sheet, top, 0, figures.title, _HEADING)
        for row, (label, value) in enumerate(figures.items, top + 1):
            self.pair(sheet, row, label, value, {})
        return self.note(sheet, top + 1 + len(figures.items), figures.note)

    def chart(self, sheet: Worksheet, top: int, chart: Chart) -> int:
        self.put(sheet, top, 0, chart.title, _HEADING)
        drawn = plot(chart)
        self.note(sheet, top + 1, drawn.summary if drawn else NOTHING)
        bottom = self.note(sheet, top + 2, chart.note)
        if not drawn:
            return bottom
        rows = [{"time": time.date() if chart.daily else time, "amount": amount} for time, amount in chart.points]
        data = self.grid(
            Grid(chart.title, [Column("time", "Day" if chart.daily else "Time"), Column("amount", "Amount")], rows)
        )
        sheet.insert_chart(bottom, 0, self.curve(data.name, chart))
        return bottom + _CHART_ROWS

    def curve(self, source: str, chart: Chart) -> object:
        times = [time.replace(tzinfo=None) for time, _ in chart.points]
        first, last = min(times), max(times)
        curve = self.workbook.add_chart({"type": "scatter", "subtype": "straight"})
        curve.add_series(
            {
                "categories": [source, 1, 0, len(times), 0],
                "values": [source, 1, 1, len(times), 1],
                "line": {"color": palette.ACCENT, "width": 1.5},
                "marker": {"type": "circle" if first == last else "none"},
            }
        )
        axis = {"num_format": "mmm dd" if (last - first).days else "hh:mm", "label_position": "low"}
        curve.set_x_axis(axis | ({"min": first, "max": last} if first < last else {}))
        curve.set_y_axis({"major_gridlines": {"visible": True, "line": {"color": palette.HAIRLINE}}})
        curve.set_title({"none": True})
        curve.set_legend({"none": True})
        curve.set_size({"width": 790, "height": 20 * (_CHART_ROWS - 1)})
        return curve

    def grid(self, grid: Grid) -> Worksheet:
        if len(grid.rows) > MAX_ROWS:
            raise Refusal(
                "too-large",
                f"{len(grid.rows):,} rows are more than a worksheet holds. Save the report as .csv.",
            )
        sheet = self.sheet(grid.tab or grid.title)
        rows = rows_and_totals(grid)
        for index, (column, read) in enumerate(zip(grid.columns, shown(grid), strict=True)):
            width = max(measure(text) for text in [read.label + "  ", *read.cells])
            sheet.set_column(index, index, min(max(width, 19 if read.kind == "time" else 8) + 3, _WIDEST))
            usual: Look = {
                "align": "right" if read.kind == "number" else "left",
                "text_wrap": width > _WIDEST - 3,
            }
            if index and read.kind != "number":
                usual["indent"] = 1
            self.put(sheet, 0, index, column.label, usual | _HEADER)
            for row, values in enumerate(rows, 1):
                cell = values.get(column.key, "")
                look = usual | (_TOTAL if row > len(grid.rows) else _SUBTOTAL if row - 1 in grid.subtotals else {})
                look |= _tone("bad") if is_finding(column, cell) else {}
                self.put(sheet, row, index, cell, look, signed=column.variance)
        sheet.freeze_panes(1, 1)
        sheet.repeat_rows(0)
        if not rows:
            self.note(sheet, 1, grid.empty)
        self.note(sheet, len(rows) + 2, grid.note)
        return sheet

    def sheet(self, title: str) -> Worksheet:
        stem = " ".join(re.sub(r"[\[\]:*?/\\\U00010000-\U0010ffff]", " ", show(title)).split()).strip("' ")
        endings = (f" ({n})" if n > 1 else "" for n in count(1))
        names = ((stem or "Sheet")[: 31 - len(ending)].rstrip("' ") + ending for ending in endings)
        name = next(name for name in names if name.casefold() not in self.names)
        self.names.add(name.casefold())
        sheet = self.workbook.add_worksheet(name)
        sheet.set_paper(9)  # A4
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.set_header(f"&L&A&R{TRAINING if self.report.training else ''}")
        sheet.set_footer(f"&L&8Last entry {show(self.report.head)}&R&8Page &P of &N")
        return sheet

    def pair(self, sheet: Worksheet, row: int, label: str, value: object, look: Look) -> None:
        self.put(sheet, row, 0, label, _LABEL | {"text_wrap": True})
        self.put(sheet, row, 1, value, look | {"align": "left", "text_wrap": True})

    def note(self, sheet: Worksheet, row: int, text: str) -> int:
        """Gives the next free row."""
        lines = wrap(show(text), 110) if text else []
        for index, line in enumerate(lines):
            self.put(sheet, row + index, 0, line, _LABEL)
        return row + len(lines)

    def put(self, sheet: Worksheet, row: int, column: int, cell: object, look: Look, signed: bool = False) -> None:
        if isinstance(cell, date):
            pattern = "yyyy-mm-dd hh:mm:ss" if isinstance(cell, datetime) else "yyyy-mm-dd"
            sheet.write_datetime(row, column, cell, self.format(look | {"num_format": pattern}))
        elif is_number(cell) and _exact(cell):
            sheet.write_number(row, column, cell, self.format(look | {"num_format": _pattern(cell, signed)}))
        elif cell is None or not (text := show(cell, signed=signed)):
            sheet.write_blank(row, column, None, self.format(look))
        elif text.startswith("<r>"):
            # XlsxWriter would take this for its own XML, and write it unescaped.
            sheet.write_rich_string(row, column, text[0], text[1], text[2:], self.format(look))
        else:
            sheet.write_string(row, column, text, self.format(look | {"quote_prefix": text[0] in "=+-@"}))

    def format(self, look: Look) -> object:
        key = frozenset(look.items())
        if key not in self.formats:
            self.formats[key] = self.workbook.add_format(look | {"valign": "top"})
        return self.formats[key]


def _tone(tone: str) -> Look:
    ink, wash = palette.TONES[tone]
    return {"bold": True, "font_color": ink, "bg_color": wash}


def _exact(number: object) -> bool:
    """A spreadsheet would round an amount with more digits. That one is written as text."""
    value = Decimal(str(number))
    return value.is_finite() and (
        isinstance(number, float) or len(value.normalize().as_tuple().digits) <= _EXACT_DIGITS
    )


def _pattern(number: object, signed: bool) -> str:
    pattern = "0" if isinstance(number, int) else "General"
    if isinstance(number, Decimal):
        pattern = f"#,##0.{'0' * -int(number.as_tuple().exponent)}".rstrip(".")
    return f"+{pattern};-{pattern};{pattern}" if signed else pattern
