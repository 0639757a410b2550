"""The pit as it is now, and as it was at a position."""

import secrets
from typing import Any

from msgspec import Struct

from engine.blackjack.virtual import at_random
from engine.log import Entry, stream_kind
from engine.pit import Pit
from engine.refusal import Refusal
from engine.streams import floor
from engine.streams.fold import fold
from ledger.log.chain import GENESIS
from ledger.log.codec import to_entry, to_json, to_state
from ledger.store.store import Lookup, Store, Tip

SNAPSHOT_EVERY = 50
"""A lookup is saved after each entry outside a round, and after every so many entries of a stream."""
MOST_NEWS = 1000
"""A terminal that is further behind than this starts again from the lookups."""


class Slot(Struct, gc=False):
    state: Any
    position: int = 0
    version: int = 0

    def lookup(self, name: str) -> Lookup:
        return Lookup(name, self.position, self.version, to_json(self.state))


class View(Pit):
    """Keeps the states that it has been asked for, and evolves them through the entries that it is shown."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.slots: dict[str, Slot] = {}
        self.position = 0
        self.draw = at_random(secrets.randbelow)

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
        if the_floor or slot.version % SNAPSHOT_EVERY == 0:
            due.append(entry.stream)
        if the_floor and floor.evolve(the_floor.state, entry):
            the_floor.position = entry.position
            due.append(floor.NAME)
        return due


class Present(View):
    """Starts from the lookups, so no command's cost grows with the casino's age."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.tip = Tip(0, GENESIS, "")

    def catch_up(self) -> None:
        """At the start of each transaction. One query finds the head, and what others have written up to it."""
        news = self.store.news(self.tip.position, MOST_NEWS if self.slots else 1)
        # A log that no longer leads here has been restored, or is a promoted replica's.
        if not news or news[-1][:3] != self.tip:
            self.forget()
        for entry in news[:-1]:
            self.slots.pop(entry.stream, None)
            if not entry.round:
                self.slots.pop(floor.NAME, None)
        self.tip = Tip(*news[0][:3]) if news else self.store.tip()
        self.position = self.tip.position

    def forget(self) -> None:
        self.slots, self.tip = {}, Tip(0, GENESIS, "")

    def unload(self, streams: list[str]) -> None:
        """After evolving through entries that were never stored."""
        for name in (*streams, floor.NAME):
            self.slots.pop(name, None)
        self.position = self.tip.position

    def load(self, name: str) -> Slot:
        slot = self._saved(name)
        return self.read_on(name, slot) if stream_kind(name) == "table" else slot

    def _saved(self, name: str) -> Slot:
        saved = self.store.lookup(name) if name.isprintable() else None
        if saved:
            return Slot(to_state(name, saved.state), saved.position, saved.version)
        if name == floor.NAME and self.position:
            raise Refusal("database-damaged", "The lookups are missing. `pitbook rebuild` remakes them from the log.")
        return Slot(floor.Floor() if name == floor.NAME else None)

    def prefer(self, stream: str, state: Any, entries: list[Entry]) -> None:
        """Take a state that was folded from the whole of its stream, in place of its lookup."""
        self.slots[stream] = Slot(state, entries[-1].position, len(entries))

    def every(self, kind: str) -> list[Any]:
        """The states of all streams of a kind other than tables."""
        return [to_state(saved.name, saved.state) for saved in self.store.lookups_of(f"{kind}/")]

    def names(self, kind: str) -> list[str]:
        return [name.partition("/")[2] for name in self.store.lookup_names(f"{kind}/")[:5000]]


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
