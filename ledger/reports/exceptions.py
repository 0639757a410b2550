"""The exception report."""

from msgspec import Struct

from engine.refusal import Facts
from ledger.api.queries import AUDIT, Query
from ledger.api.results.report import Report, Verdict
from ledger.reports.keying import TypoLine
from ledger.reports.periods import by_day, reported
from ledger.reports.review import review_of
from ledger.reports.unusual import ExceptionLine, Exceptions, SignerLine
from ledger.state.snapshot import Snapshot


class ExceptionList(Struct):
    period: str
    exceptions: list[ExceptionLine]
    corrections_by_signer: list[SignerLine]
    typos_by_keyer: list[TypoLine]


class ReportExceptions(Query[Report[ExceptionList]], frozen=True):
    roles = AUDIT
    period: str | None = None

    def answer(self, pit: Snapshot) -> Report[ExceptionList]:
        period = pit.period(self.period)
        exceptions = Exceptions(pit, period.first)
        for then, shifts in by_day(pit, period):
            review_of(then, shifts, exceptions=exceptions)
        if not period.one_shift:
            for each in pit.casino.adjustments:
                days = (each.said.dated,) if period.first == period.last else (each.said.dated, each.said.day)
                if (within := [day for day in days if day in period.days]) and (entry := pit.entry(each.position)):
                    exceptions.pit, exceptions.day = pit, within[0]
                    exceptions.add_entry(entry)
        lines = exceptions.lines
        said = (
            Verdict("warn", f"{len(lines)} to read.")
            if lines
            else Verdict("good", "No exceptions.", Facts("find-variances"))
        )
        return reported(
            pit,
            period,
            ExceptionList(period.name, lines, exceptions.by_signer, exceptions.typos.lines(pit.currency)),
            said,
        )
