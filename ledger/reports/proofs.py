"""What may be sealed. The seal itself is made at the auditor's terminal, whose key never comes here."""

from datetime import date, datetime

from msgspec import Struct

from engine.refusal import Facts, Refusal
from engine.streams import day as days
from ledger.api.queries import AUDIT, Query
from ledger.api.results.report import Head
from ledger.audit.strays import STRAY
from ledger.audit.verify import extent, verify
from ledger.log.codec import damaged, to_entry
from ledger.reports.postings import at_the_close
from ledger.state.periods import read_days
from ledger.state.snapshot import Snapshot


class CheckedHead(Struct):
    """A head whose entry matches its hash, and so may be sealed."""

    casino: str
    head: Head
    at: datetime


class DayExport(Struct):
    """Gaming days that verify. Their entries are those after `follows`, up to `last`."""

    period: str
    days: list[date]
    shifts: list[str]
    not_signed_off: list[date]
    follows: Head
    last: CheckedHead


def checked_head(pit: Snapshot, position: int) -> CheckedHead:
    row = next(pit.rows(position, position), None)
    if row is None:
        raise damaged(position, "is missing")
    return CheckedHead(pit.casino.name, Head(to_entry(row).position, row.hash), pit.now)


class ExportDay(Query[DayExport], frozen=True):
    roles = AUDIT
    day: str | None = None

    def answer(self, pit: Snapshot) -> DayExport:
        period = pit.period(self.day and read_days(self.day)[0])
        dates = sorted({days.day_of(shift.name) for shift in period.shifts})
        if not dates:
            raise Refusal("unknown-day", f"No shift opened in {period.name}.", Facts("list-shifts"))
        first, last = extent(pit, period.shifts, *map(days.stream, dates))
        made = [each for each in pit.casino.adjustments if each.said.dated in period.days]
        last = max(
            [last, *(each.position for each in made), *(each.entry.position for each in at_the_close(pit, period))]
        )
        # Stray entries stay in the log for good, and the bundle shows them.
        if findings := [each for each in verify(pit.store, first=first, last=last).findings if each.kind != STRAY]:
            raise Refusal(
                "damaged-entry",
                f"{period.name} does not verify, so it is not sealed: {findings[0].detail}",
                Facts("verify"),
            )
        return DayExport(
            period.name,
            dates,
            [shift.name for shift in period.shifts],
            sorted({days.day_of(shift.name) for shift in period.shifts if not shift.signed_off}),
            checked_head(pit, first - 1).head,
            checked_head(pit, last),
        )


class CheckHead(Query[CheckedHead], frozen=True):
    cost = "tiny"
    roles = AUDIT

    def answer(self, pit: Snapshot) -> CheckedHead:
        return checked_head(pit, pit.position)
