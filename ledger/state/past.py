"""The pit as it was at a position, for the audit and for rebuilding the lookups."""

from contextlib import suppress

from engine.refusal import Refusal
from engine.streams import floor
from ledger.log import lookups
from ledger.state.shelf import Shelf
from ledger.state.view import Slot, View
from ledger.store.store import Store


class Past(View):
    """Every state is folded from the log. Only the floor, if it starts in mid-log, begins from a checkpoint."""

    MOST_KEPT, MOST_TABLES = 12_000, 1000
    """States in memory. A table's is far larger than any other."""

    def __init__(self, store: Store, position: int) -> None:
        super().__init__(store)
        self.position = self._start = position
        self._shelf, self._tables = Shelf(), 0

    def close(self) -> None:
        self._shelf.close()

    def load(self, name: str) -> Slot:
        self._tables += name.startswith("table/")
        if shelved := self._shelf.get(name):
            return Slot(lookups.to_state(name, shelved.state), shelved.position, shelved.version)
        if name != floor.NAME:
            return super().load(name) if self._start else Slot(None)
        slot = Slot(floor.Floor())
        with suppress(Refusal):
            if saved := self.store.latest_lookup(lookups.CHECKPOINT, lookups.checkpoint(self._start)):
                slot = Slot(lookups.to_state(saved.name, saved.state), saved.position)
        for row in self.store.scan(slot.position + 1, self.position, rounds=False):
            if floor.evolve(slot.state, self.decode(row)):
                slot.position = row.position
        return slot

    def lighten(self) -> None:
        """The older half of the states goes to the shelf, but for those of the floor and its tables."""
        if len(self.slots) <= self.MOST_KEPT and self._tables <= self.MOST_TABLES:
            return
        self._tables = 0
        busy = {post.opening for post in self.floor.tables.values()} | {floor.NAME}
        for name in list(self.slots)[: (len(self.slots) + 1) // 2]:
            if name not in busy and (slot := self.slots.pop(name)).state is not None:
                self._shelf.put(slot.lookup(name))
