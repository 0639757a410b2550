"""The whole screen: the rail, the felt or what covers it, the notices, the prompt, the line and the keys."""

import io
from collections.abc import Iterator
from functools import lru_cache

from rich.console import Console
from textual.strip import Strip

from cli.app.reply import Picture
from cli.console.draw.board import draw_board
from cli.console.draw.floor_screen import draw_floor
from cli.console.draw.form import typing, with_form
from cli.console.draw.reader import reader_rows
from cli.console.draw.styles import (
    ALARM,
    BADGE,
    BLANK,
    BOLD,
    GOLD,
    MUTED,
    PANEL,
    RAIL,
    ROOM,
    TONES,
    on,
    padded,
    paragraph,
    spread,
    styled,
)
from cli.console.draw.table_screen import draw_felt, draw_table
from cli.console.quick import no_bets_yet
from cli.console.scene import Pager, Scene, Stepping
from engine.cards import AS_LETTERS

NOTICE_ROWS = 5
SMALLEST = 60, 16


def draw(scene: Scene) -> list[Strip]:
    width, height = scene.size
    if width < SMALLEST[0] or height < SMALLEST[1]:
        rows = on(ROOM, padded(paragraph("The window is too small. The console needs 80 by 24.", width), height), width)
    elif scene.locked:
        rows = on(ROOM, padded([], height), width)
    else:
        reader = reader_rows(scene.cards, scene.felt) if scene.cards and scene.felt and not scene.replay else []
        foot = [
            *on(ROOM, [*_notices(scene, width), *reader, _prompt(scene)], width),
            *on(PANEL, [_line(scene, width)], width),
        ]
        room = height - len(foot) - 2
        body = on(ROOM, padded(_body(scene, width, room), room), width)
        rows = [*on(RAIL, [_rail(scene, width)], width), *body, *foot, *on(ROOM, [_keys(scene, width)], width)]
    if scene.form:
        rows = with_form(rows, scene.form, width, may_cancel=not scene.locked)
    return [_lettered(row) for row in rows] if scene.letters else rows


def waiting(keys: int, width: int) -> Strip:
    return on(BADGE, [styled(f" Waiting for an answer. Keys in the queue: {keys}. Ctrl+Q quits without them.")], width)[
        0
    ]


def _lettered(row: Strip) -> Strip:
    return Strip([segment._replace(text=segment.text.translate(AS_LETTERS)) for segment in row], row.cell_length)


def _rail(scene: Scene, width: int) -> Strip:
    overview = scene.overview
    if scene.replay:
        told = scene.replay.told
        name, facts = told.table, [f"REPLAY of round {told.round}", told.status, told.shift]
    elif scene.live and scene.live.line.log == "money":
        name, facts = scene.live.line.table, [scene.live.line.game, scene.live.line.limits]
    elif scene.live:
        felt, line = scene.live.felt, scene.live.line
        state = " void" if felt.void else " settled" if felt.settled else ""
        name, facts = line.table, [f"round {felt.round}{state}", line.limits, line.rules, f"{felt.shoe.kind} shoe"]
    elif scene.floor and overview:
        name, facts = "The floor", [overview.casino, *scene.floor.shifts]
    else:
        name, facts = scene.table or "The floor", []
    end = " · ".join(filter(None, [scene.operator, f"{overview.time:%H:%M}" if overview else ""]))
    training = styled((" TRAINING ", BADGE)) if overview and overview.training else BLANK
    return spread(styled((f" {name}  ", GOLD), " · ".join(facts)), styled(training, f" {end} "), width)


