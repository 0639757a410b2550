"""The journal, in full and summarised, and the trial balance. A table joins them once its box is counted."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from engine.accounting import books
from engine.accounting.findings import opener_variance
from engine.accounting.reconcile import reconcile
from engine.accounting.summary import Summary
from engine.log import Entry
from engine.streams import slip as slips
from engine.streams.casino import Adjusted
from engine.streams.day import Shift, day_of
from engine.streams.patron import CageEvent
from engine.table.state import label, shift_of, table_of
from engine.table.table_events import VisitMended
from ledger.api.results.books import (
    AccountLine,
    BridgeLine,
    Journal,
    JournalLine,
    LedgerLine,
    SummarisedJournal,
    Sums,
    TrialBalance,
)
from ledger.api.results.report import Report, Verdict
from ledger.log.codec import to_entry
from ledger.narration.telling import tell
from ledger.reports.periods import reported
from ledger.state.periods import Period
from ledger.state.snapshot import Snapshot

_AT_THE_CAGE = ('"MarkerTransferred"', '"MarkerSettled"', '"SettlementReversed"', '"MarkerCancelled"')


class _Owned(NamedTuple):
    """An entry, and where it is booked. What has a day of its own has no shift."""

    day: date
    shift: str | None
    table: str | None
    entry: Entry

    @property
    def postings(self) -> list[books.Posting]:
        return [posting for event in self.entry.events for posting in books.postings(event)]


def _away_from_the_trays(pit: Snapshot, period: Period) -> Iterator[_Owned]:
    names = {shift.name for shift in period.shifts}
    streams = [slips.stream(serial) for shift in period.shifts for serial in shift.slips]
    pit.prefetch(streams)
    if owned := {stream: slot for stream in streams if (slot := pit.slot(stream)).state.shift in names}:
        first, last = min(slot.state.position for slot in owned.values()), max(slot.position for slot in owned.values())
        for row in pit.rows(first, last, rounds=False, prefix="slip/"):
            if row.stream in owned:
                paper = owned[row.stream].state
                yield _Owned(day_of(paper.shift), paper.shift, paper.table, to_entry(row))
    for shift, entry in pit.elsewhere(period.shifts, "patron", having=_AT_THE_CAGE):
        if not any(isinstance(event, CageEvent) and event.dated for event in entry.events):
            yield _Owned(day_of(shift), shift, None, entry)
    for day, entry in pit.dated(period.first, period.last):
        if isinstance(said := entry.events[0], Adjusted):
            if not period.one_shift:
                yield _Owned(day, None, said.table, entry)
        elif not period.one_shift or pit.shift_then(day, entry) in names:
            yield _Owned(day, None, None, entry)


def _left_out(summaries: Iterable[Summary]) -> list[str]:
    return [label(each.opening) for each in summaries if each.win is None]


def _summaries(pit: Snapshot, period: Period) -> list[Summary]:
    found = {each.opening: each for each in pit.summaries(period.first, period.last)}
    return [found[stream] for shift in period.shifts for stream in shift.openings]


def journal(pit: Snapshot, typed: str | None, table: str | None) -> Report[Journal]:
    only = table and pit.table(table).name
    pit, period = pit.over(typed)
    lines = [
        line for owned in _away_from_the_trays(pit, period) if only in (None, owned.table) for line in _told(pit, owned)
    ]
    for shift in period.shifts:
        for stream in shift.openings:
            if only in (None, table_of(stream)) and pit.opening(stream).drop_box.cash is not None:
                lines += _of_a_table(pit, shift, stream)
    lines.sort(key=lambda line: (line.day, line.position))
    return reported(pit, period, Journal(period.name, _left_out(_summaries(pit, period)), lines))


def _of_a_table(pit: Snapshot, shift: Shift, stream: str) -> Iterator[JournalLine]:
    table, entries = pit.replayed(stream)
    owned = [_Owned(day_of(shift.name), shift.name, label(stream), entry) for entry in entries]
    yield from (line for each in owned for line in _told(pit, each))
    last = next(each for each in reversed(owned) if not isinstance(each.entry.events[0], VisitMended))
    closing = books.closing_postings(reconcile(table), opener_variance(pit, table) or 0)
    yield from _lines(pit, last, closing, "What the counts show beyond the log.")


def _told(pit: Snapshot, owned: _Owned) -> Iterator[JournalLine]:
    for event in owned.entry.events:
        if postings := books.postings(event):
            round = f"Round {owned.entry.round}: " if owned.entry.round else ""
            yield from _lines(pit, owned, postings, round + tell(event, pit.casino))


def _lines(pit: Snapshot, owned: _Owned, postings: Sequence[books.Posting], detail: str) -> Iterator[JournalLine]:
    position, time = owned.entry.position, pit.time(owned.entry.stamp.time)
    for pair in zip(postings[::2], postings[1::2], strict=True):
        credit, debit = sorted(pair, key=lambda posting: posting.amount)
        yield JournalLine(
            owned.day, position, time, owned.table, debit.account, credit.account, pit.money(debit.amount), detail
        )


class _Totals:
    """A period's postings by day, from its tables' summaries."""

    def __init__(self, pit: Snapshot, period: Period) -> None:
        self.summaries, self.away = _summaries(pit, period), list(_away_from_the_trays(pit, period))
        self.days = defaultdict[date, books.Posted](dict)
        closers = {each.opening: each.closer for each in self.summaries}
        as_before = {shift.name for shift in period.shifts if not pit.revision_of(shift).checks_openers}
        for each in (summary for summary in self.summaries if summary.win is not None):
            posted = self.days[day_of(shift := shift_of(each.opening))]
            for account, (debits, credits) in each.posted.items():
                had = posted.get(account, (0, 0))
                posted[account] = had[0] + debits, had[1] + credits
            if each.previous and shift not in as_before:
                closer = closers.get(each.previous) or pit.opening(each.previous).counts[-1].total
                books.add_up(
                    posted, books.transfer(books.FLOAT, books.OVER_SHORT, each.opener - closer - each.float_moved)
                )
        for owned in self.away:
            books.add_up(self.days[owned.day], owned.postings)
        self.debits, self.credits = Counter[str](), Counter[str]()
        for posted in self.days.values():
            self.debits.update({account: debits for account, (debits, _) in posted.items()})
            self.credits.update({account: credits for account, (_, credits) in posted.items()})

    def balance(self, account: str) -> int:
        return self.debits[account] - self.credits[account]


def summarised_journal(pit: Snapshot, typed: str | None) -> Report[SummarisedJournal]:
    codes = dict(pit.casino.settings.accounts)
    pit, period = pit.over(typed)
    totals = _Totals(pit, period)
    lines = [
        LedgerLine(day, account, codes.get(account), pit.money(max(net, 0)), pit.money(max(-net, 0)))
        for day, posted in sorted(totals.days.items())
        for account in books.ACCOUNTS
        if account in posted and (net := posted[account][0] - posted[account][1])
    ]
    uncoded = list(dict.fromkeys(line.account for line in lines if not line.code))
    verdict = Verdict("warn", f"These accounts have no code yet: {', '.join(uncoded)}.") if uncoded else None
    return reported(pit, period, SummarisedJournal(period.name, _left_out(totals.summaries), lines), verdict)


def _before(pit: Snapshot, period: Period) -> list[Period]:
    """All that was booked earlier. For a shift, that includes its own day's earlier ones."""
    first, yesterday = min([*pit.days()[:1], period.first]), date.fromordinal(period.first.toordinal() - 1)
    today = [
        shift
        for shift in pit.shifts_of(period.first, period.first)
        if period.one_shift and shift.opened < period.shifts[0].opened
    ]
    return [
        Period("", first, yesterday, pit.shifts_of(first, yesterday)),
        Period("", period.first, period.first, today, one_shift=True),
    ]


