"""Standard output and standard error, made so that a failure to print can never undo the news of a record."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from shutil import get_terminal_size
from textwrap import TextWrapper
from typing import Any, TextIO

from engine.text import harmless

PIPE_CLOSED = 141


class Outlet:
    """A stream that remembers its first failure and raises none. Typer and Rich would each end the program with 1."""

    def __init__(self, stream: TextIO | None) -> None:
        self.stream = stream
        self.failure: OSError | None = None

    def write(self, text: str) -> int:
        self._attempt("write", text)
        return len(text)

    def flush(self) -> None:
        self._attempt("flush")

    def _attempt(self, method: str, *arguments: str) -> None:
        if self.failure:
            return
        if self.stream is None or self.stream.closed:
            self.failure = OSError(errno.EBADF, "It is closed") if arguments else None
            return
        try:
            getattr(self.stream, method)(*arguments)
        except OSError as error:
            self.failure = error

    def isatty(self) -> bool:
        return self.stream is not None and not self.stream.closed and self.stream.isatty()

    @property
    def encoding(self) -> str:
        return getattr(self.stream, "encoding", None) or "utf-8"

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


@contextmanager
def through_outlets() -> Iterator[None]:
    out: Any = Outlet(sys.stdout)
    err: Any = Outlet(sys.stderr)
    with redirect_stdout(out), redirect_stderr(err):
        yield


def failure() -> OSError | None:
    """Of standard output."""
    return getattr(sys.stdout, "failure", None)


def nobody_reads() -> bool:
    return isinstance(failure(), BrokenPipeError)


def aside(text: str) -> None:
    print(fitted(text, sys.stderr), file=sys.stderr, flush=True)


def fitted(text: str, stream: TextIO) -> str:
    """A terminal would break a long line in mid-word. A pipe gets it whole."""
    if not stream.isatty():
        return harmless(text)
    wrapper = TextWrapper(
        get_terminal_size().columns, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(map(wrapper.fill, harmless(text).split("\n")))
