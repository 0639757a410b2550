"""An entry as it is stored, and the hash that chains it to the one before."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any, NamedTuple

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


_HASHED = len(StoredEntry._fields) - 1
_LAYOUT = "%s\n" * _HASHED


def digest(row: Sequence[Any]) -> str:
    """Every column but the hash, each ended by a line feed. No column holds one, so none can pass for another."""
    return sha256((_LAYOUT % row[:_HASHED]).encode()).hexdigest()


class Break(NamedTuple):
    kind: str
    detail: str


def breaks(row: StoredEntry, position: int, hash: str) -> list[Break]:
    """How an entry fails to follow the one that has this position and hash."""
    found = []
    if row.position != position + 1:
        detail = f"Entry {position} is followed by entry {row.position}: entries are missing or out of place."
        found.append(Break("gap", detail))
    elif row.previous != hash:
        detail = "It does not follow from the entry before: one of the two was replaced or moved."
        found.append(Break("broken-chain", detail))
    if digest(row) != row.hash:
        found.append(Break("altered-entry", "It does not match its hash: it was changed after it was written."))
    return found
