"""Game protection: every kind of lead, over one reading of the period."""

from collections.abc import Iterable

from engine.accounting.money import Currency
from ledger.analysis.counting import Counting
from ledger.analysis.decks import Decks
from ledger.analysis.incidents import Incidents
from ledger.analysis.leads import Lead, Lookout, Sifted, sift
from ledger.analysis.record import Opening, openings, period
from ledger.analysis.winning import Winning
from ledger.reports.model import Grid, Report, Row, Verdict, columns
from ledger.state.snapshot import Clerk

_LEADS = (
    "A lead is a reason to look, and shows nobody's intent: luck, habit, training or a keying error may explain it. "
    "The chance given is at most how often a clean floor would give a lead of that kind as strong."
)
_CHECKS = "Too few hands means that no test was made, which clears nobody. --days gathers more."


def keep_watch(floor: Iterable[Opening], currency: Currency) -> dict[Lookout, Sifted]:
    lookouts: list[Lookout] = [Counting(currency), Winning(currency), Incidents(currency), Decks()]
    for opening in floor:
        for lookout in lookouts:
            lookout.add(opening)
    return {lookout: sift(lookout.trials()) for lookout in lookouts}


def watch_report(clerk: Clerk, typed: str | None, days: int = 1) -> Report:
    name, shifts = period(clerk, typed, days)
    found = keep_watch(openings(clerk, shifts), clerk.currency)
    leads = [_lead(lookout, lead) for lookout, sifted in found.items() for lead in sifted.leads]
    checks = [_check(lookout, sifted) for lookout, sifted in found.items()]
    too_few = [
        {"kind": lookout.kind, "subject": trial.subject, "sample": trial.sample, "unit": trial.unit}
        for lookout, sifted in found.items()
        for trial in dict.fromkeys(sifted.too_few)
    ]
    sections = [
        Grid("Leads", columns("subject", "evidence"), leads, "leads", note=_LEADS * bool(leads)),
        Grid(
            "What was tested",
            columns("check", "tests", "leads", too_few="Too few hands", needs="A test needs"),
            checks,
            "checks",
            note=_CHECKS,
        ),
    ]
    verdict = _verdict(len(leads), sum(sifted.tests for sifted in found.values()))
    return clerk.report(f"Game protection, {name}", sections, {"period": name, "too_few": too_few}, verdict)


def _verdict(leads: int, tests: int) -> Verdict:
    if leads:
        return Verdict("warn", f"{_many(leads, 'lead')} to look into, from {_many(tests, 'test')}.")
    if tests:
        return Verdict("good", f"No leads, from {_many(tests, 'test')}.")
    return Verdict("warn", "Too few hands to test anything.")


def _many(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def _lead(lookout: Lookout, lead: Lead) -> Row:
    trial = lead.trial
    odds = "under 1 in a million" if lead.chance < 1e-6 else f"1 in {float(f'{1 / lead.chance:.2g}'):,.0f}"
    return {
        "kind": lookout.kind,
        "subject": trial.subject,
        "evidence": f"{lookout.title}, over {trial.sample:,} {trial.unit}. {trial.evidence} "
        f"By chance: {odds}, allowing for {_many(lead.tests, 'test')}.",
        "sample": trial.sample,
        "unit": trial.unit,
        "tests": lead.tests,
        "chance": lead.chance,
    }


def _check(lookout: Lookout, sifted: Sifted) -> Row:
    return {
        "kind": lookout.kind,
        "check": lookout.title,
        "tests": sifted.tests,
        "leads": len(sifted.leads),
        "too_few": len(sifted.too_few),
        "needs": lookout.needs,
    }
