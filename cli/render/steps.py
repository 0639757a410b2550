"""A replayed round in the terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from cli.render.cells import TRAINING
from cli.render.felt import draw_round, seat_nets
from engine.cards import AS_LETTERS
from engine.text import harmless
from ledger.api.results.report import Report
from ledger.reports.replay import Replay, Step


def draw_replay(report: Report[Replay], *, letters: bool = False) -> RenderableType:
    replay = report.figures
    title = f"{replay.table} round {replay.round}"
    dealt = f", dealt by {replay.dealer}" if replay.dealer else ""
    how = "by result" if replay.logged_by == "result" else "with cards"
    lines: list[RenderableType] = [
        Text.assemble((title, "bold"), harmless(f" · {replay.shift} · {replay.rules} rules{dealt} · {how}"))
    ]
    if replay.irregular:
        lines.append(Text("IRREGULAR: a boss let play outside the rules stand.", "bold yellow"))
    if report.training:
        lines.append(Text(f"*** {TRAINING} ***", "bold yellow"))
    lines += [*_steps(replay.steps, letters), Text(), draw_round(replay, replay.felts[-1], letters=letters), Text()]
    if replay.due and replay.due != replay.net:
        lines.append(seat_nets("Due", replay.due))
    if replay.net:
        lines.append(seat_nets("Net", replay.net))
    lines += [Text(harmless(f"Note by {each.by}, {each.time:%Y-%m-%d %H:%M}: {each.note}")) for each in replay.notes]
    if replay.keyed_words:
        lines.append(Text(f"First keyed as: {' '.join(replay.keyed_words)}"))
    # Never wrapped here, so that it can be copied into `amend`.
    words = Text(f"Words: {' '.join(replay.words)}", no_wrap=True, overflow="ignore")
    return Group(*lines, words) if replay.words else Group(*lines)


def _steps(steps: list[Step], letters: bool) -> Iterator[Text]:
    position = None
    for step in steps:
        if step.position != position:
            position = step.position
            signed = f", signed by {', '.join(step.signers)}" if step.signers else ""
            late = f", late for {step.happened:%H:%M}" if step.happened else ""
            yield Text(harmless(f"{step.time:%H:%M:%S}  entry {position}, keyed by {step.by}{signed}{late}"), "dim")
        text = harmless(step.text.translate(AS_LETTERS) if letters else step.text)
        style = "bold yellow" if step.kind in ("correction", "irregularity") else "" if step.stands else "dim strike"
        line = Text.assemble("  " if step.stands else "x ", (text, style))
        if step.why:
            line.append(f" {step.why}.", "dim")
        if step.departure:
            line.append(f" Basic strategy: {step.departure.best}. That cost {step.departure.cost:,}.", "yellow")
        yield line
