"""The trial balance."""

from msgspec.structs import asdict

from cli.render.document import Cells, Grid, Outline, columns, rows
from cli.render.layouts.journal import left_out
from engine.accounting.books import ACCOUNTS, IN_CREDIT
from ledger.api.results.report import Report
from ledger.reports.balance import AccountLine, BridgeLine, TrialBalance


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
        f"pit has moved since its first day. {left_out(figures.left_out)}"
    )
    return Outline(
        f"Trial balance, {figures.period}",
        [
            Grid("Accounts", shown, list(map(_account, accounts)), asdict(figures.totals), note.strip()),
            _bridge("From the game sheets' win to the books'", "Win bridge", figures.win_bridge),
            _bridge("From the game sheets' fills to the cage's", "Fills bridge", figures.fills_bridge),
        ],
    )
