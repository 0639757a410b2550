"""One reader's view of the pit, at one position. Every report is made from one, and it is then thrown away."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Any, TypeVar, overload

from engine.accounting.money import Currency
from engine.log import MAX_POSITION, Entry, stream_kind
from engine.refusal import Facts, Refusal
from engine.streams import day as days
from engine.streams.day import Day, Shift
from engine.streams.fold import fold
from engine.times import read_day
from ledger.api.results.report import Report, Verdict
from ledger.log.chain import StoredEntry
from ledger.log.codec import instant, to_entry
from ledger.state.clock import Calendar
from ledger.state.present import Present
from ledger.state.view import Slot
from ledger.store.store import Store, Tip

F = TypeVar("F")


class Snapshot(Present):
    def __init__(self, store: Store, tip: Tip, now: datetime) -> None:
        super().__init__(store, tip)
        self.now = now

    # The casino's way with money and time

    @cached_property
    def currency(self) -> Currency:
        return self.casino.currency

    @cached_property
    def calendar(self) -> Calendar:
        return Calendar.of(self.casino)

    @overload
    def money(self, amount: int) -> Decimal: ...
    @overload
    def money(self, amount: int | None) -> Decimal | None: ...
    def money(self, amount: int | None) -> Decimal | None:
        return self.currency.maybe(amount)

    @overload
    def time(self, at: datetime) -> datetime: ...
    @overload
    def time(self, at: datetime | None) -> datetime | None: ...
    def time(self, at: datetime | None) -> datetime | None:
        return None if at is None else self.calendar.local(at)

    def report(self, figures: F, verdict: Verdict | None = None) -> Report[F]:
        casino, made = self.casino, self.time(self.now)
        return Report(
            figures, casino.name, self.currency.code, casino.training, self.tip.head, made, f"{made:%Z}", verdict
        )

    # The log

    def rows(
        self,
        first: int = 1,
        last: int = MAX_POSITION,
        *,
        rounds: bool = True,
        prefix: str = "",
        backwards: bool = False,
    ) -> Iterator[StoredEntry]:
        """Of the streams whose names have this prefix."""
        return self.store.scan(first, last, rounds=rounds, prefix=prefix, backwards=backwards)

    def entries_backwards(self, stream: str) -> Iterator[Entry]:
        return map(to_entry, self.store.rows_backwards(stream))

    def last_position_of(self, stream: str, by: datetime | None = None) -> int:
        """Of a stream's last entry, or its last one recorded by a given time. 0 where there is none."""
        return self.store.last_position_of(stream, by=instant(by) if by else None)

    def state_at(self, stream: str, position: int) -> Any:
        return fold(stream, map(to_entry, self.store.rows_of(stream, last=position)))

    def replayed(self, stream: str) -> tuple[Any, list[Entry]]:
        """A stream's state from its hash-checked entries. From here on the snapshot has that in place of its lookup."""
        entries = self.entries(stream)
        if not entries:
            raise Refusal("damaged-entry", f"The log has lost {stream}.", Facts("verify"))
        self.slots[stream] = Slot(fold(stream, entries), entries[-1].position, len(entries))
        return self.slots[stream].state, entries

    def elsewhere(self, shift: Shift, *kinds: str) -> Iterator[Entry]:
        """The entries of streams that no shift owns, such as the staff's, from this shift's opening to the next."""
        marks = [other.opened for other in self.shifts_near(shift)]
        first = shift.opened if min(marks) < shift.opened else 1
        last = min((mark - 1 for mark in marks if mark > shift.opened), default=self.position)
        return (to_entry(row) for row in self.rows(first, last, rounds=False) if stream_kind(row.stream) in kinds)

    def shifts_near(self, shift: Shift) -> list[Shift]:
        """Those of its gaming day, and of the nearest day on each side that has any."""
        day = days.day_of(shift.name)
        near = [*self.days(last=day - timedelta(days=1))[-1:], day, *self.days(day + timedelta(days=1))[:1]]
        return [other for each in near for other in self.day(each).shifts.values()]

    # Finding what was typed

    def day_named(self, typed: str | None) -> Day:
        """By default, the newest."""
        return self.day(days.day_of(self.shift().name) if typed is None else read_day(typed))

    def days(self, first: date = date.min, last: date = date.max) -> list[date]:
        """The gaming days on which a shift opened, oldest first."""
        found = (date.fromisoformat(name.removeprefix("day/")) for name in self.store.lookup_names("day/"))
        return [day for day in found if first <= day <= last]

    def period(self, typed: str | None) -> tuple[str, list[Shift]]:
        """A gaming day or one shift, with its name. By default, the newest day."""
        if typed is not None and not (typed[:4].isdigit() and "/" not in typed and "-" in typed):
            shift = self.shift(typed)
            return shift.name, [shift]
        day = self.day_named(typed)
        return str(day.day), list(day.shifts.values())

    def moment(self, typed: str) -> datetime:
        """A time of day is looked for where the log ends, which for an auditor may be last night."""
        ends = datetime.fromisoformat(self.tip.at)
        latest = self.now if timedelta(0) < self.now - ends < timedelta(hours=12) else ends
        return self.calendar.read(typed, latest + timedelta(minutes=15))
