"""The trial balance, and the way to it from the game sheets."""

from collections import Counter
from decimal import Decimal

from msgspec import Struct

from engine.accounting import books
from engine.refusal import Facts
from engine.streams.casino import Adjusted
from ledger.api.queries import AUDIT, Query
from ledger.api.results.report import Report, Verdict
from ledger.reports.periods import reported
from ledger.reports.postings import Postings, left_out, postings_before
from ledger.state.snapshot import Snapshot


class Sums(Struct):
    debits: Decimal
    credits: Decimal
    balance: Decimal


class AccountLine(Sums):
    """`balance` is the period's own movement. In it and the other two, a debit is positive."""

    account: str
    code: str | None
    opening: Decimal
    closing: Decimal


class BridgeLine(Struct):
    what: str
    amount: Decimal


class TrialBalance(Struct):
    period: str
    balanced: bool
    totals: Sums
    left_out: list[str]
    accounts: list[AccountLine]
    unmoved: list[AccountLine]
    """Those that have a balance, and no posting in the period."""
    win_bridge: list[BridgeLine]
    fills_bridge: list[BridgeLine]
    """The last line of each is the sum of the others."""


class ReportBalance(Query[Report[TrialBalance]], frozen=True):
    roles = AUDIT
    period: str | None = None

    def answer(self, pit: Snapshot) -> Report[TrialBalance]:
        codes = dict(pit.casino.settings.accounts)
        pit, period = pit.over(self.period)
        totals, earlier, money = (
            Postings(pit, period),
            postings_before(pit, period),
            pit.money,
        )
        debits, credits, accounts, unmoved = totals.debits, totals.credits, list[AccountLine](), list[AccountLine]()
        for account in sorted(books.ACCOUNTS):
            opening, moved = sum(each.balance(account) for each in earlier), totals.balance(account)
            sums = money(debits[account]), money(credits[account]), money(moved)
            line = AccountLine(*sums, account, codes.get(account), money(opening), money(opening + moved))
            if debits[account] or credits[account]:
                accounts.append(line)
            elif opening:
                unmoved.append(line)
        balanced = (
            debits.total() == credits.total() and not totals.balance(books.TRAY) and not totals.balance(books.BOX)
        )
        verdict = (
            Verdict("good", "Debits equal credits, and every counted tray and box is cleared.")
            if balanced
            else Verdict("bad", "The books do not balance.", Facts("verify-all"))
        )
        figures = TrialBalance(
            period.name,
            balanced,
            Sums(money(debits.total()), money(credits.total()), money(debits.total() - credits.total())),
            left_out(totals.summaries),
            accounts,
            unmoved,
            *([BridgeLine(what, money(amount)) for what, amount in bridge.items()] for bridge in _bridges(totals)),
        )
        return reported(pit, period, figures, verdict)


def _bridges(totals: Postings) -> tuple[dict[str, int], dict[str, int]]:
    counted = [each for each in totals.summaries if each.win is not None]
    adjusted, by_slips = Counter[str](), Counter[str]()
    for owned in totals.away:
        for account, amount in owned.postings:
            if isinstance(owned.entry.events[0], Adjusted):
                adjusted[account] += amount
            elif owned.table:
                by_slips[account] += amount
    win = {
        "Win on the game sheets": sum(each.win or 0 for each in counted),
        "Shortages of trays and boxes, which go to over and short": -sum(each.variance for each in counted),
        "Coupons and goodwill, which go to promotions": totals.balance(books.PROMOTIONS),
        "Adjustments for signed-off days": -adjusted[books.WIN],
        "Win in the books": -totals.balance(books.WIN),
    }
    fills = {
        "Fills on the game sheets": sum(each.fills for each in counted),
        "Less credits on the game sheets": -sum(each.credits for each in counted),
        "To the floats of closed tables": by_slips[books.FLOAT],
        "Still in transit, or at tables that are left out": totals.balance(books.TRANSIT),
    }
    lost = -by_slips[books.CAGE] - sum(fills.values())
    return win, fills | {
        "Chips that did not arrive": lost,
        "Chips that slips took out of the cage": -by_slips[books.CAGE],
    }
