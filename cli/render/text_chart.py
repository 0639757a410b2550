"""A chart, as lines of text."""

from bisect import bisect_right

from rich.segment import Segment
from rich.style import Style

from cli.render.document import Chart, Ranges
from cli.render.lines import DIM, FINDING, Line, measure, pad, paragraph
from cli.render.plot import NOTHING, Plot, bars, plot
from cli.render.text_grid import grid_lines

_CURVE = Style(color="cyan")
_WIDEST = 100
_NARROWEST = 12


def chart_lines(chart: Chart, width: int) -> list[Line]:
    drawn = plot(chart)
    if not drawn:
        return paragraph(NOTHING, width)
    margin = max(len(label) for _, label in drawn.amounts)
    across = min(width, _WIDEST) - margin - 2
    summary = paragraph(drawn.summary, width)
    if across < _NARROWEST or len(drawn.points) == 1:
        return summary
    steps = len(drawn.amounts) - 1
    down = steps * round(9 / steps)
    labels = {round(y * down): label for y, label in drawn.amounts}
    curve = _curve(drawn, across, down)
    lines = []
    for row in range(down + 1):
        axis = f"{labels.get(row, ''):>{margin}} {'┤' if row in labels else '│'}"
        blank = Segment("·", DIM) if row == round(drawn.zero * down) else Segment(" ")
        marks = [Segment(curve[row, x], _CURVE) if (row, x) in curve else blank for x in range(across)]
        lines.append([*Segment.simplify([Segment(axis, DIM), *marks])])
    return [*lines, [Segment(" " * (margin + 2) + _times(drawn, across), DIM)], *summary]


def range_lines(ranges: Ranges, width: int) -> list[Line]:
    drawn = bars(ranges)
    label, value = max(measure(bar.label) for bar in drawn), max(len(bar.value) for bar in drawn)
    across = min(width, _WIDEST) - label - value - len("investigate") - 6
    if across < _NARROWEST:
        return grid_lines(ranges.grid, width)
    across -= 1 - across % 2
    lines = []
    for bar in drawn:
        low, high, at = (round(x * (across - 1)) for x in (bar.low, bar.high, bar.at))
        track = "".join("┼" if x == across // 2 else "─" if low <= x <= high else " " for x in range(across))
        style = FINDING if bar.stands_out else None
        lines.append(
            [
                Segment(pad(bar.label, label + 2)),
                Segment(track[:at], _CURVE),
                Segment("●", style),
                Segment(track[at + 1 :], _CURVE),
                Segment(f"  {bar.value:>{value}}  {bar.word}", style),
            ]
        )
    return lines


def _curve(drawn: Plot, across: int, down: int) -> dict[tuple[int, int], str]:
    columns = [round(x * (across - 1)) for x, _ in drawn.points]
    marks: dict[tuple[int, int], str] = {}
    before = round(drawn.points[0][1] * down)
    for x in range(columns[0], columns[-1] + 1):
        row = round(drawn.points[bisect_right(columns, x) - 1][1] * down)
        marks |= {(between, x): "│" for between in range(min(row, before), max(row, before))}
        marks[before, x], marks[row, x] = "──" if row == before else "╯╭" if row < before else "╮╰"
        before = row
    return marks


def _times(drawn: Plot, across: int) -> str:
    line = ""
    for x, label in drawn.times:
        start = max(0, min(round(x * (across - 1)) - len(label) // 2, across - len(label)))
        if not line or start > len(line):
            line = line.ljust(start) + label
    return line
