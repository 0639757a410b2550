"""Asking a person something in the middle of a command: on a plain terminal, or in the console's own way."""

import sys
from collections.abc import Sequence
from shutil import get_terminal_size
from textwrap import fill
from typing import Protocol

from engine.refusal import Refusal
from engine.text import harmless


class Cancelled(Refusal):
    def __init__(self, message: str = "Cancelled.") -> None:
        super().__init__("pin-needed", message)


class Dialog(Protocol):
    """Each of these raises Cancelled if the person gives up."""

    def choose(self, question: str, options: Sequence[str], about: str = "") -> int: ...

    def answer(self, question: str, default: str, error: str) -> str: ...

    def chips(self, question: str, error: str) -> str: ...

    def signers(self, text: str, due: Sequence[tuple[str, str]], error: str) -> list[str]:
        """`due` is each signer's role, and who that is, if it is known."""


def on_this_terminal() -> Dialog | None:
    return Prompts() if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty() else None


class Prompts:
    """One line after another. An empty answer takes the default, and where there is none, gives up."""

    def choose(self, question: str, options: Sequence[str], about: str = "") -> int:
        _say(about, question)
        width, numbers = get_terminal_size().columns, [str(number) for number in range(1, len(options) + 1)]
        for number, option in zip(numbers, options, strict=True):
            print(f"{number:>4}  {_cut(harmless(option), max(width - 7, 20))}")
        while (typed := _line("Number, or Enter to stop")) not in numbers:
            _say(f"Type a number from 1 to {len(options)}.")
        return numbers.index(typed)

    def answer(self, question: str, default: str, error: str) -> str:
        _say(error or question)
        return _line("", default)

    def chips(self, question: str, error: str) -> str:
        return self.answer(f"{question} Give denomination x count, like 100x200,25x400.", "", error)

    def signers(self, text: str, due: Sequence[tuple[str, str]], error: str) -> list[str]:
        _say(error or text)
        return [_line(role.capitalize(), likely) for role, likely in due]


def _cut(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 3]}..."


def _say(*paragraphs: str) -> None:
    print()
    for line in harmless("\n".join(filter(None, paragraphs))).splitlines():
        print(fill(line, get_terminal_size().columns - 1))


def _line(label: str, default: str = "") -> str:
    prompt = " ".join(filter(None, [label, default and f"[{harmless(default)}]"]))
    try:
        typed = input(f"{prompt}: " if prompt else "> ").strip()
    except (EOFError, UnicodeError):
        print()
        raise Cancelled from None
    if not (typed or default):
        raise Cancelled
    return typed or default
