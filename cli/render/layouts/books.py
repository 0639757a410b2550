"""The accountant's reports."""

from msgspec.structs import asdict

from cli.render.document import Grid, Outline, columns, rows, subtotalled
from engine.refusal import listed
from ledger.api.results.books import Hold, Journal, LargeCash, TrialBalance
from ledger.api.results.report import Report


def _left_out(tables: list[str]) -> str:
    return f"Counts are blind, so a table is left out until its box is counted: {listed(tables)}." if tables else ""


def journal(report: Report[Journal]) -> Outline:
    figures, shown = report.figures, columns(position="Entry") + columns("table", "debit", "credit", "amount", "detail")
    grid = Grid("Journal", shown, rows(figures.journal), note=_left_out(figures.left_out))
    return Outline(f"Journal, {figures.period}", [grid])


def trial_balance(report: Report[TrialBalance]) -> Outline:
    figures, shown = report.figures, columns("account", "debits", "credits", "balance")
    grid = Grid("Accounts", shown, rows(figures.accounts), asdict(figures.totals), _left_out(figures.left_out))
    return Outline(f"Trial balance, {figures.period}", [grid])


def hold(report: Report[Hold]) -> Outline:
    held = report.figures
    shown = columns("table", "drop", "win", hold_percent="Hold %", boxes="Boxes", uncounted="Not yet counted")
    periods = [
        ("The day", held.tables, held.games.day, held.totals.day),
        ("Month to date", held.month_to_date, held.games.month, held.totals.month),
        ("Year to date", held.year_to_date, held.games.year, held.totals.year),
    ]
    return Outline(
        f"Hold by table, {held.day}",
        [
            subtotalled(Grid(title, shown, rows(tables), asdict(total)), "game", games)
            for title, tables, games, total in periods
        ],
    )


def large_cash(report: Report[LargeCash]) -> Outline:
    note = "Buy-ins, and markers repaid in cash, at the tables only. Add the cage's figures before filing anything."
    grid = Grid(
        "Cash in", columns("player", "name", "cash_in", "tables", "large"), rows(report.figures.players), note=note
    )
    return Outline(f"Large cash, {report.figures.day}", [grid])
