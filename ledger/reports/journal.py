"""The journal, in full and summarised for a general ledger."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from decimal import Decimal

from msgspec import Struct

from engine.accounting import books
from engine.accounting.reconcile import reconcile
from engine.controls.findings import opener_variance
from engine.streams.day import Shift, day_of
from engine.table import table_events as e
from engine.table.state import is_of, label
from ledger.api.queries import AUDIT, Query
from ledger.api.results.report import Report, Verdict
from ledger.narration.telling import tell
from ledger.reports.periods import reported
from ledger.reports.postings import Booked, Postings, away_from_the_trays, left_out, summaries_of
from ledger.state.snapshot import Snapshot

_OF_PLAYERS_ONLY = (e.VisitMended, e.SittingReassigned, e.EntryReassigned, e.GuestDescribed)
"""They may follow the count of the box, and change nothing that it shows."""


class JournalLine(Struct):
    day: date
    position: int
    time: datetime
    table: str | None
    debit: str
    credit: str
    amount: Decimal
    detail: str


class Journal(Struct):
    period: str
    left_out: list[str]
    """The tables whose boxes are not counted yet."""
    journal: list[JournalLine]


class LedgerLine(Struct):
    """One account's net posting for one gaming day."""

    day: date
    account: str
    code: str | None
    debit: Decimal
    credit: Decimal
    adjustment: int | None
    """The position of one that was booked at the month's close. It is apart, so that no exported line ever changes."""


class SummarisedJournal(Struct):
    period: str
    left_out: list[str]
    journal: list[LedgerLine]


class ReportJournal(Query[Report[Journal]], frozen=True):
    roles = AUDIT
    period: str | None = None
    table: str | None = None

    def answer(self, pit: Snapshot) -> Report[Journal]:
        only = self.table and pit.table(self.table).name
        pit, period = pit.over(self.period)
        lines = [
            line
            for owned in away_from_the_trays(pit, period)
            if only in (None, owned.table)
            for line in _told(pit, owned)
        ]
        for shift in period.shifts:
            for stream in shift.openings:
                if (only is None or is_of(stream, only)) and pit.opening(stream).drop_box.cash is not None:
                    lines += _of_a_table(pit, shift, stream)
        lines.sort(key=lambda line: (line.day, line.position))
        return reported(pit, period, Journal(period.name, left_out(summaries_of(pit, period)), lines))


def _of_a_table(pit: Snapshot, shift: Shift, stream: str) -> Iterator[JournalLine]:
    table, entries = pit.replayed(stream)
    owned = [Booked(day_of(shift.name), shift.name, label(stream), entry) for entry in entries]
    yield from (line for each in owned for line in _told(pit, each))
    last = next(each for each in reversed(owned) if not isinstance(each.entry.events[0], _OF_PLAYERS_ONLY))
    closing = books.closing_postings(reconcile(table), opener_variance(pit, table) or 0)
    yield from _lines(pit, last, closing, "What the counts show beyond the log.")


def _told(pit: Snapshot, owned: Booked) -> Iterator[JournalLine]:
    for event in owned.entry.events:
        if postings := books.postings(event):
            round = f"Round {owned.entry.round}: " if owned.entry.round else ""
            yield from _lines(pit, owned, postings, round + tell(event, pit.casino))


def _lines(pit: Snapshot, owned: Booked, postings: Sequence[books.Posting], detail: str) -> Iterator[JournalLine]:
    position, time = owned.entry.position, pit.time(owned.entry.stamp.time)
    for pair in zip(postings[::2], postings[1::2], strict=True):
        (credit, _), (debit, amount) = sorted(pair, key=lambda posting: posting[1])
        yield JournalLine(owned.day, position, time, owned.table, debit, credit, pit.money(amount), detail)


class SummariseJournal(Query[Report[SummarisedJournal]], frozen=True):
    roles = AUDIT
    period: str | None = None
    closing: bool = False
    """Only the adjustments at a month's close, for a ledger that has the days already."""

    def answer(self, pit: Snapshot) -> Report[SummarisedJournal]:
        codes = dict(pit.casino.settings.accounts)
        pit, period = pit.over(self.period)
        totals = Postings(pit, period)
        lines = [
            LedgerLine(
                day, account, codes.get(account), pit.money(max(net, 0)), pit.money(max(-net, 0)), position or None
            )
            for (day, position), posted in sorted(totals.batches.items())
            if position or not self.closing
            for account in books.ACCOUNTS
            if account in posted and (net := posted[account][0] - posted[account][1])
        ]
        uncoded = list(dict.fromkeys(line.account for line in lines if not line.code))
        verdict = Verdict("warn", f"These accounts have no code yet: {', '.join(uncoded)}.") if uncoded else None
        return reported(pit, period, SummarisedJournal(period.name, left_out(totals.summaries), lines), verdict)
