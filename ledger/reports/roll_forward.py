"""From what was owed on markers at a period's start to what was owed at its end, by the days that the books use."""

from collections.abc import Iterable, Iterator
from decimal import Decimal

from msgspec import Struct

from engine.accounting import books
from engine.streams.patron import MarkerSettled, SettlementReversed
from engine.table.state import Table
from engine.table.table_events import EntryReversed
from ledger.log.codec import to_entry
from ledger.reports.postings import Postings, postings_before
from ledger.state.periods import Period
from ledger.state.snapshot import Snapshot


class RollForward(Struct):
    """A repayment or a settlement that was reversed is taken off its own line."""

    owed_at_start: Decimal
    issued: Decimal
    repaid_at_tables: Decimal
    settled_at_cage: Decimal
    cancelled: Decimal
    owed_at_end: Decimal
    in_the_books: Decimal
    """The closing balances of the markers in the pit and at the cage. They lack a table until its box is counted."""


def roll_forward(pit: Snapshot, period: Period, tables: list[Table]) -> RollForward:
    earlier, during = postings_before(pit, period), Postings(pit, period)
    uncounted = [pit.opening(each.opening) for part in earlier for each in part.summaries if each.win is None]
    start = _owed(earlier) + sum(table.flow("markers_issued") - _repaid(table) for table in uncounted)
    cancelled = sum(_cancelled(pit, tables))
    # A table's own figure is what stands, after any cancellation.
    issued = sum(table.flow("markers_issued") for table in tables) + cancelled
    repaid = sum(map(_repaid, tables))
    settled = sum(
        event.amount if isinstance(event, MarkerSettled) else -event.amount
        for owned in during.away
        for event in owned.entry.events
        if isinstance(event, MarkerSettled | SettlementReversed)
    )
    end = start + issued - repaid - settled - cancelled
    return RollForward(*map(pit.money, (start, issued, repaid, settled, cancelled, end, _owed([*earlier, during]))))


def _owed(parts: Iterable[Postings]) -> int:
    return sum(part.balance(books.PIT_MARKERS) + part.balance(books.CAGE_MARKERS) for part in parts)


def _repaid(table: Table) -> int:
    return table.flow("markers_repaid_chips") + table.flow("markers_repaid_cash")


def _cancelled(pit: Snapshot, tables: list[Table]) -> Iterator[int]:
    mended = {table.stream: table.counts[0].position for table in tables if table.reversed}
    if not mended:
        return
    rows = pit.rows(min(mended.values()), rounds=False, having=['"EntryReversed"'])
    for event in (event for row in rows if row.stream in mended for event in to_entry(row).events):
        if isinstance(event, EntryReversed) and event.flow == "markers_issued":
            yield event.amount
