"""A report as a reply: drawn, or saved where `--out` says."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from rich.console import Group, RenderableType

from cli.app.reply import Reply
from cli.client.session import Podium
from cli.render import save
from cli.render.cells import TRAINING
from cli.render.terminal import draw, draw_section
from ledger.reports.model import Report, Section
from ledger.state.snapshot import Clerk


def report(podium: Podium, build: Callable[[Clerk], Report], out: Path | None) -> Reply:
    if out:
        save.checked(out.suffix)
    with podium.clerk() as clerk:
        built = build(clerk)
    if out is None:
        return Reply(built.json(), picture=lambda width: draw(built, width))
    save.save(built, out)
    verdict = f"{built.verdict.text}\n" if built.verdict else ""
    return Reply(built.json() | {"file": str(out)}, f"{verdict}Saved {out}")


def listing(podium: Podium, build: Callable[[Clerk], Report], out: Path | None = None) -> Reply:
    """A quick look. It has none of a report's heading and head, unless it is saved."""
    if out:
        return report(podium, build, out)
    with podium.clerk() as clerk:
        built = build(clerk)
    return Reply(built.json(), picture=lambda width: stacked(built.sections, width, training=built.training))


def sections(data: dict[str, Any], shown: Sequence[Section]) -> Reply:
    return Reply(data, picture=lambda width: stacked(shown, width))


def stacked(shown: Sequence[Section], width: int, *, training: bool = False) -> RenderableType:
    parts = [part for section in shown for part in ("", draw_section(section, width))][1:]
    return Group(*([f"*** {TRAINING} ***"] if training else []), *parts)
