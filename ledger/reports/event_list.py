"""The raw events, filtered."""

from collections.abc import Iterator
from heapq import merge
from itertools import islice

from msgspec import Struct

from engine.catalogue import EVENTS, stored_name
from engine.event import Event
from engine.log import stream_kind
from engine.refusal import Refusal, did_you_mean, quoted
from engine.streams.patron import MarkerSettled, SettlementReversed
from engine.table import table_events as e
from engine.table.state import table_of
from ledger.api.queries import AUDIT, EventFilter, Limit, Query
from ledger.api.results.log import LoggedEvent
from ledger.api.results.report import Report
from ledger.log.chain import StoredEntry
from ledger.log.codec import to_entry, to_json
from ledger.narration.telling import tell
from ledger.state.periods import read_days
from ledger.state.snapshot import Snapshot

_MONEY = e.Movement | e.SlipMovement | e.EntryReversed | MarkerSettled | SettlementReversed


class EventList(Struct):
    events: list[LoggedEvent]


def _event_type(name: str) -> type[Event]:
    for stored, kind in EVENTS.items():
        if stored.lower() == name.lower():
            return kind
    raise Refusal("usage", f"There is no event {quoted(name)}.{did_you_mean(name, EVENTS)}")


def _rows(pit: Snapshot, wanted: EventFilter, patron: str | None, backwards: bool) -> Iterator[StoredEntry]:
    first, last, days = wanted.first or 1, pit.position if wanted.last is None else wanted.last, None
    if wanted.period is not None:
        _, *ends = read_days(wanted.period)
        first, days = max(first, pit.position_before(ends[0])), (ends[0], ends[1])
    if wanted.table and (number := wanted.round):
        # A round that was begun and never settled leaves its number to the next opening, so two may have it.
        latest = pit.last_opening(wanted.table, lambda table: table.opened.next_round <= number)
        streams = filter(None, [latest.opened.previous, latest.stream]) if latest else ()
        found = [
            row for stream in streams for row in pit.rows_of_a_round(stream, number) if first <= row.position <= last
        ]
        rows = iter(found[::-1] if backwards else found)
    else:
        having = [to_json(patron)] if patron and not days else []
        rows = merge(
            *(
                pit.rows(
                    first, last, rounds=not wanted.money, prefix=prefix, backwards=backwards, days=days, having=having
                )
                for prefix in (pit.prefixes_of(wanted.table) if wanted.table else [""])
            ),
            key=lambda row: row.position,
            reverse=backwards,
        )
    return (row for row in rows if days is None or str(days[0]) <= row.day <= str(days[1]))


def _players(event: Event) -> set[object]:
    results = (*getattr(event, "results", ()), *getattr(event, "changes", ()))
    return {
        *(getattr(event, field, None) for field in ("player", "patron", "really")),
        *(result.player for result in results),
    }


def events(pit: Snapshot, wanted: EventFilter, *, backwards: bool = False) -> Iterator[LoggedEvent]:
    pit.check_a_start(wanted.first, wanted.hash)
    by, patron = wanted.by and pit.person(wanted.by).name, wanted.patron and pit.patron(wanted.patron).id
    types = tuple(map(_event_type, wanted.types)) or Event
    for row in _rows(pit, wanted, patron, backwards):
        if wanted.round not in (None, row.round) or (by and by not in (row.actor, *row.signers.split(","))):
            continue
        entry = to_entry(row)
        numbered = list(enumerate(entry.events, 1))
        for number, event in reversed(numbered) if backwards else numbered:
            if (
                isinstance(event, types)
                and (not wanted.money or isinstance(event, _MONEY))
                and (not patron or patron in _players(event))
            ):
                yield LoggedEvent(
                    position=row.position,
                    number=number,
                    hash=row.hash,
                    stream=row.stream,
                    table=table_of(row.stream) if stream_kind(row.stream) == "table" else None,
                    round=row.round or None,
                    time=pit.time(entry.stamp.at),
                    happened=pit.time(entry.stamp.happened),
                    actor=row.actor,
                    signers=entry.stamp.signers,
                    terminal=row.terminal,
                    type=stored_name(type(event)),
                    stored=event,
                    text=tell(event, pit.casino),
                )


def event_list(pit: Snapshot, wanted: EventFilter, limit: int) -> EventList:
    if wanted.first:
        return EventList(list(islice(events(pit, wanted), limit)))
    return EventList(list(islice(events(pit, wanted, backwards=True), limit))[::-1])


class ListEvents(Query[Report[EventList]], frozen=True):
    roles = AUDIT
    wanted: EventFilter = EventFilter()
    limit: Limit = 40

    def answer(self, pit: Snapshot) -> Report[EventList]:
        return pit.report(event_list(pit, self.wanted, self.limit))
