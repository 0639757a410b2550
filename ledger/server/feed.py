"""Watching the head for all who follow it. Followers that are in step share each read."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

import msgspec
from msgspec import Raw, Struct

from ledger.api import queries as q
from ledger.api import telemetry
from ledger.api.results.log import News
from ledger.api.results.report import Head
from ledger.reports.event_list import ListEvents, event_list
from ledger.server.problems import noted
from ledger.server.readers import Readers
from ledger.service.service import Service
from ledger.state.snapshot import NOBODY

TICK = 0.2
LIVE = 300
"""So many entries are read in a thread. A longer backlog goes to a reader."""


class _Place(Struct):
    position: int
    number: int
    hash: str


class _Events(Struct):
    events: list[Raw]


Told = list[tuple[_Place, bytes]]
"""Each event's place, and its JSON."""


class Feed:
    def __init__(self, service: Service, readers: Readers, on_access: Callable[[], Awaitable[None]]) -> None:
        self._service, self._readers, self._on_access = service, readers, on_access
        self.news = News(0, [], False, False)
        self.ticks = self.changes_of_access = self.times_gone_back = 0
        self._head: Head | None = None
        self.is_over = False
        self._moved = asyncio.Event()
        self._shared: dict[q.EventFilter, asyncio.Task[Told]] = {}

    async def watch(self) -> None:
        """It also sees what another server, or a direct terminal, has written."""
        is_lost = False
        while True:
            try:
                await self._catch_up()
                is_lost = False
            except Exception as error:
                if not is_lost:
                    noted(error, "feed")
                is_lost = True
                # Consoles then look for themselves, and show that the database is lost.
                self._publish(News(self.news.position, [], True, False))
            self._shared = {}
            await asyncio.sleep(TICK)

    async def _catch_up(self) -> None:
        head, news, went_back = await asyncio.to_thread(self._look)
        if went_back:
            telemetry.error("log-went-back", seen=str(self._head), head=str(head))
            self.times_gone_back += 1
            news = News(head.position, [], True, True)
        if head != self._head:
            if news.access:
                await self._on_access()
            self._head = head
            self._publish(news)

    def _look(self) -> tuple[Head, News, bool]:
        with self._service.snapshot() as pit:
            return pit.tip.head, pit.news(self.news.position), bool(self._head and not pit.holds(self._head))

    def _publish(self, news: News) -> None:
        if news.access:
            self.changes_of_access += 1
        self.news, self.ticks = news, self.ticks + 1
        self._moved.set()
        self._moved = asyncio.Event()

    def end(self) -> None:
        self.is_over = True
        self._moved.set()

    async def wait(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._moved.wait()

    async def events(self, wanted: q.EventFilter, limit: int, terminal: str) -> Told:
        if wanted.first is None or wanted.last is None or wanted.last - wanted.first >= LIVE:
            listed = await self._readers.result(ListEvents(wanted, limit), terminal, NOBODY)
            return _told([bytes(each) for each in msgspec.json.decode(listed, type=_Events).events])
        if wanted not in self._shared:
            self._shared[wanted] = asyncio.create_task(asyncio.to_thread(self._read, wanted, limit))
        return await asyncio.shield(self._shared[wanted])

    def _read(self, wanted: q.EventFilter, limit: int) -> Told:
        with self._service.snapshot() as pit:
            return _told(list(map(msgspec.json.encode, event_list(pit, wanted, limit).events)))


def _told(events: list[bytes]) -> Told:
    return [(msgspec.json.decode(event, type=_Place), event) for event in events]
