"""The journal and the trial balance, computed from the events."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.accounting import books
from engine.accounting.findings import opener_variance
from engine.accounting.reconcile import reconcile
from engine.log import Entry
from engine.streams import slip as slips
from engine.streams.day import Shift
from engine.table.events import VisitMended
from engine.table.state import label
from ledger.api.results.books import AccountLine, Journal, JournalLine, Sums, TrialBalance
from ledger.api.results.report import Report, Verdict
from ledger.narration.events import tell
from ledger.state.snapshot import Snapshot


class Posted(NamedTuple):
    entry: Entry
    table: str | None
    what: str
    postings: list[books.Posting]


def _lines(pit: Snapshot, shifts: Sequence[Shift]) -> Iterator[Posted]:
    """A table joins the books once its box is counted: until then its balances are the blind figures."""
    for shift in shifts:
        for stream in shift.openings:
            table, entries = pit.replayed(stream)
            if table.box is not None:
                yield from _posted(pit, entries, label(stream))
                yield Posted(
                    next(entry for entry in reversed(entries) if not isinstance(entry.events[0], VisitMended)),
                    label(stream),
                    "What the counts show beyond the log.",
                    books.closing_postings(reconcile(table), opener_variance(pit, table) or 0),
                )
        for paper in map(pit.slip, shift.slips):
            if paper.shift == shift.name:
                yield from _posted(pit, pit.entries(slips.stream(paper.serial)), paper.table)
        yield from _posted(pit, list(pit.elsewhere(shift, "patron")), None)


def _posted(pit: Snapshot, entries: Sequence[Entry], table: str | None) -> Iterator[Posted]:
    for entry in entries:
        for event in entry.events:
            if postings := books.postings(event):
                yield Posted(
                    entry, table, (f"Round {entry.round}: " if entry.round else "") + tell(event, pit.casino), postings
                )


def _left_out(pit: Snapshot, shifts: Sequence[Shift]) -> list[str]:
    return [label(stream) for shift in shifts for stream in shift.openings if pit.opening(stream).box is None]


def journal(pit: Snapshot, period: str | None, table: str | None) -> Report[Journal]:
    name, shifts = pit.period(period)
    only = table and pit.table(table).name
    lines = [
        JournalLine(
            position=line.entry.position,
            time=pit.time(line.entry.stamp.time),
            table=line.table,
            debit=debit.account,
            credit=credit.account,
            amount=pit.money(debit.amount),
            detail=line.what,
        )
        for line in sorted(_lines(pit, shifts), key=lambda line: line.entry.position)
        if only is None or (line.table or "").split(" ")[0] == only
        for pair in zip(line.postings[::2], line.postings[1::2], strict=True)
        for credit, debit in [sorted(pair, key=lambda posting: posting.amount)]
    ]
    return pit.report(Journal(name, _left_out(pit, shifts), lines))


def trial_balance(pit: Snapshot, period: str | None) -> Report[TrialBalance]:
    name, shifts = pit.period(period)
    debits, credits, money = Counter[str](), Counter[str](), pit.money
    for line in _lines(pit, shifts):
        for account, amount in line.postings:
            (debits if amount > 0 else credits)[account] += abs(amount)
    accounts = [
        AccountLine(money(debits[account]), money(credits[account]), money(debits[account] - credits[account]), account)
        for account in sorted(debits.keys() | credits.keys())
    ]
    totals = Sums(money(debits.total()), money(credits.total()), money(debits.total() - credits.total()))
    balanced = debits.total() == credits.total() and all(
        debits[account] == credits[account] for account in (books.TRAY, books.BOX)
    )
    verdict = (
        Verdict("good", "Debits equal credits, and every counted tray and box is cleared.")
        if balanced
        else Verdict("bad", "The books do not balance. Run `pitbook audit verify`.")
    )
    return pit.report(TrialBalance(name, balanced, totals, _left_out(pit, shifts), accounts), verdict)
