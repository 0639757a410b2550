"""The journal."""

from msgspec.structs import asdict

from cli.render.document import Grid, Outline, columns, rows
from engine.refusal import listed
from ledger.api.results.report import Report
from ledger.reports.journal import Journal, LedgerLine, SummarisedJournal


def left_out(tables: list[str]) -> str:
    return f"Counts are blind, so a table is left out until its box is counted: {listed(tables)}." if tables else ""


def journal(report: Report[Journal]) -> Outline:
    figures, shown = (
        report.figures,
        columns("day", position="Entry") + columns("table", "debit", "credit", "amount", "detail"),
    )
    grid = Grid("Journal", shown, rows(figures.journal), note=left_out(figures.left_out))
    return Outline(f"Journal, {figures.period}", [grid])


def _reference(line: LedgerLine) -> str:
    return f"PIT-{line.day:%Y%m%d}" + (f"-A{line.adjustment}" if line.adjustment else "")


def summarised_journal(report: Report[SummarisedJournal]) -> Outline:
    figures = report.figures
    lines = [asdict(line) | {"code": line.code or "", "reference": _reference(line)} for line in figures.journal]
    shown = columns(day="Date", reference="Reference", code="Account code", account="Description") + columns(
        "debit", "credit"
    )
    totals = {
        "debit": sum(line.debit for line in figures.journal),
        "credit": sum(line.credit for line in figures.journal),
    }
    grid = Grid("Journal", shown, lines, totals, left_out(figures.left_out))
    return Outline(f"Summarised journal, {figures.period}", [grid], bare=True, missing=grid.note)
