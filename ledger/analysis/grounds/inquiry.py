"""One shift that is not signed off, and the measures by which it is judged."""

from collections.abc import Iterator
from datetime import timedelta
from functools import cached_property
from weakref import WeakKeyDictionary

from engine.streams.day import Ground, Shift, day_of
from engine.table.keyed import Keyed, keyed_at
from ledger.state.snapshot import Snapshot

LOOKS_BACK = timedelta(days=30)
TIMES_LARGE = 4
"""How many times a large amount may leave the house on one person's word."""

_KEYED: WeakKeyDictionary[Snapshot, dict[str, list[Keyed]]] = WeakKeyDictionary()


class Inquiry:
    def __init__(self, pit: Snapshot, shift: Shift) -> None:
        self.pit, self.shift, self.day = pit, shift, day_of(shift.name)
        self.tables = list(map(pit.opening, shift.openings))

    @cached_property
    def large(self) -> int:
        """The casino's own word for a large amount. Raising it hides nothing until an auditor has reviewed that."""
        casino, since = self.pit.casino, min(self.pit.floor.reviewed, self.shift.opened)
        until = self.shift.closed or self.pit.position
        replaced = [was.large for position, was in casino.earlier if since < position <= until]
        return min([*replaced, casino.settings_at(until).large])

    @property
    def limit(self) -> int:
        return TIMES_LARGE * self.large

    @cached_property
    def positions(self) -> range:
        """Its part of the log. What comes between two shifts is the earlier one's, until that is signed off."""
        others = [self.pit.shift(name).opened for name in self.pit.floor.unsigned]
        is_first = all(position >= self.shift.opened for position in others)
        later = [position for position in others if position > self.shift.opened]
        return range(1 if is_first else self.shift.opened, min(later, default=self.pit.position + 1))

    @cached_property
    def earlier(self) -> list[Shift]:
        """Oldest first."""
        shifts = self.pit.shifts_of(self.day - LOOKS_BACK, self.day)
        return [each for each in shifts if day_of(each.name) < self.day or each.opened < self.shift.opened]

    @cached_property
    def keyed(self) -> list[Keyed]:
        return [keyed_at(table, with_guests=True) for table in self.tables]

    def keyed_in(self, shift: Shift) -> list[Keyed]:
        """A day's shifts look back on nearly the same ones."""
        known = _KEYED.setdefault(self.pit, {})
        if shift.name not in known:
            for name in [name for name in known if day_of(name) < self.day - LOOKS_BACK]:
                del known[name]
            known[shift.name] = self.pit.keyed_in(shift)
        return known[shift.name]


def answered(shift: Shift, kind: str) -> Iterator[Ground]:
    """Those that its auditor has seen, and that are not to be raised again."""
    return (ground for concern in shift.concerns for ground in concern.grounds if ground.kind == kind)
