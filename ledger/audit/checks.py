"""The checks that need nothing but the entries. A database's audit and a bundle's share them."""

from collections.abc import Sequence
from itertools import zip_longest

from msgspec import Struct

from engine.log import Entry, Event, Write
from engine.refusal import Refusal
from engine.table.state import table_of
from ledger.log.chain import Head, StoredEntry, digest
from ledger.log.codec import to_entry_unchecked, to_json

MOST_LISTED = 1000

BROKEN_STATE = (AttributeError, LookupError, TypeError, ValueError, ArithmeticError, StopIteration)
"""What deciding and evolving can raise when a damaged log has left a state that no real one could."""


class Flaw(Struct, frozen=True):
    """A finding about the log itself. `engine.findings` has those about the money."""

    kind: str
    detail: str
    position: int | None = None
    table: str | None = None
    round: int | None = None


class Verification(Struct):
    first: int = 1
    head: Head | None = None
    entries: int = 0
    commands: int = 0
    """How many were decided again."""
    rounds: int = 0
    findings: list[Flaw] = []
    unlisted: int = 0

    def find(self, kind: str, detail: str, row: StoredEntry | None = None) -> None:
        if len(self.findings) >= MOST_LISTED:
            self.unlisted += 1
        elif row is None:
            self.findings.append(Flaw(kind, detail))
        else:
            at_a_table = isinstance(row.stream, str) and row.stream.startswith("table/")
            round = row.round if isinstance(row.round, int) else 0
            self.findings.append(
                Flaw(kind, detail, row.position, table_of(row.stream) if at_a_table else None, round or None)
            )


class Chain:
    """Follows the entries in order. Each break is one finding, and it goes on from there."""

    def __init__(self, found: Verification, start: Head, kept: Sequence[Head] = ()) -> None:
        """`kept` are heads from elsewhere, which the log must still hold."""
        self.found, self.position, self.hash = found, start.position, start.hash
        self.kept = list(kept)
        self._compare_kept(None)

    def follow(self, row: StoredEntry) -> Entry | None:
        """The entry, unless it cannot even be read."""
        find = self.found.find
        self.found.entries += 1
        if row.position != self.position + 1:
            find(
                "gap",
                f"Entry {self.position} is followed by entry {row.position}: entries are missing or out of place.",
                row,
            )
        elif row.previous != self.hash:
            find("broken-chain", "It does not follow from the entry before: one of the two was replaced or moved.", row)
        if digest(row) != row.hash:
            find("altered-entry", "It does not match its hash: it was changed after it was written.", row)
        self.position, self.hash = row.position, row.hash
        if self.kept:
            self._compare_kept(row)
        try:
            entry = to_entry_unchecked(row)
        except Refusal as refusal:
            find("unreadable-entry", refusal.message.partition(". ")[0][:300] + ".", row)
            return None
        if not entry.events or not all(map(isinstance, row, _TYPES)):
            find("unreadable-entry", "It has no events, or a column of the wrong type.", row)
            return None
        return entry

    def _compare_kept(self, row: StoredEntry | None) -> None:
        for head in [head for head in self.kept if head.position == self.position]:
            self.kept.remove(head)
            if head.hash != self.hash:
                detail = (
                    f"Entry {head.position} does not have the hash that was kept. Unless that was mistyped, "
                    "or is another casino's, the log up to here was rewritten."
                )
                self.found.find("rewritten-log", detail, row)

    def finish(self) -> None:
        self.found.head = Head(self.position, str(self.hash))
        for head in self.kept:
            self.found.find(
                "cut-tail",
                f"Entry {head.position} was kept, and the log, which ends at {self.position}, does not have it.",
            )


_TYPES = tuple(StoredEntry.__annotations__.values())


def difference(recorded: Sequence[Entry], decided: Sequence[Write]) -> str | None:
    """How what the log holds differs from what the rules give."""
    for entry, write in zip_longest(recorded, decided):
        if entry is None or write is None or (entry.stream, entry.round) != (write.stream, write.round):
            return f"The rules write to {_places(decided)}, and the log has {_places(recorded)}."
        if entry.events != list(write.events):
            has, gives = next(pair for pair in zip_longest(entry.events, write.events) if pair[0] != pair[1])
            return f"The log has {_shown(has)}, and the rules give {_shown(gives)}."
    return None


def _places(parts: Sequence[Entry] | Sequence[Write]) -> str:
    return ", ".join(part.stream + (f" round {part.round}" if part.round else "") for part in parts[:5]) or "nothing"


def _shown(event: Event | None) -> str:
    return "nothing" if event is None else to_json(event)[:300]
