"""The counts against the log, and what could explain a variance."""

from datetime import datetime

from msgspec.structs import asdict, replace

from engine.commands.audit import shifts_under_audit
from engine.controls.findings import Status, least_final
from ledger.api.queries import AUDIT, Query
from ledger.api.results.report import Report
from ledger.api.results.sheets import Judged, SheetLine
from ledger.reports.periods import reported
from ledger.reports.review import review_of
from ledger.reports.verdict import judged, verdict
from ledger.state.snapshot import Snapshot


class Reconciliation(Judged):
    shift: str
    status: Status
    opened: datetime
    closed: datetime | None
    signed_off_by: str | None
    reconciled: bool
    tables: list[SheetLine]
    reviews_through: int | None
    """The last position whose grants are in view, until the sign-off."""


class Reconcile(Query[Report[Reconciliation]], frozen=True):
    roles = AUDIT
    shift: str | None = None
    """Or a gaming day."""

    def answer(self, pit: Snapshot) -> Report[Reconciliation]:
        shifts = shifts_under_audit(pit, self.shift)
        pit, period = pit.over(shifts[0].name if len(shifts) == 1 else self.shift)
        review = review_of(pit, period.shifts)
        lines = list(map(review.line_of, review.shifts))
        whole = replace(
            lines[-1],
            shift=period.name,
            status=least_final(line.status for line in lines),
            opened=lines[0].opened,
            closed=lines[-1].closed if all(line.closed for line in lines) else None,
            signed_off_by=lines[-1].signed_off_by if all(line.signed_off_by for line in lines) else None,
        )
        figures = Reconciliation(
            **asdict(judged(review)),
            **asdict(whole),
            reconciled=not review.outstanding,
            tables=review.lines,
            reviews_through=review.reviews_through,
        )
        return reported(pit, period, figures, verdict(review))
