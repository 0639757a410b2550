"""Nothing is copied or rebuilt from a log whose chain does not hold."""

from collections.abc import Iterator

from ledger.api.results.report import Head
from ledger.log.chain import GENESIS, StoredEntry, breaks
from ledger.log.codec import damaged
from ledger.store.store import LAST, Store

_START = Head(0, GENESIS)
_HOW = {
    "gap": "is missing",
    "broken-chain": "does not follow from the entry before",
    "altered-entry": "does not match its hash",
}


def linked(store: Store, after: Head = _START) -> Iterator[StoredEntry]:
    """Every entry after a head, each checked against its hash and the one before."""
    last, finished = after, True
    with store.explained():
        for row in store.scan(after.position + 1 if after.position else -LAST):
            if broken := breaks(row, last.position, last.hash):
                raise damaged(last.position + 1, _HOW[broken[0].kind])
            last, finished = Head(row.position, row.hash), row.part == row.parts
            yield row
        if not finished or store.tip().head != last:
            raise damaged(last.position + 1, "is missing")


def checked_head(store: Store) -> Head:
    for _ in linked(store):
        pass
    return store.tip().head
