"""Subscriptions as server-sent events."""

import asyncio
import re
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from engine.refusal import Refusal, quoted
from ledger.api import queries as q
from ledger.api import telemetry
from ledger.api.results.report import Head
from ledger.server.feed import Feed, Told
from ledger.server.problems import noted, problem
from ledger.server.readers import Readers
from ledger.state.snapshot import went_back

CHECK_SECONDS = 30
BACKLOG = 1000
"""Entries at a time."""
_ALL = 2**31 - 1


class Cursor(NamedTuple):
    position: int
    number: int = _ALL
    hash: str | None = None


def read_cursor(header: str | None) -> Cursor | None:
    """An event's id. A position or a head stands for its entry's last event."""
    if not header:
        return None
    if not (match := re.fullmatch(r"([0-9]{1,18})(?:\.([0-9]{1,9}))?(?::([0-9a-f]{64}))?", header)):
        raise Refusal("usage", f"{quoted(header)} is not an event's id. Give it whole, as in 812.3:HASH.")
    return Cursor(int(match[1]), int(match[2] or _ALL), match[3])


class Stream:
    """One subscriber's. Nothing is queued for it: it reads at its own pace, from where it had got to."""

    def __init__(self, feed: Feed, readers: Readers, terminal: str, check: Callable[[], object]) -> None:
        self._feed, self._readers, self._terminal, self._check = feed, readers, terminal, check
        self._checked = -1, 0.0

    async def messages(
        self, subscription: q.AnySubscription, after: Cursor | None, head: Head
    ) -> AsyncGenerator[bytes]:
        """`head` is the log's when it was asked for."""
        match subscription:
            case q.FollowEvents():
                source = self._events(subscription, after, head)
            case q.FollowNews():
                source = self._news(head.position)
            case _:
                source = self._from_a_reader(subscription)
        try:
            async with aclosing(source):
                async for message in source:
                    await self._check_again()
                    if message:
                        yield message
        except Exception as error:
            refusal = noted(error, "/v1/streams")
            telemetry.warn("stream-ended", terminal=self._terminal, outcome=refusal.code)
            yield b"event: refusal\ndata: %s\n\n" % msgspec.json.encode(problem(refusal))

    async def _check_again(self) -> None:
        """Before anything is sent that was recorded after a change to a terminal or to the staff."""
        changes, at = self._checked
        if changes != self._feed.changes_of_access or time.monotonic() - at > CHECK_SECONDS:
            self._checked = self._feed.changes_of_access, time.monotonic()
            await asyncio.to_thread(self._check)

    async def _events(self, follow: q.FollowEvents, after: Cursor | None, head: Head) -> AsyncGenerator[bytes]:
        feed, wanted, times_gone_back = self._feed, replace(follow.wanted, hash=None), self._feed.times_gone_back
        if after is None and wanted.first is None:
            up_to = min(head.position, wanted.last or head.position)
            latest = await feed.events(replace(wanted, last=up_to), follow.limit, self._terminal)
            yield _framed(latest) or f"id: {head}\n\n".encode()
            after = Cursor(head.position)
        elif after is None:
            after = Cursor((wanted.first or 1) - 1)
        first = max(after.position + (after.number == _ALL), 1)
        while not feed.is_over:
            if feed.times_gone_back != times_gone_back:
                raise went_back("The log has gone back while it was being followed.")
            last = min(feed.news.position, first + BACKLOG - 1, wanted.last or 2**62)
            if last < first:
                await feed.wait(CHECK_SECONDS)
                yield b""
                continue
            told = await feed.events(replace(wanted, first=first, last=last), _ALL, self._terminal)
            yield _framed([(at, json) for at, json in told if (at.position, at.number) > after[:2]])
            first = last + 1

    async def _news(self, head: int) -> AsyncGenerator[bytes]:
        feed, seen = self._feed, self._feed.ticks
        yield _data(msgspec.json.encode(replace(feed.news, position=head, tables=[], elsewhere=True)))
        while not feed.is_over:
            if feed.ticks == seen:
                await feed.wait(CHECK_SECONDS)
            missed, seen = feed.ticks - seen, feed.ticks
            news = replace(feed.news, elsewhere=True, access=True) if missed > 1 else feed.news
            yield _data(msgspec.json.encode(news)) if missed else b""

    async def _from_a_reader(self, subscription: q.AnySubscription) -> AsyncGenerator[bytes]:
        async with aclosing(self._readers.results(subscription, self._terminal)) as results:
            async for some in results:
                yield b"".join(map(_data, some))
        yield b"event: end\ndata: null\n\n"


def _data(json: bytes) -> bytes:
    return b"data: %s\n\n" % json


def _framed(told: Told) -> bytes:
    return b"".join(
        b"id: %d.%d:%s\ndata: %s\n\n" % (at.position, at.number, at.hash.encode(), json) for at, json in told
    )
