"""The pit as it is now. It starts from the lookups, so no command's cost grows with the casino's age."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any

import msgspec

from engine.commands.command import Command
from engine.log import Entry, Stamp, Write, stream_kind
from engine.refusal import Facts, Refusal
from engine.streams import floor, patron
from engine.text import key
from ledger.api.details import Detail, Details, words_of
from ledger.log.codec import to_command
from ledger.log.lookups import to_state
from ledger.state.view import Slot, View
from ledger.store.rows import Kept, Lookup, Tip

if TYPE_CHECKING:
    from ledger.store.store import Store

MOST_NEWS = 1000
"""How many entries are read to learn what has changed. After more, anything may have."""


class Present(View):
    def __init__(self, store: "Store", tip: Tip) -> None:
        super().__init__(store)
        self.tip, self.position = tip, tip.position

    def load(self, name: str) -> Slot:
        return self._from_lookup(name, self.store.lookup(name) if name.isprintable() else None)

    def prefetch(self, streams: list[str]) -> None:
        wanted = [name for name in streams if name not in self.slots and name.isprintable()]
        saved = {lookup.name: lookup for lookup in self.store.lookups_named(wanted)}
        self.slots |= {name: self._from_lookup(name, saved.get(name)) for name in wanted}

    def _from_lookup(self, name: str, saved: Lookup | None) -> Slot:
        if saved and saved.position > self.position and name != floor.NAME:
            return super().load(name)
        if saved:
            slot = Slot(to_state(name, saved.state), saved.position, saved.version)
        elif name == floor.NAME and self.position:
            raise Refusal("database-damaged", "The lookups are missing.", Facts("rebuild"))
        else:
            slot = Slot(floor.Floor() if name == floor.NAME else None)
        # No round follows a closer.
        is_behind = stream_kind(name) == "table" and not (slot.state and slot.state.closer)
        return self.read_on(name, slot) if is_behind else slot

    def saved_states(self, prefix: str, changed_since: int = 0) -> list[Any]:
        """As their lookups have them, which for an open table may be some entries ago."""
        return list(self._states(self.store.lookups_of(prefix, changed_since)))

    def _states(self, lookups: Sequence[Lookup]) -> Iterator[Any]:
        for saved in lookups:
            if saved.position <= self.position:
                yield to_state(saved.name, saved.state)
            elif (state := self.saved(saved.name).state) is not None:
                yield state

    def names(self, kind: str, among: list[str] | None = None) -> Iterator[str]:
        if among is None:
            found = self.store.lookup_names(f"{kind}/")
        else:
            found = (lookup.name for lookup in self.store.lookups_named([f"{kind}/{name}" for name in among]))
        return (name.partition("/")[2] for name in found)

    def evolve(self, writes: Sequence[Write], stamp: Stamp) -> tuple[list[Entry], set[str]]:
        """In memory only. Answers with the entries, and the lookups that they make due."""
        entries = [
            Entry(position, write.stream, write.round, stamp, write.events)
            for position, write in enumerate(writes, self.position + 1)
        ]
        return entries, {name for entry in entries for name in self.apply(entry)}

    # Outside the log

    def details_of(self, subjects: Sequence[str]) -> dict[str, Details]:
        """A subject is named as its stream is. One that has no details gets blank ones."""
        return _gathered(self.store.details(subjects))

    def all_details(self, kind: str) -> dict[str, Details]:
        return _gathered(self.store.details_of(f"{kind}/"))

    def details(self, player: str) -> Details:
        """Of a patron or a guest."""
        return self.details_of([patron.stream(player)])[patron.stream(player)]

    def patrons_with(self, word: str, *, within: bool, most: int | None = None) -> set[str]:
        """The streams of those whose id, or a word of whose name, starts so, or has it anywhere `within`."""
        named = self.store.subjects_with(max(words_of(word), key=len, default=word), within=within, most=most)
        return {*named, *self.store.lookups_with("patron/", key(word), within=within, most=most)}

    def born_on(self, days: Iterable[date]) -> list[str]:
        return [each.subject for each in self.store.born_on(sorted(map(str, days)))]

    def excluded_until_before(self, day: date) -> list[str]:
        return [each.subject for each in self.store.exclusions_over_by(str(day))]

    def pin_hash(self, name: str) -> str | None:
        return self.store.pin_hash(key(name))

    def kept_answer(self, request_key: str) -> Kept | None:
        return self.store.requests([request_key]).get(request_key)

    def kept_answers(self, prefix: str) -> list[tuple[str, str, str]]:
        """The key, the fingerprint and the answer, for each lasting key that starts so."""
        return list(self.store.requests_of(prefix))

    def command_at(self, position: int) -> Command | None:
        """That of a command's last entry."""
        row = self.store.row(position)
        return to_command(row.command) if row and row.command else None


def _gathered(rows: Iterable[Detail]) -> dict[str, Details]:
    values = defaultdict[str, dict[str, str | None]](dict)
    for subject, kind, value in rows:
        values[subject][kind] = value
    return defaultdict(Details, msgspec.convert(values, dict[str, Details]))
