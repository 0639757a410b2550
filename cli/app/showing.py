"""A report as a reply: drawn, or saved where `--out` says. With `--json` it is never laid out."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct

from cli.app.reply import Reply
from cli.client.session import Session
from cli.render.cells import TRAINING
from cli.render.document import Made, Section
from cli.render.layouts import laid_out
from cli.render.reports import document, signed, verdict_of
from ledger.api.queries import Query
from ledger.api.results.report import Report
from ledger.reports.overview import GetOverview

if TYPE_CHECKING:
    from rich.console import RenderableType

F = TypeVar("F", bound=Struct)


def made_now(session: Session) -> Made:
    """By the casino's clock."""
    overview = session.ask(GetOverview())
    return Made(overview.time, overview.zone)


def report(session: Session, query: Query[Report[F]], out: Path | None, **how: object) -> Reply:
    return presented(session, asked(session, query, out), out, **how)


def asked(session: Session, query: Query[Report[F]], out: Path | None) -> Report[F]:
    """A file name that will not do is refused before a slow report is made."""
    if out:
        from cli.render.save import checked

        checked(out.suffix)
    return session.ask(query)


def presented(session: Session, report: Report[F], out: Path | None, **how: object) -> Reply:
    if session.options.as_json and out is None:
        return Reply(report.flat())
    made = made_now(session)

    def picture(width: int) -> "RenderableType":
        from cli.render.as_text import draw

        return draw(document(report, made, laid_out(report, **how)), width)

    if out is None:
        return Reply(report.flat(), picture=picture)
    from cli.render.save import save

    save(signed(document(report, made, laid_out(report, **how)), session.ask), out)
    verdict = f"{said.text}\n" if (said := verdict_of(report)) else ""
    return Reply(report.flat() | {"file": str(out)}, f"{verdict}Saved {out}")


def listing(session: Session, query: Query[Report[F]], out: Path | None = None, **how: object) -> Reply:
    """A quick look. It has none of a report's heading and head, unless it is saved."""
    if out:
        return report(session, query, out, **how)
    found = session.ask(query)
    return Reply(
        found.flat(), picture=lambda width: stacked(laid_out(found, **how).sections, width, training=found.training)
    )


def sections(data: object, shown: Sequence[Section]) -> Reply:
    return Reply(data, picture=lambda width: stacked(shown, width))


def stacked(shown: Sequence[Section], width: int, *more: "RenderableType", training: bool = False) -> "RenderableType":
    from rich.console import Group

    from cli.render.as_text import draw_section

    drawn = [*(draw_section(section, width) for section in shown), *more]
    parts = [part for each in drawn for part in ("", each)][1:]
    return Group(*([f"*** {TRAINING} ***"] if training else []), *parts)
