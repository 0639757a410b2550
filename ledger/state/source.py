"""Where states come from: one writer, and a snapshot of its own for each reader, so that both can run at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from threading import Lock

from engine.blackjack.virtual import Draw
from ledger.state.snapshot import Snapshot
from ledger.state.writer import Writer
from ledger.store.pool import Pool


class Source:
    def __init__(self, address: str, draw: Draw | None = None) -> None:
        """`draw` takes the place of the system's randomness in a virtual shoe."""
        self.pool, self.named = Pool(address), address
        self.address, self.identity = self.pool.backend.address, self.pool.backend.identity
        with self.pool.lend() as store:
            self._writer = Writer(store)
        self._writer.draw = draw or self._writer.draw
        self._turn = Lock()

    def close(self) -> None:
        with self._turn:
            self._writer.forget()
        self.pool.close()

    @contextmanager
    def snapshot(self, now: datetime) -> Iterator[Snapshot]:
        with self.pool.lend() as store, store.reading():
            tip = store.tip()
            if not tip.position:
                raise store.backend.no_database()
            yield Snapshot(store, tip, now)

    @contextmanager
    def writing(self, *, founding: bool = False, at_length: bool = False) -> Iterator[Writer]:
        with self._turn, self.pool.lend() as store, self._writer.transaction(store, at_length=at_length):
            if not (self._writer.position or founding):
                raise store.backend.no_database()
            yield self._writer
