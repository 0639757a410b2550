"""A verification."""

from msgspec.structs import asdict

from cli.render.document import Figures, Grid, Outline, columns
from cli.render.ways_on import with_way_on
from ledger.api.results.log import Verification
from ledger.api.results.report import Report


def flaws(found: Verification) -> Grid:
    shown = columns(position="Entry") + columns("table", "round", "kind", "detail")
    lines = [asdict(flaw) | {"detail": with_way_on(flaw.detail, flaw.way_on)} for flaw in found.findings]
    return Grid("Findings", shown, lines, note=f"And {found.unlisted:,} more." if found.unlisted else "")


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
