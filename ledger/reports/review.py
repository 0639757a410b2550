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
from ledger.reports.floor import theoretical_of
from ledger.reports.sheets import Sheets
from ledger.reports.unusual import Exceptions
from ledger.state.snapshot import Snapshot

MOST_POINTS = 300


class Point(Struct):
    time: datetime
    amount: Decimal


class Review(Sheets):
    """The sheets, with all that a replay of the shifts' tables adds to them."""

    def __init__(self, pit: Snapshot, shifts: Sequence[Shift], exceptions: Exceptions) -> None:
        super().__init__(pit, shifts)
        self.exceptions = exceptions
        self.markers: set[tuple[str, int]] = set()
        self._won_by_minute, self._by_result = Counter[datetime](), Counter[str]()

    def hand_log(self, table: Table, logged: Decimal | None) -> HandLog:
        logged, by_result = logged or Decimal("0.00"), self._by_result[table.stream]
        share = (logged * by_result / (table.rounds or 1)).quantize(logged)
        return HandLog(table.rounds - by_result, by_result, logged - share, share, 100 - logged)

    def theoretical(self, table: Table) -> int | None:
        expected = theoretical_of(self.pit, table)
        return None if expected is None else round(expected)

    def add(self, table: Table, entries: list[Entry]) -> list[History]:
        rounds = list(histories(entries).values())
        self.exceptions.add_table(table, entries, rounds)
        self._note_markers(entries)
        self._by_result[table.stream] = sum(each.by_result for each in rounds if each.settled and not each.void)
        for time, won in _wins(table, entries, rounds):
            self._won_by_minute[time.replace(second=0, microsecond=0)] += won
        return rounds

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


def review_of(
    pit: Snapshot,
    shifts: Sequence[Shift],
    also: Callable[[Table, list[History]], None] | None = None,
    exceptions: Exceptions | None = None,
) -> Review:
    """Replays each table from its hash-checked entries, and shows it to `also` with its rounds.

    `exceptions` are those of earlier days, to be added to.
    """
    day, _ = pit.replayed(days.stream(shifts[0].name))
    exceptions = exceptions or Exceptions(pit, day.day)
    exceptions.pit, exceptions.day = pit, day.day
    review = Review(pit, [day.shifts[shift.name] for shift in shifts], exceptions)
    for serial in dict.fromkeys(serial for shift in review.shifts for serial in shift.slips):
        exceptions.add_slip(*pit.replayed(slips.stream(serial)))
    for stream in (stream for shift in review.shifts for stream in shift.openings):
        table, entries = pit.replayed(stream)
        rounds = review.add(table, entries)
        if also:
            also(table, rounds)
    for entry in _away_from_the_tables(pit, review.shifts):
        exceptions.add_entry(entry)
    exceptions.add_overdue_markers(review.shifts)
    return review


def _away_from_the_tables(pit: Snapshot, shifts: Sequence[Shift]) -> Iterator[Entry]:
    day, names = days.day_of(shifts[0].name), {each.name for each in shifts}
    for _, entry in pit.elsewhere(shifts, "casino", "staff", "patron", "day", "paper", "terminal"):
        if not isinstance(entry.events[0], Adjusted):
            yield entry
    for _, entry in pit.dated(day, day):
        if isinstance(entry.events[0], Adjusted) and pit.shift_then(day, entry) in names:
            yield entry


def _wins(table: Table, entries: Sequence[Entry], rounds: Sequence[History]) -> Iterator[tuple[datetime, int]]:
    for history in rounds:
        if history.settled:
            yield history.calls[-1].stamp.time, -sum(history.paid.values())
    if not table.money_only:
        for entry in entries:
            if isinstance(paid := entry.events[0], e.PlayerPaid) and entry.position not in table.reversed:
                yield entry.stamp.time, -paid.amount
    for span in unlogged(table):
        yield span.end.time, span.swing
