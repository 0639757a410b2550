"""Grids and labelled values, as lines of text.

Rich's Table renders each cell on its own, which takes over ten times as long: seconds, on a shift's journal.
"""

from itertools import groupby, zip_longest

from msgspec.structs import replace
from rich.segment import Segment
from rich.style import Style

from cli.render.cells import Shown, is_number, show, shown
from cli.render.document import Figures, Grid
from cli.render.fit import GAP, Panel, breadth, fit, span
from cli.render.lines import BOLD, DIM, FINDING, Line, measure, pad, paragraph, wrap

MARK = " !"
"""Follows a finding, so that it stands out with no colour."""


def grid_lines(grid: Grid, width: int) -> list[Line]:
    if not (grid.rows and grid.columns):
        return paragraph(show(grid.empty), width)
    columns = [_marked(column) for column in shown(grid)]
    spans = [span(column, measure) for column in columns]
    panels = fit(spans, width)
    unwrapped = [span.unwrapped for span in spans]
    if len(panels) > 1 and breadth(unwrapped, gap=1) <= width:
        return _panel(columns, dict(enumerate(unwrapped)), grid, gap=1)
    if any(breadth([*panel.values()]) > width for panel in panels):
        parts = [_record(columns, row, width) for row in range(len(columns[0].cells))]
    else:
        parts = [_panel(columns, panel, grid, GAP) for panel in panels]
    return [line for part in parts for line in [[], *part]][1:]


def figure_lines(figures: Figures, width: int) -> list[Line]:
    widest = max((len(show(value)) for _, value in figures.items if is_number(value)), default=0)
    aligned = all(value is None or is_number(value) for _, value in figures.items)
    pairs = [(show(label), show(value).rjust(widest if aligned else 0)) for label, value in figures.items]
    return _pairs(pairs, width)


def _marked(column: Shown) -> Shown:
    if not column.findings:
        return column
    blank = " " * len(MARK)
    cells = [cell + (MARK if row in column.findings else blank) for row, cell in enumerate(column.cells)]
    return replace(column, cells=cells)


def _panel(columns: list[Shown], panel: Panel, grid: Grid, gap: int) -> list[Line]:
    rows = len(grid.rows)
    placed = [(columns[index], width) for index, width in panel.items()]
    rule = [Segment((" " * gap).join("─" * width for _, width in placed), DIM)]
    labels = [_label(column, width) for column, width in placed]
    height = max(map(len, labels))
    lines = _abreast([[""] * (height - len(label)) + label for label in labels], placed, [DIM] * len(placed), gap)
    for row in range(len(columns[0].cells)):
        if row in (0, rows):
            lines.append(rule)
        usual = BOLD if row == rows or row in grid.subtotals else None
        styles = [FINDING if row in column.findings else usual for column, _ in placed]
        lines += _abreast([wrap(column.cells[row], width) for column, width in placed], placed, styles, gap)
    return lines


def _label(column: Shown, width: int) -> list[str]:
    """It ends over the last digit rather than over the mark, where there is room."""
    lines = wrap(column.label, width)
    if column.findings and max(map(measure, lines)) + len(MARK) <= width:
        return [line + " " * len(MARK) for line in lines]
    return lines


def _abreast(
    cells: list[list[str]], placed: list[tuple[Shown, int]], styles: list[Style | None], gap: int
) -> list[Line]:
    lines = []
    for texts in zip_longest(*cells, fillvalue=""):
        padded = [
            (style, pad(text, width, right=column.kind == "number") + " " * gap)
            for text, (column, width), style in zip(texts, placed, styles, strict=True)
        ]
        # Rich's time goes by the segment, so neighbours of one style share one.
        runs = groupby(padded, key=lambda piece: piece[0])
        lines.append([Segment("".join(text for _, text in run), style) for style, run in runs])
    return lines


def _record(columns: list[Shown], row: int, width: int) -> list[Line]:
    return _pairs([(column.label, column.cells[row]) for column in columns if column.cells[row].strip()], width)


def _pairs(pairs: list[tuple[str, str]], width: int) -> list[Line]:
    indent = max((measure(label) for label, _ in pairs), default=0) + GAP
    lines: list[Line] = []
    for label, value in pairs:
        longest_word = max(map(measure, value.split()), default=0)
        if width - indent < min(measure(value), max(longest_word, 20)):
            lines += paragraph(label, width, DIM) + paragraph(value.strip(), width)
            continue
        for text in wrap(value, width - indent):
            lines.append([Segment(pad(label, indent), DIM), Segment(text)])
            label = ""
    return lines
