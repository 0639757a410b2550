"""Remaking the lookups from the log, by itself or after a migration."""

from contextlib import closing, suppress

from msgspec import Struct

from engine.refusal import Refusal
from ledger.admin.links import linked
from ledger.api.results.report import Head
from ledger.log.chain import GENESIS
from ledger.log.codec import to_entry_unchecked
from ledger.log.lookups import to_state
from ledger.state.past import Past
from ledger.state.shelf import Shelf
from ledger.store import bulk, schema
from ledger.store.database import backend_for
from ledger.store.migrate import run_migrations
from ledger.store.rows import Lookup
from ledger.store.store import Store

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
    """The log is replayed in a snapshot. Writers wait only for what came since, and for what was wrong to be saved."""
    with closing(Store.open(address)) as store, closing(_Remade(store)) as remade:
        with store.reading():
            store.backend.read_damaged_text(store.connection)
            remade.follow()
            wrong, strays = remade.differences()
        with store.writing_at_length():
            since = remade.follow()
            store.delete_lookups([name for name in strays if name not in since])
            remade.save(wrong | since)
            if wrong or strays:
                store.note_a_mending()
            return Rebuilt(store.backend.address, store.tip().head, bulk.count(store, schema.lookups))


def upgrade(address: str) -> Upgraded:
    """One transaction, so a new schema never stands beside old lookups."""
    with closing(Store(backend_for(address))) as store:
        was, newest = store.known_revision(), schema.REVISIONS[-1]
        if was != newest:
            with store.writing_at_length(), closing(_Remade(store)) as remade:
                run_migrations(store)
                store.clear_lookups()
                remade.save(remade.follow())
        return Upgraded(store.backend.address, was, newest, was != newest)


class _Remade:
    def __init__(self, store: Store) -> None:
        self.store, self.past, self.shelf, self.head = store, Past(store, 0), Shelf(), Head(0, GENESIS)

    def close(self) -> None:
        self.past.close()
        self.shelf.close()

    def follow(self) -> set[str]:
        """To the log's end. Answers with the lookups that this changed."""
        changed = set()
        for row in linked(self.store, self.head):
            for name in self.past.apply(to_entry_unchecked(row)):
                self.shelf.put(self.past.saved(name).lookup(name))
                changed.add(name)
            self.past.lighten()
            self.head = Head(row.position, row.hash)
        return changed

    def differences(self) -> tuple[set[str], list[str]]:
        """Those that are missing or wrong, and those that should not be there."""
        wrong, strays = set(self.shelf), []
        for saved in (Lookup(*row) for batch in bulk.batches(self.store, schema.lookups) for row in batch):
            if (right := self.shelf.get(saved.name)) is None:
                strays.append(saved.name)
            elif _alike(saved, right):
                wrong.remove(saved.name)
        return wrong, strays

    def save(self, names: set[str]) -> None:
        ordered = sorted(names)
        for start in range(0, len(ordered), SAVED_TOGETHER):
            self.store.save_lookups(list(filter(None, map(self.shelf.get, ordered[start : start + SAVED_TOGETHER]))))


def _alike(saved: Lookup, right: Lookup) -> bool:
    """A set may be written in any order."""
    with suppress(Refusal):
        return saved == right or (
            saved[:3] == right[:3] and to_state(saved.name, saved.state) == to_state(right.name, right.state)
        )
    return False
