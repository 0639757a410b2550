"""The accountant's reports."""

from collections.abc import Sequence
from datetime import datetime, time

from msgspec.structs import asdict

from cli.render.cells import show
from cli.render.document import Cells, Chart, Grid, Outline, Section, columns, rows, subtotalled
from engine.accounting.books import ACCOUNTS, IN_CREDIT
from engine.refusal import listed
from ledger.api.results.books import (
    AccountLine,
    BridgeLine,
    Held,
    Hold,
    Journal,
    LargeCash,
    SummarisedJournal,
    TrialBalance,
)
from ledger.api.results.report import Report


def _left_out(tables: list[str]) -> str:
    return f"Counts are blind, so a table is left out until its box is counted: {listed(tables)}." if tables else ""


def journal(report: Report[Journal]) -> Outline:
    figures, shown = (
        report.figures,
        columns("day", position="Entry") + columns("table", "debit", "credit", "amount", "detail"),
    )
    grid = Grid("Journal", shown, rows(figures.journal), note=_left_out(figures.left_out))
    return Outline(f"Journal, {figures.period}", [grid])


def summarised_journal(report: Report[SummarisedJournal]) -> Outline:
    figures = report.figures
    lines = [
        asdict(line) | {"code": line.code or "", "reference": f"PIT-{line.day:%Y%m%d}"} for line in figures.journal
    ]
    shown = columns(day="Date", reference="Reference", code="Account code", account="Description") + columns(
        "debit", "credit"
    )
    totals = {
        "debit": sum(line.debit for line in figures.journal),
        "credit": sum(line.credit for line in figures.journal),
    }
    grid = Grid("Journal", shown, lines, totals, _left_out(figures.left_out))
    return Outline(f"Summarised journal, {figures.period}", [grid], bare=True, missing=grid.note)


def _account(line: AccountLine) -> Cells:
    side = -1 if line.account in IN_CREDIT else 1
    balances = {"opening": side * line.opening + 0, "closing": side * line.closing + 0}
    return asdict(line) | balances | {"code": line.code or "", "account": line.account + (" (Cr)" if side < 0 else "")}


def _bridge(title: str, tab: str, lines: list[BridgeLine]) -> Grid:
    *steps, last = rows(lines)
    return Grid(
        title,
        columns(what="", amount="Amount"),
        [step for step in steps if step["amount"] or step is steps[0]],
        last,
        tab=tab,
    )


def trial_balance(report: Report[TrialBalance]) -> Outline:
    figures = report.figures
    accounts = sorted([*figures.accounts, *figures.unmoved], key=lambda line: ACCOUNTS.index(line.account))
    shown = columns(
        "account", *(["code"] if any(line.code for line in accounts) else []), "opening", "debits", "credits", "closing"
    )
    note = (
        "Each balance is on its account's usual side: a credit where it says (Cr), and otherwise a debit. So a win is "
        "positive, a loss negative, and a shortage adds to over and short. The cage and the floats show only what the "
        f"pit has moved since its first day. {_left_out(figures.left_out)}"
    )
    return Outline(
        f"Trial balance, {figures.period}",
        [
            Grid("Accounts", shown, list(map(_account, accounts)), asdict(figures.totals), note.strip()),
            _bridge("From the game sheets' win to the books'", "Win bridge", figures.win_bridge),
            _bridge("From the game sheets' fills to the cage's", "Fills bridge", figures.fills_bridge),
        ],
    )


def _beside(lines: Sequence[Held], before: Sequence[Held], *keys: str) -> list[Cells]:
    earlier = {tuple(row[key] for key in keys): row for row in rows(before)}
    return [row | _as_before(earlier.get(tuple(row[key] for key in keys), {})) for row in rows(lines)]


def _as_before(row: Cells) -> Cells:
    return {"win_before": row.get("win_adjusted"), "hold_before": row.get("hold_adjusted_percent")}


def hold(report: Report[Hold]) -> Outline:
    held, before = report.figures, report.figures.before
    figures = columns("drop", "win", hold_percent="Hold %", boxes="Boxes", uncounted="Not yet counted")
    if held.totals.year.adjustments or before.total.adjustments:
        figures += columns("adjustments", win_adjusted="Win, adjusted", hold_adjusted_percent="Hold %, adjusted")
    beside = figures + columns(win_before="Win before", hold_before="Hold % before")
    total, note = asdict(held.totals.day) | _as_before(asdict(before.total)), f"Before is {before.period}."
    tables = Grid(
        "By table", columns("table") + beside, _beside(held.tables, before.tables, "table", "game"), total, note
    )
    sections: list[Section] = [
        subtotalled(tables, "game", held.games.day),
        Grid("By shift", columns("shift") + beside, _beside(held.shifts, before.shifts, "shift"), total),
    ]
    if len(held.days) > 1:
        points = [
            (datetime.combine(each.day, time()), each.hold_percent)
            for each in held.days
            if each.hold_percent is not None
        ]
        sections.append(
            Chart(
                "Hold %, day by day",
                points,
                f"In all: {show(held.totals.day.hold_percent)}. Before: {show(before.total.hold_percent)}.",
            )
        )
        sections.append(Grid("By day", columns("day") + figures, rows(held.days), asdict(held.totals.day)))
    for title, lines, games, its_total in (
        ("Month to date", held.month_to_date, held.games.month, held.totals.month),
        ("Year to date", held.year_to_date, held.games.year, held.totals.year),
    ):
        if lines != held.tables or len(held.days) < 2:
            sections.append(
                subtotalled(Grid(title, columns("table") + figures, rows(lines), asdict(its_total)), "game", games)
            )
    return Outline(f"Hold, {held.period}", sections)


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
