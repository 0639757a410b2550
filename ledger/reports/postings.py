"""A period's postings. A table joins them once its box is counted."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import NamedTuple

from engine.accounting import books
from engine.accounting.summary import Summary
from engine.log import Entry
from engine.streams import slip as slips
from engine.streams.casino import Adjusted
from engine.streams.day import day_of
from engine.streams.patron import CageEvent
from engine.table.state import label, shift_of
from ledger.log.codec import to_entry
from ledger.state.periods import Period
from ledger.state.snapshot import Snapshot

_AT_THE_CAGE = ('"MarkerTransferred"', '"MarkerSettled"', '"SettlementReversed"', '"MarkerCancelled"')


class Booked(NamedTuple):
    """An entry, and where it is booked. What has a day of its own has no shift."""

    day: date
    shift: str | None
    table: str | None
    entry: Entry

    @property
    def is_closing(self) -> bool:
        return isinstance(said := self.entry.events[0], Adjusted) and said.month_end is not None

    @property
    def postings(self) -> list[books.Posting]:
        return books.all_postings(self.entry.events)


def at_the_close(pit: Snapshot, period: Period) -> Iterator[Booked]:
    """The adjustments that were booked into months as they were closed, up to the period's end.

    They follow a month's last day, and are no part of it. A single day knows only those from before its sign-off.
    """
    known, last = (pit.present, period.last) if period.first < period.last else (pit, period.last - timedelta(days=1))
    for each in known.casino.adjustments:
        if each.said.month_end and each.said.month_end <= last and (entry := known.entry(each.position)):
            yield Booked(each.said.month_end, None, each.said.table, entry)


def away_from_the_trays(pit: Snapshot, period: Period, closing: Iterable[Booked] | None = None) -> Iterator[Booked]:
    """By default, with the `closing` adjustments of the period itself."""
    if closing is None:
        closing = (each for each in at_the_close(pit, period) if each.day >= period.first)
    yield from closing
    names = {shift.name for shift in period.shifts}
    streams = [slips.stream(serial) for shift in period.shifts for serial in shift.slips]
    pit.prefetch(streams)
    if owned := {stream: slot for stream in streams if (slot := pit.slot(stream)).state.shift in names}:
        first, last = min(slot.state.position for slot in owned.values()), max(slot.position for slot in owned.values())
        for row in pit.rows(first, last, rounds=False, prefix="slip/"):
            if row.stream in owned:
                paper = owned[row.stream].state
                yield Booked(day_of(paper.shift), paper.shift, paper.table, to_entry(row))
    for shift, entry in pit.elsewhere(period.shifts, "patron", having=_AT_THE_CAGE):
        if not any(isinstance(event, CageEvent) and event.dated for event in entry.events):
            yield Booked(day_of(shift), shift, None, entry)
    for day, entry in pit.dated(period.first, period.last):
        if isinstance(said := entry.events[0], Adjusted):
            if not period.one_shift and not said.month_end:
                yield Booked(day, None, said.table, entry)
        elif not period.one_shift or pit.shift_then(day, entry) in names:
            yield Booked(day, None, None, entry)


def left_out(summaries: Iterable[Summary]) -> list[str]:
    return [label(each.opening) for each in summaries if each.win is None]


def summaries_of(pit: Snapshot, period: Period) -> list[Summary]:
    found = {each.opening: each for each in pit.summaries(period.first, period.last)}
    return [found[stream] for shift in period.shifts for stream in shift.openings]


class Postings:
    """A period's postings by day, from its tables' summaries."""

    def __init__(self, pit: Snapshot, period: Period, closing: Iterable[Booked] | None = None) -> None:
        self.summaries, self.away = summaries_of(pit, period), list(away_from_the_trays(pit, period, closing))
        self.batches = defaultdict[tuple[date, int], books.Posted](dict)
        """Each day's, under 0, and each adjustment at a month's close, under its position."""
        closers = {each.opening: each.closer for each in self.summaries}
        as_before = {shift.name for shift in period.shifts if not pit.revision_of(shift).checks_openers}
        for each in (summary for summary in self.summaries if summary.win is not None):
            posted = self.batches[day_of(shift := shift_of(each.opening)), 0]
            for account, (debits, credits) in each.posted.items():
                had = posted.get(account, (0, 0))
                posted[account] = had[0] + debits, had[1] + credits
            if each.previous and shift not in as_before:
                closer = closers.get(each.previous) or pit.opening(each.previous).counts[-1].total
                books.add_up(
                    posted, books.transfer(books.FLOAT, books.OVER_SHORT, each.opener - closer - each.float_moved)
                )
        for owned in self.away:
            books.add_up(self.batches[owned.day, owned.entry.position if owned.is_closing else 0], owned.postings)
        self.debits, self.credits = Counter[str](), Counter[str]()
        for posted in self.batches.values():
            self.debits.update({account: debits for account, (debits, _) in posted.items()})
            self.credits.update({account: credits for account, (_, credits) in posted.items()})

    def balance(self, account: str) -> int:
        return self.debits[account] - self.credits[account]


def postings_before(pit: Snapshot, period: Period) -> list[Postings]:
    """All that was booked earlier. For a shift, that includes its own day's earlier ones."""
    first, yesterday = min([*pit.days()[:1], period.first]), period.first - timedelta(days=1)
    today = [
        shift
        for shift in pit.shifts_of(period.first, period.first)
        if period.one_shift and shift.opened < period.shifts[0].opened
    ]
    closing = [each for each in at_the_close(pit, period) if each.day < period.first]
    return [
        Postings(pit, Period("", first, yesterday, pit.shifts_of(first, yesterday)), closing),
        Postings(pit, Period("", period.first, period.first, today, one_shift=True)),
    ]
