"""A replayed round in the terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from cli.render.cells import TRAINING
from cli.render.felt import draw_felt, gain
from engine.blackjack.cards import SUITS
from engine.text import harmless
from ledger.reports.model import Row

_LETTERS = str.maketrans({glyph: letter for letter, glyph in SUITS.items()})


def draw_replay(replay: Row, *, letters: bool = False) -> RenderableType:
    title = f"{replay['table']} round {replay['round']}"
    dealt = f", dealt by {replay['dealer']}" if replay["dealer"] else ""
    lines = [Text.assemble((title, "bold"), harmless(f" · {replay['shift']} · {replay['rules']} rules{dealt}"))]
    if replay["training"]:
        lines.append(Text(f"*** {TRAINING} ***", "bold yellow"))
    felt = replay["steps"][-1]["felt"] | {name: replay[name] for name in ("table", "round", "settled", "void")}
    lines += [
        *_steps(replay["steps"], letters),
        Text(),
        draw_felt(felt | {"prompt": "", "net": None}, letters=letters),
        Text(),
    ]
    for label, nets in {"Due": replay["due"] if replay["due"] != replay["net"] else None, "Net": replay["net"]}.items():
        if nets:
            lines.append(
                Text(f"{label}: ") + Text(", ").join(Text(f"seat {seat} ") + gain(net) for seat, net in nets.items())
            )
    if replay["keyed_words"]:
        lines.append(Text(f"First keyed as: {' '.join(replay['keyed_words'])}"))
    # Never wrapped here, so that it can be copied into `amend`.
    return Group(*lines, Text(f"Words: {' '.join(replay['words'])}", no_wrap=True, overflow="ignore"))


def _steps(steps: list[Row], letters: bool) -> Iterator[Text]:
    position = None
    for step in steps:
        if step["position"] != position:
            position = step["position"]
            signed = f", signed by {', '.join(step['signers'])}" if step["signers"] else ""
            late = f", late for {step['happened']:%H:%M}" if step["happened"] else ""
            yield Text(
                harmless(f"{step['time']:%H:%M:%S}  entry {position}, keyed by {step['by']}{signed}{late}"), "dim"
            )
        text = harmless(step["text"].translate(_LETTERS) if letters else step["text"])
        style = "bold yellow" if step["kind"] == "correction" else "" if step["stands"] else "dim strike"
        line = Text.assemble("  " if step["stands"] else "x ", (text, style))
        if step["why"]:
            line.append(f" {step['why']}.", "dim")
        if step["departure"]:
            line.append(
                f" Basic strategy: {step['departure']['best']}. That cost {step['departure']['cost']:,}.", "yellow"
            )
        yield line
