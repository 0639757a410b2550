"""Who needs a look."""

from cli.render.document import Grid, Outline, Section, columns
from ledger.api.results.report import Report
from ledger.reports.people import People

_A_LOOK = "A name here is a reason to look. Luck, poor paying or a misread tape can put an honest person on it."
_THE_REST = "A tray counts for everyone who dealt at it or signed its count, so one shortage is in several rows."


def people(report: Report[People]) -> Outline:
    found, shown = report.figures, columns("name", "role", "evidence")
    flagged = [
        {"name": each.name, "role": each.role, "evidence": f"{each.evidence} To settle it: {each.settles}"}
        for each in found.people
        if each.flagged
    ]
    sections: list[Section] = [Grid("Who needs a look", shown, flagged, note=_A_LOOK)] if flagged else []
    others = [
        {"name": each.name, "role": each.role, "evidence": each.evidence} for each in found.people if not each.flagged
    ]
    sections.append(Grid("Everyone else" if flagged else "Everyone", shown, others, note=_THE_REST if others else ""))
    return Outline(f"People, {found.period}", sections, ("Auditor",))
