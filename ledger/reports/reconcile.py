"""The counts against the log, and what could explain a variance."""

from datetime import datetime

from msgspec.structs import asdict

from engine.commands.audit import shift_under_audit
from engine.controls.findings import Status
from ledger.api.queries import AUDIT, Query
from ledger.api.results.report import Report
from ledger.api.results.sheets import Judged, SheetLine
from ledger.reports.periods import reported
from ledger.reports.review import Review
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


class Reconcile(Query[Report[Reconciliation]], frozen=True):
    roles = AUDIT
    shift: str | None = None

    def answer(self, pit: Snapshot) -> Report[Reconciliation]:
        pit, period = pit.over(shift_under_audit(pit, self.shift).name)
        review = Review(pit, period.shifts)
        review.judge()
        figures = Reconciliation(
            **asdict(judged(review)),
            **asdict(review.line_of(review.shifts[0])),
            reconciled=not review.outstanding,
            tables=review.lines,
        )
        return reported(pit, period, figures, verdict(review))
