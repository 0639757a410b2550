"""What every report needs at hand: one snapshot of the pit, and the casino's way with money and time."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta
from typing import Any

from engine.log import Entry, stream_kind
from engine.refusal import Refusal
from engine.streams import day as days
from engine.streams.day import Day, Shift
from engine.streams.fold import fold
from engine.table.state import Table
from ledger.log.codec import to_entry
from ledger.narration.narrator import Narrator
from ledger.reports.model import Report, Row, Section, Verdict
from ledger.state.clock import Calendar, read_day
from ledger.state.views import Present


class Clerk:
    def __init__(self, pit: Present, now: datetime) -> None:
        self.pit, self.store, self.now = pit, pit.store, now
        self.casino = pit.casino
        self.currency = self.casino.currency
        self.calendar = Calendar.of(self.casino)
        self.tell = Narrator(self.currency, self.calendar).tell
        self.entries = pit.entries
        self.money = self.currency.maybe
        self.time = self.calendar.maybe

    def report(
        self,
        title: str,
        sections: Iterable[Section],
        facts: Row | None = None,
        verdict: Verdict | None = None,
        signatures: Sequence[str] = (),
    ) -> Report:
        return Report(
            title=title,
            casino=self.casino.name,
            currency=self.currency.code,
            training=self.casino.training,
            made=self.calendar.local(self.now),
            head=self.pit.tip.head,
            sections=list(sections),
            verdict=verdict,
            facts=facts or {},
            signatures=list(signatures),
        )

    def replayed(self, stream: str) -> tuple[Any, list[Entry]]:
        """A stream's state from its hash-checked entries, not from its lookup. The pit answers with it from here on."""
        entries = self.entries(stream)
        if not entries:
            raise Refusal("damaged-entry", f"The log has lost {stream}. `pitbook audit verify` shows where.")
        state = fold(stream, entries)
        self.pit.prefer(stream, state, entries)
        return state, entries

    def elsewhere(self, shift: Shift, *kinds: str) -> Iterator[Entry]:
        """The entries of streams that no shift owns, such as the staff's, from this shift's opening to the next."""
        day = days.day_of(shift.name)
        near = [*self.days(last=day - timedelta(days=1))[-1:], day, *self.days(day + timedelta(days=1))[:1]]
        marks = [other.opened for each in near for other in self.pit.day(each).shifts.values()]
        first = shift.opened if min(marks) < shift.opened else 1
        last = min((mark - 1 for mark in marks if mark > shift.opened), default=self.pit.position)
        return (to_entry(row) for row in self.store.scan(first, last, rounds=False) if stream_kind(row.stream) in kinds)

    def openings(self, table: str) -> Iterator[Table]:
        """Newest first."""
        opening = self.pit.table(table)
        yield opening
        while opening.opening.previous:
            opening = self.pit.opening(opening.opening.previous)
            yield opening

    def day(self, typed: str | None) -> Day:
        return self.pit.day(days.day_of(self.pit.shift().name) if typed is None else read_day(typed))

    def days(self, first: date = date.min, last: date = date.max) -> list[date]:
        """The gaming days on which a shift opened, oldest first."""
        found = (date.fromisoformat(name.removeprefix("day/")) for name in self.store.lookup_names("day/"))
        return [day for day in found if first <= day <= last]

    def period(self, typed: str | None) -> tuple[str, list[Shift]]:
        """A gaming day or one shift, with its name. By default, the newest day."""
        if typed is not None and not (typed[:4].isdigit() and "/" not in typed and "-" in typed):
            shift = self.pit.shift(typed)
            return shift.name, [shift]
        day = self.day(typed)
        return str(day.day), list(day.shifts.values())

    def moment(self, typed: str) -> datetime:
        """A time of day is looked for where the log ends, which for an auditor may be last night."""
        ends = datetime.fromisoformat(self.pit.tip.at)
        latest = self.now if timedelta(0) < self.now - ends < timedelta(hours=12) else ends
        return self.calendar.read(typed, latest + timedelta(minutes=15))