def _body(scene: Scene, width: int, height: int) -> list[Strip]:
    if scene.replay:
        return _replay(scene.replay, width, height, scene.letters)
    if scene.pager:
        return _pager(scene.pager, width, height)
    if scene.live:
        return draw_table(scene.live, scene.last_rounds, width, height, scene.letters)
    if not (scene.floor and scene.board):
        return []
    board = draw_board(scene.board, width, height // 4)
    return [*draw_floor(scene.floor, scene.chosen, width, height - len(board)), *board]


def _replay(replay: Stepping, width: int, height: int, letters: bool) -> list[Strip]:
    steps = replay.told.steps
    step = steps[replay.step]
    story = " ".join(filter(None, [step.text, step.why and f"{step.why}."]))
    if departed := step.departure:
        story += f" Basic strategy: {departed.best}. That cost {departed.cost:,}."
    signed = f", signed by {', '.join(step.signers)}" if step.signers else ""
    undone = "" if step.stands else "Taken back: "
    words = [
        styled((f" {step.time:%H:%M:%S} · entry {step.position} · keyed by {step.by}{signed}", MUTED)),
        *(styled(" ", row) for row in paragraph(undone + story, width - 2, BOLD)),
    ]
    if replay.step == len(steps) - 1:
        words += [styled(" ", row) for row in paragraph(f"Words: {' '.join(replay.told.words)}", width - 2, MUTED)]
    felt = draw_felt(replay.told.felts[replay.step], replay.told.table, {}, "REPLAY", width, height - 3, letters)
    return felt[: height - 3] + words


def _pager(pager: Pager, width: int, height: int) -> list[Strip]:
    rows = _rendered(pager.picture, width)
    pager.top = max(0, min(pager.top, len(rows) - height))
    more = len(rows) - pager.top - height
    shown = rows[pager.top : pager.top + height]
    return [*shown[:-1], styled((f" {more + 1} more lines: PgDn", BADGE))] if more > 0 else shown


@lru_cache(maxsize=1)
def _rendered(picture: Picture, width: int) -> list[Strip]:
    console = Console(file=io.StringIO(), width=width, markup=False, emoji=False, highlight=False)
    rows = map(Strip, console.render_lines(picture(width), console.options.update(width=width), pad=False))
    return list(rows)


def _notices(scene: Scene, width: int) -> list[Strip]:
    rows = [styled(" ", row) for row in _told(scene, width - 2)]
    banner = on(ALARM, [styled(" NO DATABASE. Nothing is recorded, and this may be out of date. Trying again.")], width)
    return (banner + rows if scene.lost else rows)[:NOTICE_ROWS]


def _told(scene: Scene, width: int) -> Iterator[Strip]:
    yield from paragraph(scene.lost or scene.notice, width, TONES["bad" if scene.lost else scene.tone])
    for warning in reversed(scene.warnings):
        yield from paragraph(f"! {warning}", width, TONES["warn"])
    if scene.live and not scene.warnings and (alerts := scene.live.alerts):
        yield styled(("! " + " ".join(alert.detail for alert in alerts), TONES["warn"]))


def _prompt(scene: Scene) -> Strip:
    live = scene.live
    if scene.replay:
        text = f"Step {scene.replay.step + 1} of {len(scene.replay.told.steps)}."
    elif scene.question:
        text = scene.question
    elif live is None:
        text = "Enter opens the table. Or type any command." if scene.floor else ""
    elif live.line.status == "closed":
        text = f"{scene.table} is closed. F4 shows the floor."
    elif live.line.log == "money":
        text = "Type any command, such as buy-in, rate, fill or table count."
    else:
        text = live.felt.prompt if live.line.log == "hands" else "The hand log is off. Type any command."
    return styled((f" {text}", GOLD))


def _line(scene: Scene, width: int) -> Strip:
    line = scene.line
    mode = (
        styled((" HELD ", ALARM))
        if scene.holding
        else styled((" QUICK ", BADGE))
        if scene.in_quick
        else styled((" ›", GOLD))
    )
    text = line.text.replace(" ", "␣") if scene.holding else line.text
    busy = scene.form or scene.replay
    return styled(mode, " ", text if busy else typing(text, line.cursor, width - mode.cell_length - 1))


def _keys(scene: Scene, width: int) -> Strip:
    keys = [styled((f" {key} ", BOLD), (f"{does} ", MUTED)) for key, does in _hints(scene).items()]
    head = styled((f"entry {scene.overview.head.position} ", MUTED)) if scene.overview else BLANK
    return spread(styled(*keys), head, width)


def _hints(scene: Scene) -> dict[str, str]:
    if scene.replay:
        return {"← →": "step", "↑ ↓": "round", "Home End": "first, last", "Esc": "back"}
    if scene.pager:
        return {"PgUp PgDn": "scroll", "Esc": "back"}
    if scene.holding:
        return {"Enter": "plays these keys", "Esc": "drops them", "← → Del": "mend them"}
    if scene.table is None:
        return {"↑ ↓": "table", "Tab": "complete", "F1": "help", "F5": "lock", "^Q": "quit"}
    if scene.live and scene.live.line.log == "money":
        line = {"/": "line"} if scene.quick else {"Tab": "complete"}
        return line | {"F1": "help", "F4": "floor", "F5": "lock", "^Q": "quit"}
    if not scene.quick or not scene.felt:
        return {"F1": "help", "F2": "quick", "F3": "replay", "F4": "floor", "F5": "lock", "^Q": "quit"}
    felt, always = scene.felt, {"u": "undo", "/": "line"}
    if felt.moves:
        return {{"split": "p", "surrender": "r"}.get(move, move[0]): move for move in felt.moves} | always
    keys = {
        "bets": {"Space": "same bets", "+": "buy-in"} if no_bets_yet(felt) else {"Space": "go", "o": "results"},
        "insurance": {"i": "insure", "e": "even money", "Space": "go"},
        "peek": {"Space": "clear"},
        "follow": {"Space": "the bet behind follows", "x": "it declines"},
        "result": {"o": "results"},
    }.get(felt.awaiting, {"a 2-9 t j q k": "card"})
    return keys | always | {"F1": "help", "F2": "words"}
