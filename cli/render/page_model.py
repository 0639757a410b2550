"""A report with every value spelled out: all that the HTML and the PDF templates need to know."""

from typing import Any

from msgspec.structs import asdict

from cli.render.cells import TRAINING, Shown, byline, is_number, show, shown
from cli.render.document import Chart, Document, Figures, Grid, Ranges, Section
from cli.render.fit import GAP, NARROWEST_PROSE, fit, span
from cli.render.lines import measure
from cli.render.plot import NOTHING, bars, plot

Paper = dict[str, Any]

_SIGNS = {"good": "✓", "warn": "!", "bad": "✗"}
_HEAD_NOTE = (
    "It stands for the whole log so far. An auditor can check the log against it, which shows any later rewriting."
)
_MOST_HEADLINES = 8
_LINE = 504  # points between the margins of A4
_SIZES = (9.5, 8.5, 7.5)


def paper(report: Document) -> Paper:
    verdict = report.verdict
    return {
        "title": show(report.title),
        "casino": show(report.casino),
        "byline": byline(report),
        "training": TRAINING if report.training else "",
        "verdict": verdict and {"tone": verdict.tone, "sign": _SIGNS[verdict.tone], "text": show(verdict.text)},
        "sections": _sections(report.sections),
        "appendix": _sections(report.appendix),
        "head": show(report.head),
        "head_note": _HEAD_NOTE,
        "signatures": [(show(role), list(map(show, report.signers.get(role, ())))) for role in report.signatures],
    }


def _sections(sections: list[Section]) -> list[Paper]:
    return [{"title": show(section.title), "note": show(section.note)} | _body(section) for section in sections]


def _body(section: Section) -> Paper:
    match section:
        case Grid() if section.rows and section.columns:
            rows = {"rows": len(section.rows), "subtotals": sorted(section.subtotals)}
            return {"type": "grid"} | rows | _arranged(shown(section))
        case Grid():
            return {"type": "empty", "text": show(section.empty)}
        case Figures():
            numbers = all(value is None or is_number(value) for _, value in section.items)
            return {
                "type": "headlines" if numbers and 0 < len(section.items) <= _MOST_HEADLINES else "particulars",
                "pairs": [(show(label), show(value)) for label, value in section.items],
                "numbers": numbers,
            }
        case Ranges():
            return {"type": "ranges", "bars": bars(section), "rows": len(section.spreads)}
        case Chart():
            drawn = plot(section)
            return {"type": "chart", "plot": drawn} if drawn else {"type": "empty", "text": NOTHING}


def _arranged(columns: list[Shown]) -> Paper:
    """The largest type that needs the fewest panels. Widths are in half ems."""
    spans = [span(column, half_ems) for column in columns]
    fits = [(size, fit(spans, int(_LINE / (size / 2)) - GAP)) for size in _SIZES]
    size, panels = min(fits, key=lambda fitted: len(fitted[1]))

    def placed(index: int, width: int) -> Paper:
        wraps = columns[index].kind == "text" and spans[index].unwrapped > min(width, NARROWEST_PROSE)
        return asdict(columns[index]) | {"width": width, "wraps": wraps}

    return {"size": size, "panels": [[placed(*column) for column in panel.items()] for panel in panels]}


def half_ems(text: str) -> int:
    """A guess at the printed width, on the wide side. A digit is half an em."""
    extra = sum(2 if letter in "MWmw@%—ЖШЩЮМжшщю" else 1 if letter.isupper() else 0 for letter in text)
    return measure(text) + (extra + 1) // 2
