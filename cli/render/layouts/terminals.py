"""The terminals."""

from cli.render.document import Grid, Outline, columns, rows
from ledger.api.results.report import Report
from ledger.reports.terminals import TerminalList


def terminal_list(report: Report[TerminalList]) -> Outline:
    found, shown = report.figures, columns("name", "status", "read_only", "added_by")
    note = f"The server's fingerprint is {found.fingerprint}" if found.fingerprint else ""
    empty = "None. `pitbook terminal add NAME` adds one."
    return Outline("Terminals", [Grid("Terminals", shown, rows(found.terminals), note=note, empty=empty)])
