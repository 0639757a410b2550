"""Lookups that are put aside in a temporary file, so that a replay of years needs little memory."""

import os
import tempfile
from collections.abc import Iterator

import msgspec

from ledger.store.rows import Lookup

_SIZE_BITS = 32


class Shelf:
    def __init__(self) -> None:
        self._file, self._end = tempfile.TemporaryFile(), 0  # noqa: SIM115
        self._places: dict[str, int] = {}

    def close(self) -> None:
        self._file.close()

    def put(self, lookup: Lookup) -> None:
        data = msgspec.msgpack.encode(lookup)
        self._places[lookup.name] = self._end << _SIZE_BITS | len(data)
        self._end += os.pwrite(self._file.fileno(), data, self._end)

    def get(self, name: str) -> Lookup | None:
        if name not in self._places:
            return None
        start, size = divmod(self._places[name], 1 << _SIZE_BITS)
        return msgspec.msgpack.decode(os.pread(self._file.fileno(), size, start), type=Lookup)

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)
