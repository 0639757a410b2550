"""A script's lines, and the arguments on each."""

import io
import json
import re
import shlex
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from engine.refusal import Refusal

MAX_LINE = 20_000
MAX_SCRIPT = 100 * 2**20

_QUOTING = re.compile(r"""['"\\#]""")
_WORD = re.compile(r"""\s*(?:(#)|(?:[^\s'"\\]|\\.|'[^']*+'|"(?:[^"\\]|\\.)*+")++)""")


def split(line: str) -> list[str]:
    """POSIX quoting. Unlike shlex's, a comment starts only where a word could."""
    if len(line) > MAX_LINE:
        raise Refusal("too-large", f"A line may have {MAX_LINE:,} characters at most.")
    if not _QUOTING.search(line):
        return _without_the_name(line.split())
    try:
        return _without_the_name(shlex.split(_uncommented(line)))
    except ValueError as error:
        raise Refusal("bad-script", f"{error}. Put text that has spaces or an apostrophe in double quotes.") from None


def _uncommented(line: str) -> str:
    end = 0
    while (word := _WORD.match(line, end)) and not word[1]:
        end = word.end()
    return line[:end] if word else line


def _without_the_name(words: list[str]) -> list[str]:
    return words[1:] if words[:1] == ["pitbook"] else words


def lines(source: str, encoding: str | None) -> Iterable[str]:
    """A file is read whole, so that its encoding is known before anything runs. A pipe is read as it comes."""
    if source == "-":
        return _as_they_come(sys.stdin.buffer, encoding) if sys.stdin else []
    if _is_a_stream(Path(source)):
        return _from_a_pipe(Path(source), encoding)
    from cli.importers.file_text import read_text

    return read_text(Path(source), limit=MAX_SCRIPT, encoding=encoding, meaning=_commands).split("\n")


def _commands(script: str) -> list[str]:
    """Those that a code page can change."""
    return [_uncommented(line) for line in script.split("\n") if not line.isascii()]


def _from_a_pipe(path: Path, encoding: str | None) -> Iterator[str]:
    with path.open("rb") as pipe:
        yield from _as_they_come(pipe, encoding)


def _is_a_stream(path: Path) -> bool:
    try:
        return path.is_fifo() or path.is_char_device()
    except OSError:
        return False


def _as_they_come(pipe: Any, encoding: str | None) -> Iterator[str]:
    """Code pages cannot be compared a line at a time, so a pipe is Unicode unless `encoding` says otherwise."""
    buffered = pipe if hasattr(pipe, "peek") else io.BufferedReader(pipe)
    try:
        encoding = encoding or json.detect_encoding(buffered.peek(4))  # It knows every form of Unicode, JSON or not.
        text = io.TextIOWrapper(buffered, encoding, errors="surrogateescape")
        while line := text.readline(MAX_LINE + 2):
            yield line.removesuffix("\n")
            while line and not line.endswith("\n"):
                line = text.readline(MAX_LINE)
    except (LookupError, UnicodeError) as error:
        raise Refusal(
            "unreadable-file", f"The script cannot be read: {error}. Name its encoding with --encoding."
        ) from None
