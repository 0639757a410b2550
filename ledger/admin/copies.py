"""A backup, a restore and a copy are one thing: a snapshot of every table, checked, in an empty database."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from msgspec import Struct

from engine.refusal import Facts, Refusal
from ledger.admin import drafts
from ledger.admin.links import checked_head, linked
from ledger.api.results.report import Head
from ledger.api.warning_codes import CodedWarning
from ledger.store import bulk, health, schema
from ledger.store.backend import Backend
from ledger.store.database import backend_for, file_path
from ledger.store.migrate import prepare, run_migrations
from ledger.store.sqlite import SQLite
from ledger.store.store import BATCH, Store


class Copied(Struct, frozen=True):
    source: str
    target: str
    head: Head
    rows: dict[str, int]
    """By table."""
    coded_warnings: list[CodedWarning]


class _Snapshot(Struct, frozen=True):
    store: Store
    revision: str
    head: Head

    def copied(self, target: str, rows: dict[str, int]) -> Copied:
        copied = Copied(self.store.backend.address, target, self.head, rows, [])
        if self.revision != schema.REVISIONS[-1]:
            said = "It has an earlier release's schema."
            copied.coded_warnings.append(CodedWarning("upgrade-needed", said, Facts("upgrade-the-copy")))
        return copied


def backup(address: str, place: str, now: datetime) -> Copied:
    """The file is left out of WAL mode, so that it opens in a read-only folder."""
    path = file_path(place, Refusal("usage", "A backup goes into a file or a folder.", Facts("copy")))
    with _snapshot(backend_for(address)) as source:
        # os.path answers no where Path would raise, and the draft then says what is wrong with the place.
        if place.endswith("/") or os.path.isdir(path):  # noqa: PTH112
            path /= f"pitbook-{now.astimezone(UTC):%Y%m%dT%H%M%SZ}-{source.head.position}.db"
        return source.copied(str(path), _into_a_new_file(source, path, live=False))


def copy(address: str, to: str) -> Copied:
    copied = copy_between(backend_for(address), backend_for(to, create=True))
    with _snapshot(backend_for(address)) as source:
        if late := source.head.position - copied.head.position:
            said = f"The copy lacks the last {late} entries, recorded while it ran. Stop the terminals, and copy again."
            copied.coded_warnings.append(CodedWarning("copy-behind", said))
    return copied


def copy_between(origin: Backend, target: Backend) -> Copied:
    with _snapshot(origin) as source:
        if isinstance(target, SQLite) and not os.path.lexists(target.path):
            try:
                target.path.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise drafts.cannot_write(target.path.parent, error) from None
            return source.copied(target.address, _into_a_new_file(source, target.path, live=True))
        with closing(Store(target)) as store:
            if store.revision() is None:
                prepare(store)
            return source.copied(target.address, _fill(store, source))


@contextmanager
def _snapshot(backend: Backend) -> Iterator[_Snapshot]:
    with closing(Store(backend)) as store:
        revision = store.known_revision()
        with store.reading():
            head = store.tip().head
            if not head.position:
                raise backend.no_database()
            yield _Snapshot(store, revision, head)


def _into_a_new_file(source: _Snapshot, path: Path, *, live: bool) -> dict[str, int]:
    drafts.check_free(path)
    with drafts.draft_in(path.parent) as draft:
        backend = SQLite(draft, create=True, is_a_draft=True)
        backend.address = str(path)
        with closing(Store(backend)) as store:
            rows = _fill(store, source)
        with closing(Store(backend)) as store:
            with store.reading():
                if health.damage(store):
                    raise _differs(store, source)
            if live:
                prepare(store)
        drafts.publish(draft, path)
    return rows


def _fill(target: Store, source: _Snapshot) -> dict[str, int]:
    """The schema and the rows in one transaction, which commits only if the chain reads back whole."""
    revision = target.revision()
    # Counting a long log can take longer than the target's server lets a writer be idle.
    ours = [table for table in bulk.tables(source.store) if table.name in schema.EVER_OURS]
    expected = {table.name: bulk.count(source.store, table) for table in ours}
    with target.writing_at_length():
        if revision not in (None, source.revision) or any(bulk.count(target, each) for each in bulk.tables(target)):
            raise Refusal(
                "already-exists", f"{target.backend.address} is not empty. Name a new file, or a new, empty database."
            )
        run_migrations(target, source.revision)
        rows = {}
        for table in bulk.tables(target):
            log = table.name == schema.entries.name
            for batch in _log(source.store) if log else bulk.batches(source.store, table):
                bulk.insert(target, table, batch)
            rows[table.name] = bulk.count(target, table)
            if rows[table.name] != expected[table.name]:
                raise _differs(target, source)
        if checked_head(target) != source.head:
            raise _differs(target, source)
    return rows


def _log(store: Store) -> Iterator[list[object]]:
    rows = linked(store)
    return iter(lambda: list(islice(rows, BATCH)), [])


def _differs(target: Store, source: _Snapshot) -> Refusal:
    return Refusal(
        "database-damaged",
        f"{target.backend.address} did not read back the same as {source.store.backend.address}, and was not kept.",
        Facts("check-disks"),
    )
