"""One line for each request. What the store logs meanwhile carries the same context."""

import os
import time
from contextlib import AbstractContextManager, nullcontext
from typing import Self

from engine.catalogue import stored_name
from engine.refusal import Refusal
from ledger.api import telemetry
from ledger.api.credentials import Asker
from ledger.api.queries import Question
from ledger.api.requests import Request, check_terminal
from ledger.api.results.receipts import Answer


class Logged:
    def __init__(self, method: str, kind: str, terminal: str, actor: str | None, table: str | None = None) -> None:
        self._log = telemetry.logger()
        self._context: AbstractContextManager[None] = nullcontext()
        self._started = time.perf_counter()
        self._learned: dict[str, object] = {"position": None, "waited_ms": None}
        if self._log:
            self._log = self._log.bind(
                request=os.urandom(8).hex(), method=method, kind=kind, terminal=terminal, actor=actor, table=table
            )
            self._context = telemetry.logging_to(self._log)

    @classmethod
    def of(cls, method: str, request: Request) -> Self:
        command = request.command
        table = getattr(command, "table", None)
        return cls(method, stored_name(type(command)), request.terminal, request.actor.name, table)

    @classmethod
    def asking(cls, method: str, question: Question, terminal: str, asker: Asker) -> Self:
        check_terminal(terminal)
        table = getattr(question, "table", None)
        return cls(method, stored_name(type(question)), terminal, asker.name if asker else None, table)

    def waited(self, seconds: float) -> None:
        """For the write lock."""
        self._learned["waited_ms"] = round(1000 * seconds, 1)

    def answered(self, answer: Answer) -> Answer:
        self._learned["position"] = answer.position
        if table := getattr(answer, "table", None):
            self._learned["table"] = table
        return answer

    def __enter__(self) -> Self:
        self._context.__enter__()
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._context.__exit__(None, None, None)
        if self._log:
            # A refusal's message may repeat what was typed, so only its code is logged.
            outcome = error.code if isinstance(error, Refusal) else type(error).__name__ if error else "done"
            ms = round(1000 * (time.perf_counter() - self._started), 1)
            (self._log.warning if error else self._log.info)("request", outcome=outcome, ms=ms, **self._learned)
