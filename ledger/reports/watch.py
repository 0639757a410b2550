"""Game protection: what is worth a look, and what was tested to find it."""

from msgspec import Struct

from ledger.analysis.leads import Lead, Lookout, Sifted
from ledger.analysis.lookouts import keep_watch
from ledger.analysis.played import openings
from ledger.api.queries import AUDIT, Days, Query
from ledger.api.results.report import Report, Verdict
from ledger.narration.phrases import counted
from ledger.reports.periods import reported
from ledger.state.snapshot import Snapshot


class Untested(Struct):
    kind: str
    subject: str
    sample: int
    unit: str


class LeadLine(Untested):
    evidence: str
    tests: int
    chance: float


class CheckLine(Struct):
    kind: str
    check: str
    tests: int
    leads: int
    too_few: int
    needs: str


class GameProtection(Struct):
    period: str
    leads: list[LeadLine]
    checks: list[CheckLine]
    too_few: list[Untested]


class ReportWatch(Query[Report[GameProtection]], frozen=True):
    roles = AUDIT
    period: str | None = None
    days: Days = 1

    def answer(self, pit: Snapshot) -> Report[GameProtection]:
        pit, period = pit.over(self.period, self.days)
        found = keep_watch(openings(pit, period.shifts), pit.currency)
        leads = [_lead(lookout, lead) for lookout, sifted in found.items() for lead in sifted.leads]
        checks = [_check(lookout, sifted) for lookout, sifted in found.items()]
        too_few = [
            Untested(lookout.kind, trial.subject, trial.sample, trial.unit)
            for lookout, sifted in found.items()
            for trial in dict.fromkeys(sifted.too_few)
        ]
        verdict = _verdict(len(leads), sum(sifted.tests for sifted in found.values()))
        return reported(pit, period, GameProtection(period.name, leads, checks, too_few), verdict)


def _verdict(leads: int, tests: int) -> Verdict:
    if leads:
        return Verdict("warn", f"{counted(leads, 'result')} to look into, from {counted(tests, 'test')}.")
    if tests:
        return Verdict("good", f"Nothing to look into, from {counted(tests, 'test')}.")
    return Verdict("warn", "Too few hands to test anything.")


def _lead(lookout: Lookout, lead: Lead) -> LeadLine:
    trial = lead.trial
    odds = "under 1 in a million" if lead.chance < 1e-6 else f"1 in {float(f'{1 / lead.chance:.2g}'):,.0f}"
    return LeadLine(
        kind=lookout.kind,
        subject=trial.subject,
        evidence=f"{lookout.title}, over {trial.sample:,} {trial.unit}. {trial.evidence} "
        f"By chance: {odds}, allowing for {counted(lead.tests, 'test')}.",
        sample=trial.sample,
        unit=trial.unit,
        tests=lead.tests,
        chance=lead.chance,
    )


def _check(lookout: Lookout, sifted: Sifted) -> CheckLine:
    return CheckLine(
        kind=lookout.kind,
        check=lookout.title,
        tests=sifted.tests,
        leads=len(sifted.leads),
        too_few=len(sifted.too_few),
        needs=lookout.needs,
    )
