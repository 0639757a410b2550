"""A verification."""

from cli.render.document import Figures, Grid, Outline, columns, rows
from ledger.api.results.log import Verification
from ledger.api.results.report import Report


def flaws(found: Verification) -> Grid:
    shown = columns(position="Entry") + columns("table", "round", "kind", "detail")
    return Grid("Findings", shown, rows(found.findings), note=f"And {found.unlisted:,} more." if found.unlisted else "")


def verification(report: Report[Verification], *, signers: list[str]) -> Outline:
    found = report.figures
    checked = Figures(
        "What was checked",
        [
            ("From entry", found.first),
            ("Entries", found.entries),
            ("Commands decided again", found.commands),
            ("Rounds decided again", found.rounds),
            ("Seals, by their keys", ", ".join(signers) or "none, so a cut or wholly rewritten log would not show"),
        ],
        f"The entries before {found.first} were taken on trust." if found.first > 1 else "",
    )
    return Outline("Verification of the log", [checked, flaws(found)], ("Auditor",))
