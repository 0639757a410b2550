"""An entry as it is stored, and the hash that chains it to the one before."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any, NamedTuple

from msgspec import Struct

FORMAT = 1
GENESIS = "0" * 64


class StoredEntry(NamedTuple):
    position: int
    stream: str
    version: int
    format: int
    part: int
    parts: int
    round: int
    at: str
    day: str
    happened: str
    actor: str
    signers: str
    terminal: str
    command: str
    events: str
    previous: str
    hash: str


class Head(Struct, frozen=True):
    """The newest entry. Its hash stands for all history."""

    position: int
    hash: str

    def __str__(self) -> str:
        return f"{self.position}:{self.hash}"


_LAYOUT = "%s\n" * (len(StoredEntry._fields) - 1)


def digest(row: Sequence[Any]) -> str:
    """Every column but the hash, each ended by a line feed. No column holds one, so none can pass for another."""
    return sha256((_LAYOUT % row[: len(StoredEntry._fields) - 1]).encode()).hexdigest()
