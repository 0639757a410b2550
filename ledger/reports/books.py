"""The journal and the trial balance, computed from the events."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.accounting import books
from engine.accounting.reconcile import reconcile
from engine.log import Entry
from engine.refusal import listed
from engine.streams import slip as slips
from engine.streams.day import Shift
from engine.table.state import label, shift_of
from ledger.reports.model import Grid, Report, Verdict, columns
from ledger.state.snapshot import Clerk


class Line(NamedTuple):
    entry: Entry
    table: str | None
    what: str
    postings: list[books.Posting]


def _lines(clerk: Clerk, shifts: Sequence[Shift]) -> Iterator[Line]:
    """A table joins the books once its box is counted: until then its balances are the blind figures."""
    for shift in shifts:
        for stream in shift.openings:
            table, entries = clerk.replayed(stream)
            if table.box is not None:
                yield from _posted(clerk, entries, label(stream))
                yield Line(
                    entries[-1],
                    label(stream),
                    "What the counts show beyond the log.",
                    books.closing_postings(reconcile(table)),
                )
        for paper in map(clerk.pit.slip, shift.slips):
            if shift_of(paper.opening) == shift.name:
                yield from _posted(clerk, clerk.entries(slips.stream(paper.serial)), paper.table)
        yield from _posted(clerk, list(clerk.elsewhere(shift, "patron")), None)


def _posted(clerk: Clerk, entries: Sequence[Entry], table: str | None) -> Iterator[Line]:
    for entry in entries:
        for event in entry.events:
            if postings := books.postings(event):
                yield Line(
                    entry, table, (f"Round {entry.round}: " if entry.round else "") + clerk.tell(event), postings
                )


def _left_out(clerk: Clerk, shifts: Sequence[Shift]) -> tuple[list[str], str]:
    waiting = [label(stream) for shift in shifts for stream in shift.openings if clerk.pit.opening(stream).box is None]
    return (
        waiting,
        f"Counts are blind, so a table is left out until its box is counted: {listed(waiting)}." if waiting else "",
    )


def journal(clerk: Clerk, period: str | None, table: str | None) -> Report:
    name, shifts = clerk.period(period)
    only = table and clerk.pit.table(table).name
    rows = [
        {
            "position": line.entry.position,
            "time": clerk.time(line.entry.stamp.time),
            "table": line.table,
            "debit": debit.account,
            "credit": credit.account,
            "amount": clerk.money(debit.amount),
            "detail": line.what,
        }
        for line in sorted(_lines(clerk, shifts), key=lambda line: line.entry.position)
        if only is None or (line.table or "").split(" ")[0] == only
        for pair in zip(line.postings[::2], line.postings[1::2], strict=True)
        for credit, debit in [sorted(pair, key=lambda posting: posting.amount)]
    ]
    waiting, note = _left_out(clerk, shifts)
    shown = columns(position="Entry", table="Table", debit="Debit", credit="Credit", amount="Amount", detail="Detail")
    return clerk.report(
        f"Journal, {name}", [Grid("Journal", shown, rows, "journal", note=note)], {"period": name, "left_out": waiting}
    )


def trial_balance(clerk: Clerk, period: str | None) -> Report:
    name, shifts = clerk.period(period)
    debits, credits = Counter[str](), Counter[str]()
    for line in _lines(clerk, shifts):
        for account, amount in line.postings:
            (debits if amount > 0 else credits)[account] += abs(amount)
    rows = [
        {
            "account": account,
            "debits": clerk.money(debits[account]),
            "credits": clerk.money(credits[account]),
            "balance": clerk.money(debits[account] - credits[account]),
        }
        for account in sorted(debits.keys() | credits.keys())
    ]
    totals = {
        "debits": clerk.money(debits.total()),
        "credits": clerk.money(credits.total()),
        "balance": clerk.money(debits.total() - credits.total()),
    }
    balanced = debits.total() == credits.total() and all(
        debits[account] == credits[account] for account in (books.TRAY, books.BOX)
    )
    verdict = (
        Verdict("good", "Debits equal credits, and every counted tray and box is cleared.")
        if balanced
        else Verdict("bad", "The books do not balance. Run `pitbook audit verify`.")
    )
    waiting, note = _left_out(clerk, shifts)
    grid = Grid("Accounts", columns("account", "debits", "credits", "balance"), rows, "accounts", totals, note)
    return clerk.report(
        f"Trial balance, {name}",
        [grid],
        {"period": name, "balanced": balanced, "totals": totals, "left_out": waiting},
        verdict,
    )
