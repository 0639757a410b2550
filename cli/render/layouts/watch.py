"""Game protection."""

from cli.render.document import Grid, Outline, columns, rows
from ledger.api.results.report import Report
from ledger.reports.watch import GameProtection

_LEADS = (
    "A lead is a reason to look, and shows nobody's intent: luck, habit, training or a keying error may explain it. "
    "The chance given is at most how often a clean floor would give a lead of that kind as strong."
)


_CHECKS = "Too few hands means that no test was made, which clears nobody. --days gathers more."


def game_protection(report: Report[GameProtection]) -> Outline:
    found = report.figures
    leads = Grid("Leads", columns("subject", "evidence"), rows(found.leads), note=_LEADS if found.leads else "")
    shown = columns("check", "tests", "leads", too_few="Too few hands", needs="A test needs")
    return Outline(
        f"Game protection, {found.period}", [leads, Grid("What was tested", shown, rows(found.checks), note=_CHECKS)]
    )
