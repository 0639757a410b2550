"""The operator's log, on request: one line a command. It is given fields, never arguments."""

import sys
from collections.abc import MutableMapping
from typing import Any

import structlog

from cli.app.reply import Reply
from cli.client.session import Doing
from engine.refusal import Status

Fields = MutableMapping[str, Any]


class CommandLog:
    """The service logs each request. A command makes several, and its one line tells of the last that mattered."""

    def __init__(self, style: str) -> None:
        renderer = (
            structlog.processors.JSONRenderer()
            if style == "json"
            else structlog.dev.ConsoleRenderer(colors=False, repr_native_str=True)
        )
        stamped: list[structlog.typing.Processor] = [
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
        ]
        self.logger = structlog.wrap_logger(structlog.PrintLogger(sys.stderr), [self._hold_back, *stamped, renderer])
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
            **{name: request.get(name) for name in ("position", "request", "terminal", "waited_ms")},
            command=doing.command.removeprefix("pitbook "),
            outcome=outcome,
            status=int(reply.status),
            ms=round(seconds * 1000, 1),
        )
