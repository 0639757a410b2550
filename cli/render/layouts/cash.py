"""Large cash."""

from cli.render.document import Grid, Outline, columns, rows
from ledger.api.results.report import Report
from ledger.reports.cash import LargeCash


def large_cash(report: Report[LargeCash]) -> Outline:
    found = report.figures
    note = "Buy-ins, and markers repaid in cash, at the tables only. Add the cage's figures before filing anything."
    near = "Guests who follow each other at a seat may be one person, keeping under the threshold. Ask surveillance."
    each = columns("day", "time", "player", "table", "seat", "kind", "amount", by="Staff", position="Entry")
    return Outline(
        f"Large cash, {found.period}",
        [
            Grid(
                "Cash in",
                columns("day", "player", "name", "cash_in", "tables", "large"),
                rows(found.players),
                note=note,
            ),
            Grid(
                "Just under the threshold",
                columns("day", "table", "seat", "players", "amounts", "total"),
                rows(found.just_under),
                note=near if found.just_under else "",
            ),
            Grid("Each transaction", each, rows(found.transactions)),
        ],
    )
