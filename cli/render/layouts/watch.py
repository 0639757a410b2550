"""Game protection."""

from cli.render.document import Grid, Outline, columns, rows
from ledger.api.results.report import Report
from ledger.reports.watch import GameProtection

_NO_PROOF = (
    "Each is a reason to look, and shows nobody's intent: luck, habit, training or a keying error may explain it. "
    "The chance given is at most how often a clean floor would give a result of that kind as strong."
)


_CHECKS = "Too few hands means that no test was made, which clears nobody. --days gathers more."


def game_protection(report: Report[GameProtection]) -> Outline:
    found = report.figures
    note = _NO_PROOF if found.leads else ""
    unusual = Grid("Worth a look", columns("subject", "evidence"), rows(found.leads), note=note)
    shown = columns("check", "tests", leads="Worth a look", too_few="Too few hands", needs="A test needs")
    return Outline(
        f"Game protection, {found.period}", [unusual, Grid("What was tested", shown, rows(found.checks), note=_CHECKS)]
    )
