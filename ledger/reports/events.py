"""The raw events, filtered."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from engine.catalogue import EVENTS, stored_name
from engine.log import Event, stream_kind
from engine.refusal import Refusal, did_you_mean, quoted
from engine.streams.patron import MarkerSettled, SettlementReversed
from engine.table import events as e
from engine.table.state import table_of
from ledger.log.codec import to_entry
from ledger.reports.model import Row
from ledger.state.snapshot import Clerk

_MONEY = e.Movement | e.SlipMovement | e.EntryReversed | MarkerSettled | SettlementReversed


class Filter(Struct, frozen=True, kw_only=True):
    table: str | None = None
    round: int | None = None
    by: str | None = None
    types: tuple[str, ...] = ()
    money: bool = False
    first: int = 1
    last: int | None = None


def _event_type(name: str) -> type[Event]:
    for stored, kind in EVENTS.items():
        if stored.lower() == name.lower():
            return kind
    raise Refusal("usage", f"There is no event {quoted(name)}.{did_you_mean(name, EVENTS)}")


def events(clerk: Clerk, wanted: Filter, *, backwards: bool = False) -> Iterator[Row]:
    prefix = f"table/{clerk.pit.table(wanted.table).name}/" if wanted.table else ""
    by = wanted.by and clerk.pit.person(wanted.by).name
    types = tuple(map(_event_type, wanted.types)) or Event
    last = clerk.pit.position if wanted.last is None else wanted.last
    for row in clerk.store.scan(wanted.first, last, rounds=not wanted.money, prefix=prefix, backwards=backwards):
        if wanted.round not in (None, row.round) or (by and by not in (row.actor, *row.signers.split(","))):
            continue
        entry = to_entry(row)
        for event in reversed(entry.events) if backwards else entry.events:
            if isinstance(event, types) and (not wanted.money or isinstance(event, _MONEY)):
                yield {
                    "position": row.position,
                    "stream": row.stream,
                    "table": table_of(row.stream) if stream_kind(row.stream) == "table" else None,
                    "round": row.round or None,
                    "time": clerk.time(entry.stamp.at),
                    "happened": clerk.time(entry.stamp.happened),
                    "actor": row.actor,
                    "signers": entry.stamp.signers,
                    "terminal": row.terminal,
                    "type": stored_name(type(event)),
                    "stored": event,
                    "text": clerk.tell(event),
                }


def latest_events(clerk: Clerk, wanted: Filter, limit: int) -> list[Row]:
    return list(islice(events(clerk, wanted, backwards=True), limit))[::-1]
