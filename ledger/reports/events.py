"""The raw events, filtered."""

from collections.abc import Iterator
from itertools import islice

from engine.catalogue import EVENTS, stored_name
from engine.log import Event, stream_kind
from engine.refusal import Refusal, did_you_mean, quoted
from engine.streams.patron import MarkerSettled, SettlementReversed
from engine.table import events as e
from engine.table.state import table_of
from ledger.api.queries import EventFilter
from ledger.api.results.log import EventList, LoggedEvent
from ledger.log.codec import to_entry
from ledger.narration.events import tell
from ledger.state.snapshot import Snapshot

_MONEY = e.Movement | e.SlipMovement | e.EntryReversed | MarkerSettled | SettlementReversed


def _event_type(name: str) -> type[Event]:
    for stored, kind in EVENTS.items():
        if stored.lower() == name.lower():
            return kind
    raise Refusal("usage", f"There is no event {quoted(name)}.{did_you_mean(name, EVENTS)}")


def events(pit: Snapshot, wanted: EventFilter, *, backwards: bool = False) -> Iterator[LoggedEvent]:
    prefix = f"table/{pit.table(wanted.table).name}/" if wanted.table else ""
    by = wanted.by and pit.person(wanted.by).name
    types = tuple(map(_event_type, wanted.types)) or Event
    last = pit.position if wanted.last is None else wanted.last
    for row in pit.rows(wanted.first or 1, last, rounds=not wanted.money, prefix=prefix, backwards=backwards):
        if wanted.round not in (None, row.round) or (by and by not in (row.actor, *row.signers.split(","))):
            continue
        entry = to_entry(row)
        for event in reversed(entry.events) if backwards else entry.events:
            if isinstance(event, types) and (not wanted.money or isinstance(event, _MONEY)):
                yield LoggedEvent(
                    position=row.position,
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
