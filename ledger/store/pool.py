"""Connections to one database. Each serves one caller at a time, and a lone caller never needs a second."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy

from ledger.store.store import Store


class Pool:
    def __init__(self, address: str) -> None:
        self._address = address
        self._idle = [Store.open(address)]
        self.backend = copy(self._idle[0].backend)

    @contextmanager
    def lend(self) -> Iterator[Store]:
        try:
            store = self._idle.pop()
        except IndexError:
            # One process must never have both a file and the one that replaced it: they would share their locks.
            self.backend.check_it_is_in_place()
            store = Store.open(self._address)
        try:
            yield store
        finally:
            self._idle.append(store)

    def close(self) -> None:
        idle, self._idle = self._idle, []
        for store in idle:
            store.close()
