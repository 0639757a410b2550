"""The pit at one position, folded from the store as it is asked for."""

import secrets
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from engine.blackjack.virtual import at_random
from engine.fold import fold
from engine.log import Entry, stream_kind
from engine.pit import Pit
from engine.streams import floor
from engine.streams.day import ShiftOpened
from engine.table.state import Table
from engine.table.table_events import CloseUndone, TableOpened, TermsMended
from ledger.log import lookups
from ledger.log.codec import to_entry, to_json
from ledger.store.rows import Lookup

if TYPE_CHECKING:
    from ledger.store.store import Store

LOOKUP_EVERY = 50
"""A lookup is saved after each entry outside a round, and after every so many entries of a stream."""


class Slot(Struct, gc=False):
    state: Any
    position: int = 0
    version: int = 0

    def lookup(self, name: str) -> Lookup:
        return Lookup(name, self.position, self.version, to_json(self.state))


def _is_digested(table: Table, entry: Entry) -> bool:
    """What an open table's digests say is settled at its opening, unless that is mended."""
    return bool(table.closer) or isinstance(entry.events[0], TableOpened | TermsMended | CloseUndone)


class View(Pit):
    """Keeps the states that it has been asked for, and evolves them through the entries that it is shown."""

    def __init__(self, store: "Store") -> None:
        self._store = store
        self.slots: dict[str, Slot] = {}
        self.position = 0
        self.draw = at_random(secrets.randbelow)

    @property
    def store(self) -> "Store":
        return self._store

    def load(self, name: str) -> Slot:
        return self.read_on(name, Slot(None))

    def read_on(self, stream: str, slot: Slot) -> Slot:
        for row in self.store.rows_of(stream, slot.version, self.position):
            slot.state = fold(stream, (self.decode(row),), slot.state)
            slot.position, slot.version = row.position, row.version
        return slot

    decode = staticmethod(to_entry)

    def slot(self, name: str) -> Slot:
        slot = self.slots.get(name)
        if slot is None:
            slot = self.slots[name] = self.load(name)
        return slot

    def saved(self, name: str) -> Slot:
        """What the lookup of this name holds, as of now."""
        if digest_of := lookups.DIGESTS.get(stream_kind(name)):
            table = self.slot(lookups.digested(name))
            return Slot(table.state and digest_of(table.state), table.position, table.version)
        return self.slot(floor.NAME if name.startswith(lookups.CHECKPOINT) else name)

    def state(self, name: str) -> Any:
        return self.slot(name).state

    def entry(self, position: int) -> Entry | None:
        row = self.store.row(position) if position <= self.position else None
        return self.decode(row) if row else None

    def entries(self, stream: str, round: int | None = None) -> list[Entry]:
        return list(map(self.decode, self.store.rows_of(stream, last=self.position, round=round)))

    def apply(self, entry: Entry) -> list[str]:
        """Evolve through the next entry. Answers with the lookups that are due to be saved."""
        slot, due = self.slot(entry.stream), []
        the_floor = None if entry.round else self.slot(floor.NAME)
        self.position = slot.position = entry.position
        slot.version += 1
        slot.state = fold(entry.stream, (entry,), slot.state)
        if the_floor or slot.version % LOOKUP_EVERY == 0:
            due.append(entry.stream)
        if the_floor and floor.evolve(the_floor.state, entry):
            the_floor.position = entry.position
            due.append(floor.NAME)
            if isinstance(entry.events[0], ShiftOpened):
                due.append(lookups.checkpoint(entry.position))
        if the_floor and isinstance(slot.state, Table) and _is_digested(slot.state, entry):
            due += [lookups.digest(kind, entry.stream) for kind in lookups.DIGESTS]
        return due
