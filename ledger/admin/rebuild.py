"""Remaking the lookups from the log, by itself or after a migration."""

from contextlib import closing

from msgspec import Struct

from ledger.admin.links import linked
from ledger.api.results.report import Head
from ledger.log.codec import to_entry_unchecked
from ledger.state.past import Past
from ledger.store import bulk, schema
from ledger.store.database import backend_for
from ledger.store.migrate import run_migrations
from ledger.store.store import Lookup, Store

SAVED_TOGETHER = 200


class Rebuilt(Struct, frozen=True):
    database: str
    head: Head
    lookups: int


class Upgraded(Struct, frozen=True):
    database: str
    was: str
    revision: str
    upgraded: bool


def rebuild(address: str) -> Rebuilt:
    """One transaction: readers see the old lookups until it ends, and writers wait."""
    with closing(Store.open(address)) as store, store.writing_at_length():
        _remake_lookups(store)
        return Rebuilt(store.backend.address, store.tip().head, bulk.count(store, schema.lookups))


def upgrade(address: str) -> Upgraded:
    """One transaction, so a new schema never stands beside old lookups."""
    with closing(Store(backend_for(address))) as store:
        was, newest = store.known_revision(), schema.REVISIONS[-1]
        if was != newest:
            with store.writing_at_length():
                run_migrations(store)
                _remake_lookups(store)
        return Upgraded(store.backend.address, was, newest, was != newest)


def _remake_lookups(store: Store) -> None:
    store.clear_lookups()
    past = Past(store, 0)
    due: dict[str, Lookup] = {}
    for row in linked(store):
        for name in past.apply(to_entry_unchecked(row)):
            due[name] = past.slot(name).lookup(name)
        past.lighten()
        if len(due) >= SAVED_TOGETHER:
            store.save_lookups(list(due.values()))
            due.clear()
    store.save_lookups(list(due.values()))
