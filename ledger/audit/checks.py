"""The checks that need nothing but the entries. A database's audit and a bundle's share them."""

from collections.abc import Sequence
from itertools import zip_longest

from engine.event import Event
from engine.log import Entry, Write
from engine.refusal import Facts, Refusal
from engine.table.state import table_of
from ledger.api.results.log import Flaw, Verification
from ledger.api.results.report import Head
from ledger.log.chain import StoredEntry, breaks
from ledger.log.codec import to_entry_unchecked, to_json

MOST_LISTED = 1000

BROKEN_STATE = (AssertionError, AttributeError, LookupError, TypeError, ValueError, ArithmeticError, StopIteration)
"""What deciding and evolving can raise when a damaged log has left a state that no real one could."""


def find(
    found: Verification, kind: str, detail: str, row: StoredEntry | None = None, way_on: Facts | None = None
) -> None:
    if len(found.findings) >= MOST_LISTED:
        found.unlisted += 1
    elif row is None:
        found.findings.append(Flaw(kind, detail, way_on=way_on))
    else:
        at_a_table = isinstance(row.stream, str) and row.stream.startswith("table/")
        round = row.round if isinstance(row.round, int) else 0
        table = table_of(row.stream) if at_a_table else None
        found.findings.append(Flaw(kind, detail, row.position, table, round or None, way_on=way_on))


class Chain:
    """Follows the entries in order. Each break is one finding, and it goes on from there."""

    def __init__(self, found: Verification, start: Head, kept: Sequence[Head] = ()) -> None:
        """`kept` are heads from elsewhere, which the log must still hold."""
        self.found, self.position, self.hash = found, start.position, start.hash
        self.kept, self.format = list(kept), 1
        self._compare_kept(None)

    def follow(self, row: StoredEntry) -> Entry | None:
        """The entry, unless it cannot even be read."""
        self.found.entries += 1
        for kind, detail in breaks(row, self.position, self.hash):
            find(self.found, kind, detail, row)
        self.position, self.hash = row.position, row.hash
        if self.kept:
            self._compare_kept(row)
        try:
            entry = to_entry_unchecked(row)
        except Refusal as refusal:
            find(self.found, "unreadable-entry", refusal.message[:300], row)
            return None
        if not entry.events or not all(map(isinstance, row, _TYPES)):
            find(self.found, "unreadable-entry", "It has no events, or a column of the wrong type.", row)
            return None
        if row.format < self.format:
            detail = f"It has format {row.format}, after entries of format {self.format}. No release writes that."
            find(self.found, "older-format", detail, row)
        else:
            self.format = row.format
        return entry

    def _compare_kept(self, row: StoredEntry | None) -> None:
        for head in [head for head in self.kept if head.position == self.position]:
            self.kept.remove(head)
            if head.hash != self.hash:
                detail = (
                    f"Entry {head.position} does not have the hash that was kept. Unless that was mistyped, "
                    "or is another casino's, the log up to here was rewritten."
                )
                find(self.found, "rewritten-log", detail, row)

    def finish(self) -> None:
        self.found.head = Head(self.position, str(self.hash))
        for head in self.kept:
            find(
                self.found,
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
