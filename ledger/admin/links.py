"""Nothing is copied or rebuilt from a log whose chain does not hold."""

from collections.abc import Iterator

from ledger.log.chain import GENESIS, Head, StoredEntry, digest
from ledger.log.codec import damaged
from ledger.store.store import Store


def linked(store: Store) -> Iterator[StoredEntry]:
    """Every entry, each checked against its hash and the one before."""
    last, finished = Head(0, GENESIS), True
    with store.explained():
        for row in store.scan():
            if row.position != last.position + 1:
                raise damaged(last.position + 1, "is missing")
            if digest(row) != row.hash:
                raise damaged(row.position, "does not match its hash")
            if row.previous != last.hash:
                raise damaged(row.position, "does not follow from the entry before")
            last, finished = Head(row.position, row.hash), row.part == row.parts
            yield row
        if not finished or store.tip().head != last:
            raise damaged(last.position + 1, "is missing")


def checked_head(store: Store) -> Head:
    for _ in linked(store):
        pass
    return store.tip().head
