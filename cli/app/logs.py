"""The operator's log: one line a command, or for the server one a request. It is given fields, never arguments."""

import sys
from collections import deque
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager, suppress
from threading import Event, Thread
from typing import Any

import structlog
from structlog.typing import FilteringBoundLogger, Processor

from cli.app.reply import Reply
from cli.client.session import Doing
from engine.refusal import Status
from engine.text import harmless

MOST_UNWRITTEN = 10_000

Fields = MutableMapping[str, Any]


def _processors(style: str) -> list[Processor]:
    renderer = (
        structlog.processors.JSONRenderer()
        if style == "json"
        else structlog.dev.ConsoleRenderer(colors=False, repr_native_str=True)
    )
    return [structlog.processors.add_log_level, structlog.processors.TimeStamper(fmt="iso"), renderer]


class _Spool:
    """Lines are written by a thread. If nothing reads them, the oldest are dropped and the tables play on."""

    def __init__(self) -> None:
        self._lines, self.is_over = deque[str](maxlen=MOST_UNWRITTEN), Event()
        self.info = self.warning = self.error = self._lines.append

    def write(self) -> None:
        while not self.is_over.wait(0.1) or self._lines:
            text = "".join(f"{harmless(self._lines.popleft())}\n" for _ in range(len(self._lines)))
            with suppress(OSError), open(2, "w", errors="replace", closefd=False) as stream:
                stream.write(text)


@contextmanager
def server_log(style: str) -> Iterator[FilteringBoundLogger]:
    spool = _Spool()
    writer = Thread(target=spool.write, name="log", daemon=True)
    writer.start()
    try:
        yield structlog.wrap_logger(spool, _processors(style)).bind()
    finally:
        spool.is_over.set()
        writer.join(1)


class CommandLog:
    """The service logs each request. A command makes several, and its one line tells of the last that mattered."""

    def __init__(self, style: str) -> None:
        self.logger = structlog.wrap_logger(structlog.PrintLogger(sys.stderr), [self._hold_back, *_processors(style)])
        self._request: Fields = {}

    def _hold_back(self, logger: object, level: str, fields: Fields) -> Fields:
        if fields["event"] != "request":
            return fields
        if fields["method"] == "execute" or self._request.get("method") != "execute":
            self._request = fields
        raise structlog.DropEvent

    def finish(self, doing: Doing, reply: Reply, seconds: float) -> None:
        request = self._request
        outcome = reply.refusal.code if reply.refusal else "finding" if reply.status == Status.FINDING else "done"
        (self.logger.warning if reply.status else self.logger.info)(
            "command",
            actor=doing.actor,
            table=request.get("table") or doing.table,
            position=request.get("position") or doing.recorded,
            **{name: request.get(name) for name in ("request", "terminal", "waited_ms")},
            command=doing.command.removeprefix("pitbook "),
            outcome=outcome,
            status=int(reply.status),
            ms=round(seconds * 1000, 1),
        )
