"""The reconciliation."""

from cli.render.document import Grid, Outline, Section, columns, rows
from cli.render.layouts import judged
from cli.render.layouts.judged import TABLE
from cli.render.layouts.shifts import standing
from ledger.api.results.report import Report
from ledger.api.results.sheets import SheetLine
from ledger.reports.reconcile import Reconciliation


def reconciliation(report: Report[Reconciliation], *, in_full: bool = True) -> Outline:
    found = report.figures
    sections: list[Section] = [*judged.morning(found), *judged.picture(found, found.tables)]
    if in_full:
        sections += [
            *judged.against_the_log(found, found.tables, several_shifts="/" not in found.shift, ways_on=True),
            *_sums(found.tables),
        ]
    return Outline(f"Reconciliation, {found.shift} ({standing(found.status, found.signed_off_by)})", sections)


def _sums(tables: list[SheetLine]) -> list[Section]:
    tray = columns(
        opener="Opener",
        fills="+ Fills",
        credits="- Credits",
        buy_ins="- Buy-ins",
        markers_issued="- Markers",
        markers_repaid_chips="+ Repaid",
        win_logged="+ Win by the log",
        tray_expected="= Expected",
    )
    box = columns(buy_ins="Buy-ins", markers_repaid_cash="+ Repaid in cash", box_expected="= Expected")
    blind = "Counts are blind: an expected figure is shown once its count is stored."
    return [
        Grid("What each tray should hold", TABLE + tray, rows(line for line in tables if not line.money_only)),
        Grid("What each box should hold", TABLE + box, rows(tables), note=blind),
    ]
