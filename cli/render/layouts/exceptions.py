"""The exceptions."""

from cli.render.document import Grid, Outline, Section, columns, rows
from ledger.api.results.report import Report
from ledger.reports.exceptions import ExceptionList
from ledger.reports.shift import InFull


def exception_list(report: Report[ExceptionList]) -> Outline:
    return Outline(f"Exceptions, {report.figures.period}", exception_sections(report.figures), ("Auditor",))


def exception_sections(found: InFull | ExceptionList) -> list[Section]:
    dated = columns("day") if isinstance(found, ExceptionList) else []
    shown = dated + columns(position="Entry") + columns("time", "table", "kind", "detail", "by")
    signers = columns("name", "corrections", moved="Money moved")
    keyers = columns("name", "typos", reopened="After settling", moved="Money moved", to_players="To the players")
    note = "To the players is what they gained over what was first keyed as paid. Honest typos go both ways."
    return [
        Grid("Exceptions", shown, rows(found.exceptions)),
        Grid("Corrections by signer", signers, rows(found.corrections_by_signer)),
        *([Grid("Typos by keyer", keyers, rows(found.typos_by_keyer), note=note)] if found.typos_by_keyer else []),
    ]
