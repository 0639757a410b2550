"""Grouping commits. The commands that arrive during one commit all go into the next, and share its sync."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from typing import TypeVar

from engine.refusal import Refusal
from ledger.api.results.receipts import Answer
from ledger.service.recording import Job, Outcome

R = TypeVar("R")

MOST_TOGETHER = 64
_OF_THE_DATABASE = ("outcome-unknown", "database-unreachable", "database-busy", "disk-full")


class Committer:
    def __init__(self, record: Callable[[Sequence[Job]], list[Outcome]]) -> None:
        self._record, self._thread = record, ThreadPoolExecutor(1, "writer")
        self._waiting: list[tuple[Job, asyncio.Future[Answer | Exception]]] = []
        self._draining: asyncio.Task[None] | None = None

    @property
    def is_busy(self) -> bool:
        return self._draining is not None and not self._draining.done()

    async def commit(self, job: Job) -> Answer:
        """It answers only once the commit is on the disk."""
        done = asyncio.get_running_loop().create_future()
        self._waiting.append((job, done))
        if not self.is_busy:
            self._draining = asyncio.create_task(self._drain())
        outcome: Answer | Exception = await asyncio.shield(done)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def in_turn(self, work: Callable[[], R]) -> R:
        """Whatever else takes the write lock waits here too, and not in a thread that a reader needs."""
        return await asyncio.get_running_loop().run_in_executor(self._thread, copy_context().run, work)

    async def _drain(self) -> None:
        while self._waiting:
            group, self._waiting = self._waiting[:MOST_TOGETHER], self._waiting[MOST_TOGETHER:]
            outcomes = await self.in_turn(partial(self._outcomes, [job for job, _ in group]))
            for (_, done), outcome in zip(group, outcomes, strict=True):
                done.set_result(outcome)

    def _outcomes(self, jobs: list[Job]) -> Sequence[Answer | Exception]:
        try:
            return self._record(jobs)
        except Exception as error:
            if len(jobs) == 1 or (isinstance(error, Refusal) and error.code in _OF_THE_DATABASE):
                return [error] * len(jobs)
        # One of them took the others down with it, and nothing was committed.
        return [outcome for job in jobs for outcome in self._outcomes([job])]

    async def close(self) -> None:
        if self._draining:
            await self._draining
        self._thread.shutdown()
