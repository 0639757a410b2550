"""A report with its layout, and all that goes round any report."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import asdict, replace

from cli.render.cells import runs_of
from cli.render.document import Document, Figures, Grid, Made, Outline, Section, columns
from cli.render.layouts import laid_out
from cli.render.ways_on import with_way_on
from ledger.api.results.report import Heading, Report, Verdict
from ledger.reports.licences import on_paper
from ledger.reports.staff import ListStaff, StaffList


def document(report: Report[Any], made: Made, outline: Outline | None = None) -> Document:
    outline = outline or laid_out(report)
    if outline.appendix:
        outline = replace(outline, appendix=[*_added(report), *outline.appendix])
    else:
        outline = replace(outline, sections=[*_not_signed_off(report), *outline.sections, *_added(report)])
    return Document(
        **asdict(outline),
        casino=report.casino,
        currency=report.currency,
        training=report.training,
        relaxed=report.controls == "usual",
        made=made.time,
        zone=made.zone,
        head=report.head,
        verdict=verdict_of(report),
        data=report.flat(),
    )


def verdict_of(report: Heading) -> Verdict | None:
    return Verdict(report.tone, with_way_on(report.verdict, report.way_on)) if report.tone and report.verdict else None


def _not_signed_off(report: Heading) -> list[Section]:
    if not report.covers or report.covers[0] == report.covers[1]:
        return []
    return [Figures("", [("Not signed off", runs_of(report.not_signed_off or []) or "none: every day is signed off")])]


def _added(report: Heading) -> list[Section]:
    if not report.added:
        return []
    lines = [asdict(each) | {"on": each.time.date()} for each in report.added]
    shown = columns(on="Recorded on", position="Entry", day="About") + columns("by", "detail")
    return [
        Grid("Added since the sign-off", shown, lines, note="A signed-off day's own figures stay as they were signed.")
    ]


def signed(paper: Document, ask: Callable[[ListStaff], Report[StaffList]]) -> Document:
    """With its signers' full names and licences. They are personal details, so they never go into a bundle."""
    if not any(paper.signed_by.values()):
        return paper
    staff = {each.name: each for each in ask(ListStaff()).figures.staff}
    known = {role: staff[name] for role, name in paper.signed_by.items() if name in staff}
    signers = {
        role: on_paper(each.name, each.full_name, each.licence, each.licence_expires) for role, each in known.items()
    }
    return replace(paper, signers=signers)
