"""What a command gives back, and how it reaches a terminal or a pipe."""

import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from shutil import get_terminal_size
from textwrap import TextWrapper
from typing import TYPE_CHECKING, Any, TextIO

from msgspec import Struct

from engine.refusal import Refusal, Status
from engine.text import harmless
from ledger.log.codec import to_json

if TYPE_CHECKING:
    from rich.console import RenderableType

Picture = Callable[[int], "RenderableType"]
"""Draws for a given width. It is called only for people, so `--json` never waits for Rich."""


class Reply(Struct, frozen=True):
    data: dict[str, Any] | None
    """None where the command has printed as it went."""
    text: str = ""
    picture: Picture | None = None
    status: int = Status.DONE

    @property
    def warnings(self) -> Sequence[str]:
        return self.data.get("warnings", ()) if self.data else ()

    @property
    def error(self) -> dict[str, Any] | None:
        return self.data.get("error") if self.data else None

    @classmethod
    def refused(cls, refusal: Refusal) -> "Reply":
        return cls({"error": {"code": refusal.code, "message": refusal.message}}, status=refusal.status)

    @classmethod
    def recorded(cls, answer: dict[str, Any], then: str = "") -> "Reply":
        entry = f" (entry {answer['position']})" if answer["position"] else ""
        first, _, rest = answer["message"].partition("\n")
        return cls(answer, "\n".join(filter(None, [first + entry, rest, then])))


def keep_the_code(code: str | None) -> str:
    if code is None:
        return "The recovery code was shown the first time, and is stored nowhere."
    return f"Recovery code: {code}\nKeep it in the safe. It resets a manager's PIN, and is never shown again."


def show(reply: Reply, *, as_json: bool) -> None:
    """Results go to standard output. Warnings go to standard error, and so does a refusal that people will read."""
    if as_json and reply.data is not None:
        line = to_json(reply.data)
        sys.stdout.write((line if line.isascii() or can_print("♠") else json.dumps(json.loads(line))) + "\n")
    elif reply.error:
        aside(reply.error["message"])
    elif not as_json:
        if reply.text:
            print(_fitted(reply.text, sys.stdout))
        if reply.picture:
            _draw(reply.picture)
    sys.stdout.flush()
    for warning in () if as_json else reply.warnings:
        aside(f"Warning: {warning}")


def aside(text: str) -> None:
    print(_fitted(text, sys.stderr), file=sys.stderr, flush=True)


def _fitted(text: str, stream: TextIO) -> str:
    """A terminal would break a long line in mid-word. A pipe gets it whole."""
    if not stream.isatty():
        return harmless(text)
    wrapper = TextWrapper(
        get_terminal_size().columns, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(map(wrapper.fill, harmless(text).split("\n")))


def can_print(text: str) -> bool:
    return bool(text.encode(sys.stdout.encoding or "ascii", "ignore"))


def suits_as_letters() -> bool:
    return os.environ.get("PITBOOK_SUITS") == "letters" or not can_print("♠")


def felt_picture(felt: dict[str, Any]) -> Picture:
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
