"""A shift, or a day's shifts, read once from the log: all that their reports are made from."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from decimal import Decimal

from msgspec import Struct

from engine.accounting.reconcile import unlogged
from engine.log import Entry
from engine.streams import day as days
from engine.streams import slip as slips
from engine.streams.casino import Adjusted
from engine.streams.day import Shift
from engine.table import table_events as e
from engine.table.history import History, histories
from engine.table.state import Table
from ledger.api.results.sheets import HandLog
from ledger.reports.sheets import Sheets
from ledger.reports.unusual import Exceptions
from ledger.state.snapshot import Snapshot

MOST_POINTS = 300


class Point(Struct):
    time: datetime
    amount: Decimal


class Review(Sheets):
    """Its tables are replayed from the hash-checked entries, one at a time. `also` is shown each with its rounds."""

    def __init__(
        self,
        pit: Snapshot,
        shifts: Sequence[Shift],
        also: Callable[[Table, list[History]], None] | None = None,
        exceptions: Exceptions | None = None,
    ) -> None:
        """`exceptions` are those of earlier days, to be added to."""
        day, _ = pit.replayed(days.stream(shifts[0].name))
        self.pit, self.also, self.exceptions = pit, also, exceptions or Exceptions(pit, day.day)
        self.exceptions.pit, self.exceptions.day = pit, day.day
        self.markers: set[tuple[str, int]] = set()
        self._won_by_minute, self._by_result = Counter[datetime](), Counter[str]()
        replayed = [day.shifts[shift.name] for shift in shifts]
        for serial in dict.fromkeys(serial for shift in replayed for serial in shift.slips):
            self.exceptions.add_slip(*pit.replayed(slips.stream(serial)))
        for stream in (stream for shift in replayed for stream in shift.openings):
            self._read(*pit.replayed(stream))
        for _, entry in pit.elsewhere(replayed, "casino", "staff", "patron", "day", "paper", "terminal"):
            if not isinstance(entry.events[0], Adjusted):
                self.exceptions.add_entry(entry)
        names = {each.name for each in shifts}
        for _, entry in pit.dated(day.day, day.day):
            if isinstance(entry.events[0], Adjusted) and pit.shift_then(day.day, entry) in names:
                self.exceptions.add_entry(entry)
        self.exceptions.add_overdue_markers(replayed)
        super().__init__(pit, replayed)
        for table, line in zip(self.tables, self.lines, strict=True):
            line.hand_log = _hand_log(table, self._by_result[table.stream], line.logged_percent or Decimal("0.00"))

    def _read(self, table: Table, entries: list[Entry]) -> None:
        rounds = list(histories(entries).values())
        self.exceptions.add_table(table, entries, rounds)
        self._note_markers(entries)
        self._by_result[table.stream] = sum(each.by_result for each in rounds if each.settled and not each.void)
        for time, won in _wins(table, entries, rounds):
            self._won_by_minute[time.replace(second=0, microsecond=0)] += won
        if self.also:
            self.also(table, rounds)

    def _note_markers(self, entries: Sequence[Entry]) -> None:
        for event in (event for entry in entries if not entry.round for event in entry.events):
            if isinstance(event, e.MarkerIssued):
                self.markers.add((event.player, event.serial))
            elif isinstance(event, e.MarkerRepaid):
                self.markers.update((event.player, serial) for serial, _ in event.markers)

    def win_through_time(self) -> list[Point]:
        if not self._won_by_minute:
            return []
        won, points = 0, [(min(self.shifts[0].opened_at, *self._won_by_minute), 0)]
        for minute, amount in sorted(self._won_by_minute.items()):
            won += amount
            points.append((minute, won))
        thinned = [*points[: -1 : 1 + len(points) // MOST_POINTS], points[-1]]
        return [Point(self.pit.time(time), self.pit.money(amount)) for time, amount in thinned]


def _wins(table: Table, entries: Sequence[Entry], rounds: Sequence[History]) -> Iterator[tuple[datetime, int]]:
    for history in rounds:
        if history.settled:
            yield history.calls[-1].stamp.time, -sum(history.paid.values())
    for entry in () if table.money_only else entries:
        if isinstance(paid := entry.events[0], e.PlayerPaid) and entry.position not in table.reversed:
            yield entry.stamp.time, -paid.amount
    for span in unlogged(table):
        yield span.end.time, span.swing


def _hand_log(table: Table, by_result: int, logged: Decimal) -> HandLog:
    share = (logged * by_result / (table.rounds or 1)).quantize(logged)
    return HandLog(table.rounds - by_result, by_result, logged - share, share, 100 - logged)
