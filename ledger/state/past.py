"""The pit as it was at a position, for the audit and for rebuilding the lookups."""

from engine.streams import floor
from ledger.state.view import Slot, View
from ledger.store.store import Store


class Past(View):
    """Trusts no lookup: every state is folded from the log, up to `position`."""

    MOST_KEPT = 2000

    def __init__(self, store: Store, position: int) -> None:
        super().__init__(store)
        self.position = position

    def load(self, name: str) -> Slot:
        if name != floor.NAME:
            return super().load(name)
        slot = Slot(floor.Floor())
        for row in self.store.scan(last=self.position, rounds=False):
            if floor.evolve(slot.state, self.decode(row)):
                slot.position = row.position
        return slot

    def lighten(self) -> None:
        """Memory stays flat, because what is dropped can be folded again."""
        if len(self.slots) > self.MOST_KEPT:
            busy = {post.opening for post in self.floor.tables.values()} | {floor.NAME}
            self.slots = {name: slot for name, slot in self.slots.items() if name in busy}
