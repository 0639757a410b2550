"""A report as a reply: drawn, or saved where `--out` says. With `--json` it is never laid out."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct
from msgspec.structs import asdict

from cli.app.reply import Reply
from cli.client.session import Session
from cli.render.document import Document, Figures, Grid, Outline, Section, columns
from cli.render.released import released
from ledger.api.queries import Query
from ledger.api.results.report import Coverage, Report

if TYPE_CHECKING:
    from rich.console import RenderableType

F = TypeVar("F", bound=Struct)
Layout = Callable[[Report[F]], Outline]


def document(report: Report[F], layout: Layout[F]) -> Document:
    outline = layout(report)
    return Document(
        title=outline.title,
        casino=report.casino,
        currency=report.currency,
        training=report.training,
        relaxed=report.controls == "usual",
        made=report.made,
        zone=report.zone,
        head=report.head,
        sections=[*_not_signed_off(report.covers), *outline.sections, *_added(report.covers)],
        bare=outline.bare,
        missing=outline.missing,
        verdict=report.verdict,
        signatures=outline.signatures,
        data=released(report),
    )


def _not_signed_off(covers: Coverage | None) -> list[Section]:
    if covers is None or covers.first == covers.last:
        return []
    from cli.render.cells import runs_of

    return [Figures("", [("Not signed off", runs_of(covers.not_signed_off) or "none: every day is signed off")])]


def _added(covers: Coverage | None) -> list[Section]:
    if covers is None or not covers.added:
        return []
    lines = [asdict(each) | {"on": each.time.date()} for each in covers.added]
    shown = columns(on="Recorded on", position="Entry", day="About") + columns("by", "detail")
    return [
        Grid("Added since the sign-off", shown, lines, note="A signed-off day's own figures stay as they were signed.")
    ]


def report(session: Session, query: Query[Report[F]], layout: Layout[F], out: Path | None) -> Reply:
    return presented(asked(session, query, out), layout, out)


def asked(session: Session, query: Query[Report[F]], out: Path | None) -> Report[F]:
    """A file name that will not do is refused before a slow report is made."""
    if out:
        from cli.render.save import checked

        checked(out.suffix)
    return session.ask(query)


def presented(report: Report[F], layout: Layout[F], out: Path | None) -> Reply:
    def picture(width: int) -> "RenderableType":
        from cli.render.as_text import draw

        return draw(document(report, layout), width)

    if out is None:
        return Reply(released(report), picture=picture)
    from cli.render.save import save

    save(document(report, layout), out)
    verdict = f"{report.verdict.text}\n" if report.verdict else ""
    return Reply(released(report) | {"file": str(out)}, f"{verdict}Saved {out}")


def listing(session: Session, query: Query[Report[F]], layout: Layout[F], out: Path | None = None) -> Reply:
    """A quick look. It has none of a report's heading and head, unless it is saved."""
    if out:
        return report(session, query, layout, out)
    found = session.ask(query)
    return Reply(released(found), picture=lambda width: stacked(layout(found).sections, width, training=found.training))


def sections(data: object, shown: Sequence[Section]) -> Reply:
    return Reply(data, picture=lambda width: stacked(shown, width))


def stacked(shown: Sequence[Section], width: int, *more: "RenderableType", training: bool = False) -> "RenderableType":
    from rich.console import Group

    from cli.render.as_text import draw_section
    from cli.render.cells import TRAINING

    drawn = [*(draw_section(section, width) for section in shown), *more]
    parts = [part for each in drawn for part in ("", each)][1:]
    return Group(*([f"*** {TRAINING} ***"] if training else []), *parts)
