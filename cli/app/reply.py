"""What a command gives back, and how it reaches a terminal or a pipe."""

import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from cli.app.output import aside, fitted
from cli.render.ways_on import worded, worded_answer
from engine.refusal import Refusal, Status
from ledger.api.results.felt import Felt
from ledger.api.results.receipts import Answer, Played

if TYPE_CHECKING:
    from rich.console import RenderableType

Picture = Callable[[int], "RenderableType"]
"""Draws for a given width. It is called only for people, so `--json` never waits for Rich."""


class Reply(Struct, frozen=True):
    data: object
    """What `--json` prints. None where the command has printed as it went."""
    text: str = ""
    picture: Picture | None = None
    status: int = Status.DONE
    warnings: Sequence[str] = ()
    refusal: Refusal | None = None

    @classmethod
    def refused(cls, refusal: Refusal, *, records: bool = False, line: int | None = None) -> "Reply":
        """`line` is its place in a script."""
        text = ("" if line is None else f"Line {line}: ") + worded(refusal, records=records)
        error = {"code": refusal.code, "message": text} | ({} if line is None else {"line": line})
        return cls({"error": error}, text, status=refusal.status, refusal=refusal)

    @classmethod
    def recorded(cls, answer: Answer, then: str = "", **more: object) -> "Reply":
        """`more` are further fields of the JSON."""
        answer = worded_answer(answer)
        first, _, rest = (answer.message or "").partition("\n")
        entry = f" (entry {answer.position})" if answer.position and first else ""
        return cls(
            msgspec.to_builtins(answer) | more if more else answer,
            "\n".join(filter(None, [first + entry, rest, then])),
            felt_picture(answer) if isinstance(answer, Played) else None,
            warnings=answer.warnings,
        )

    def warned(self, warnings: Sequence[str]) -> "Reply":
        """Of something that the door itself noticed."""
        if not warnings:
            return self
        every = [*warnings, *self.warnings]
        data = None if self.data is None else msgspec.to_builtins(self.data) | {"warnings": every}
        return replace(self, data=data, warnings=every)


def keep_the_code(code: object) -> str:
    if not isinstance(code, str):
        return "The recovery code was shown the first time, and is stored nowhere."
    return f"Recovery code: {code}\nKeep it in the safe. It resets a manager's PIN, and is never shown again."


def to_json(data: object) -> str:
    return msgspec.json.encode(data).decode()


def show(reply: Reply, *, as_json: bool) -> None:
    """Results go to standard output. Warnings go to standard error, and so does a refusal that people will read."""
    if as_json and reply.data is not None:
        line = to_json(reply.data)
        sys.stdout.write((line if line.isascii() or can_print("♠") else json.dumps(json.loads(line))) + "\n")
        sys.stdout.flush()
        return
    if reply.refusal:
        aside(reply.text)
    elif not as_json:
        if reply.text:
            print(fitted(reply.text, sys.stdout))
        if reply.picture:
            _draw(reply.picture)
    sys.stdout.flush()
    for warning in reply.warnings:
        aside(f"Warning: {warning}")


def can_print(text: str) -> bool:
    return bool(text.encode(sys.stdout.encoding or "ascii", "ignore"))


def suits_as_letters() -> bool:
    return os.environ.get("PITBOOK_SUITS") == "letters" or not can_print("♠")


def felt_picture(felt: Felt) -> Picture:
    def draw(width: int) -> "RenderableType":
        from cli.render.felt import draw_felt

        return draw_felt(felt, letters=suits_as_letters())

    return draw


def _draw(picture: Picture) -> None:
    from rich.console import Console

    console = Console(highlight=False, markup=False, emoji=False)
    console.print(picture(console.width), crop=False)


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, where that is a terminal. Call what it yields with how much is done."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.update(task, completed=done)
