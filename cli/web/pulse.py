"""The news for live pages. It says only that something changed, and each page asks again with its own rights."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable

from ledger.api.client import Client
from ledger.reports.overview import ReadNews

BEAT_SECONDS = 0.5
QUIET_SECONDS = 3
"""A page hears at least this often, so that it can tell a quiet floor from a dead link."""
SETTLING_SECONDS = 4
"""A page may be drawn from an answer that is a little old, so it is told once more when the news has stopped."""
PAGES_A_SECOND = 8
"""However many are open, they are told slowly enough for about this many to be drawn."""


class Pulse:
    def __init__(self, client: Client) -> None:
        self._client, self._reading = client, asyncio.Lock()
        self._read_at, self._in_the_pit, self._at_tables = 0.0, 0, dict[str, int]()
        self._position: int | None = None
        self._watching = 0

    async def _version(self, terminal: str, table: str | None) -> int:
        """The last position at which something changed. One reading of the log serves all pages."""
        async with self._reading:
            if time.monotonic() - self._read_at >= BEAT_SECONDS / 2:
                news = await asyncio.to_thread(self._client.query, ReadNews(self._position), terminal)
                self._read_at, self._position = time.monotonic(), news.position
                self._at_tables |= dict.fromkeys(news.tables, news.position)
                self._in_the_pit = news.position if news.elsewhere else self._in_the_pit
        return max(self._in_the_pit, self._at_tables.get(table, 0)) if table else self._position or 0

    async def messages(
        self, terminal: str, table: str | None, may_go_on: Callable[[], Awaitable[bool]]
    ) -> AsyncIterator[dict[str, str]]:
        """`news` comes first, for whatever changed before the page began to listen."""
        told, told_at, heard_at, is_settled = None, 0.0, 0.0, False
        self._watching += 1
        try:
            # Pages that begin together, as after a restart, must not all be drawn together from then on.
            await asyncio.sleep(min((self._watching - 1) / PAGES_A_SECOND, QUIET_SECONDS * random.random()))
            while await may_go_on():
                version, now = await self._version(terminal, table), time.monotonic()
                pause = max(self._watching / PAGES_A_SECOND, 0 if table else 1)
                is_due = version != told or (not (table or is_settled) and now - told_at >= SETTLING_SECONDS)
                if is_due and now - told_at >= pause:
                    told, told_at, heard_at, is_settled = version, now, now, version == told
                    yield {"event": "news", "data": str(version)}
                elif now - heard_at >= QUIET_SECONDS:
                    heard_at = now
                    yield {"event": "quiet", "data": str(told)}
                await asyncio.sleep(BEAT_SECONDS)
            yield {"event": "locked", "data": "0"}
        finally:
            self._watching -= 1