def trial_balance(pit: Snapshot, typed: str | None) -> Report[TrialBalance]:
    codes = dict(pit.casino.settings.accounts)
    pit, period = pit.over(typed)
    totals, earlier, money = _Totals(pit, period), [_Totals(pit, each) for each in _before(pit, period)], pit.money
    debits, credits, accounts, unmoved = totals.debits, totals.credits, list[AccountLine](), list[AccountLine]()
    for account in sorted(books.ACCOUNTS):
        opening, moved = sum(each.balance(account) for each in earlier), totals.balance(account)
        sums = money(debits[account]), money(credits[account]), money(moved)
        line = AccountLine(*sums, account, codes.get(account), money(opening), money(opening + moved))
        if debits[account] or credits[account]:
            accounts.append(line)
        elif opening:
            unmoved.append(line)
    balanced = debits.total() == credits.total() and not totals.balance(books.TRAY) and not totals.balance(books.BOX)
    verdict = (
        Verdict("good", "Debits equal credits, and every counted tray and box is cleared.")
        if balanced
        else Verdict("bad", "The books do not balance. Run `pitbook audit verify`.")
    )
    figures = TrialBalance(
        period.name,
        balanced,
        Sums(money(debits.total()), money(credits.total()), money(debits.total() - credits.total())),
        _left_out(totals.summaries),
        accounts,
        unmoved,
        *([BridgeLine(what, money(amount)) for what, amount in bridge.items()] for bridge in _bridges(totals)),
    )
    return reported(pit, period, figures, verdict)


def _bridges(totals: _Totals) -> tuple[dict[str, int], dict[str, int]]:
    counted = [each for each in totals.summaries if each.win is not None]
    adjusted, by_slips = Counter[str](), Counter[str]()
    for owned in totals.away:
        for account, amount in owned.postings:
            if isinstance(owned.entry.events[0], Adjusted):
                adjusted[account] += amount
            elif owned.table:
                by_slips[account] += amount
    win = {
        "Win on the game sheets": sum(each.win or 0 for each in counted),
        "Shortages of trays and boxes, which go to over and short": -sum(each.variance for each in counted),
        "Coupons and goodwill, which go to promotions": totals.balance(books.PROMOTIONS),
        "Adjustments for signed-off days": -adjusted[books.WIN],
        "Win in the books": -totals.balance(books.WIN),
    }
    fills = {
        "Fills on the game sheets": sum(each.fills for each in counted),
        "Less credits on the game sheets": -sum(each.credits for each in counted),
        "To the floats of closed tables": by_slips[books.FLOAT],
        "Still in transit, or at tables that are left out": totals.balance(books.TRANSIT),
    }
    lost = -by_slips[books.CAGE] - sum(fills.values())
    return win, fills | {
        "Chips that did not arrive": lost,
        "Chips that slips took out of the cage": -by_slips[books.CAGE],
    }
