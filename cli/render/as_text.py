"""A report in the terminal. Print it with `crop=False`, so that a narrow window cannot cut the head."""

from rich.console import RenderableType
from rich.segment import Segment, Segments
from rich.style import Style

from cli.render.cells import TRAINING, byline, show
from cli.render.document import Chart, Document, Figures, Grid, Ranges, Section
from cli.render.lines import BOLD, DIM, Line, paragraph, trimmed, wrap
from cli.render.text_chart import chart_lines, range_lines
from cli.render.text_grid import figure_lines, grid_lines
from ledger.api.results.report import Verdict

_TONES = {"good": ("✓", "green"), "warn": ("!", "yellow"), "bad": ("✗", "red")}


def draw(report: Document, width: int) -> RenderableType:
    return _segments(_report(report, width, report.hint))


def draw_section(section: Section, width: int) -> RenderableType:
    return _segments(_section(section, width))


def render(report: Document) -> bytes:
    return "".join(segment.text for segment in _segments(_report(report, 80)).segments).encode()


def _segments(lines: list[Line]) -> Segments:
    return Segments(segment for line in lines for segment in (*trimmed(line), Segment.line()))


def _report(report: Document, width: int, hint: str = "") -> list[Line]:
    lines = paragraph(show(report.title), width, BOLD)
    lines += paragraph(f"{show(report.casino)} · {byline(report)}", width, DIM)
    if report.training:
        lines.append([Segment(f"*** {TRAINING} ***", Style(bold=True, color="yellow"))])
    if report.verdict:
        lines += [[], *_verdict(report.verdict, width)]
    for section in report.sections:
        lines += [[], *_section(section, width)]
    if hint:
        lines += paragraph(hint, width, DIM)
    if report.appendix:
        lines += [[], [Segment(" Appendix ".center(width, "═"), DIM)]]
    for section in report.appendix:
        lines += [[], *_section(section, width)]
    head = show(report.head)
    if len(f"Last entry {head}") > width:
        return [*lines, [], [Segment("Last entry", DIM)], [Segment(head)]]
    return [*lines, [], [Segment("Last entry ", DIM), Segment(head)]]


def _verdict(verdict: Verdict, width: int) -> list[Line]:
    sign, colour = _TONES[verdict.tone]
    style = Style(bold=True, color=colour)
    lines = wrap(show(verdict.text), width - 2)
    return [[Segment(f"{' ' if index else sign} {line}", style)] for index, line in enumerate(lines)]


def _section(section: Section, width: int) -> list[Line]:
    match section:
        case Grid():
            body = grid_lines(section, width)
        case Figures():
            body = figure_lines(section, width)
        case Chart():
            body = chart_lines(section, width)
        case Ranges():
            body = range_lines(section, width)
    return paragraph(show(section.title), width, BOLD) + body + paragraph(show(section.note), width, DIM)
