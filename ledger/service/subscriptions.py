"""The answers that come piece by piece."""

import time
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import assert_never

from msgspec.structs import replace

from engine.log import MAX_POSITION
from ledger.api import queries as q
from ledger.api.results.log import LoggedEvent, News, Progress
from ledger.audit.verify import extent, verifying
from ledger.log.codec import to_json
from ledger.reports.event_list import event_list, events
from ledger.state.source import Source

POLL = 0.25


def results(source: Source, now: Callable[[], datetime], subscription: q.AnySubscription) -> Iterator[object]:
    match subscription:
        case q.FollowEvents():
            return _followed(source, now, subscription)
        case q.FollowNews():
            return _news(source, now)
        case q.Verify():
            return _verified(source, now(), subscription)
        case q.ReadEntries():
            return _entries(source, now(), subscription)
        case _:
            assert_never(subscription)


def _followed(source: Source, now: Callable[[], datetime], follow: q.FollowEvents) -> Iterator[LoggedEvent]:
    """No snapshot is held while the subscriber reads, however slow that is."""
    wanted, seen = follow.wanted, None
    while True:
        with source.snapshot(now()) as pit:
            if seen:
                pit.check_it_reached(seen.position, seen.hash)
            found = list(events(pit, wanted)) if wanted.first else event_list(pit, wanted, follow.limit).events
        yield from found
        wanted, seen = replace(wanted, first=pit.position + 1, hash=None), pit.tip.head
        time.sleep(POLL)


def _news(source: Source, now: Callable[[], datetime]) -> Iterator[News]:
    known = None
    while True:
        with source.snapshot(now()) as pit:
            news = pit.news(pit.position if known is None else known)
        if news.position != known:
            yield news
        known = news.position
        time.sleep(POLL)


def _verified(source: Source, now: datetime, wanted: q.Verify) -> Iterator[Progress]:
    """Without a shift it reads no lookup to start, so it works however damaged they are."""
    first, last = wanted.after + 1, MAX_POSITION
    if wanted.shift is not None:
        with source.snapshot(now) as pit:
            opened, last = extent(pit, [pit.shift(wanted.shift)])
        first = max(first, opened)
    with source.pool.lend() as store:
        yield from verifying(store, first=first, last=last, kept=wanted.kept, known=wanted.known, address=source.named)


def _entries(source: Source, now: datetime, wanted: q.ReadEntries) -> Iterator[str]:
    with source.snapshot(now) as pit:
        for row in pit.rows(wanted.first, wanted.last):
            yield to_json(row._asdict())
