"""What may be sealed. The seal itself is made at the auditor's terminal, whose key never comes here."""

from engine.refusal import Facts, Refusal
from engine.streams import day as days
from ledger.api.results.log import CheckedHead, DayExport
from ledger.api.results.report import Head
from ledger.audit.verify import extent, verify
from ledger.log.codec import damaged, to_entry
from ledger.reports.shift import day_report, shift_report
from ledger.state.snapshot import Snapshot


def checked_head(pit: Snapshot, position: int) -> CheckedHead:
    row = next(pit.rows(position, position), None)
    if row is None:
        raise damaged(position, "is missing")
    return CheckedHead(pit.casino.name, Head(to_entry(row).position, row.hash), pit.now)


def day_export(pit: Snapshot, typed: str | None) -> DayExport:
    day = pit.day_named(typed)
    report, shifts = day_report(pit, str(day.day)), [shift_report(pit, name) for name in day.shifts]
    first, last = extent(pit, list(day.shifts.values()), days.stream(day.day))
    if findings := verify(pit.store, first=first, last=last).findings:
        raise Refusal(
            "damaged-entry", f"{day.day} does not verify, so it is not sealed: {findings[0].detail}", Facts("verify")
        )
    return DayExport(
        day.day, day.signed_off, checked_head(pit, first - 1).head, checked_head(pit, last), report, shifts
    )
