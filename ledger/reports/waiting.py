"""What waits for a second person: grants of authority, and all that has left the house on one person's word."""

from decimal import Decimal

from msgspec import Struct

from ledger.api.queries import AUDIT, Query
from ledger.api.results.report import Report
from ledger.api.results.sheets import InViewLine
from ledger.narration.of_concerns import outlays
from ledger.reports.verdict import in_view_lines
from ledger.state.snapshot import Snapshot


class OpenGrants(Struct):
    grants: list[InViewLine]


class ListGrants(Query[Report[OpenGrants]], frozen=True):
    roles = AUDIT

    def answer(self, pit: Snapshot) -> Report[OpenGrants]:
        from ledger.analysis.grounds.grants import grouped, open_grants

        return pit.report(OpenGrants(in_view_lines(pit, grouped(open_grants(pit, pit.position)))))


class WordLine(Struct):
    name: str
    amount: Decimal
    detail: str
    due: bool
    """It is past the limit, and will be a concern unless it is confirmed."""


class Unconfirmed(Struct):
    limit: Decimal
    people: list[WordLine]


class ListUnconfirmed(Query[Report[Unconfirmed]], frozen=True):
    roles = AUDIT

    def answer(self, pit: Snapshot) -> Report[Unconfirmed]:
        from ledger.analysis.grounds.inquiry import Inquiry
        from ledger.analysis.grounds.word import unconfirmed

        inquiry = Inquiry(pit, pit.shift())
        lines = [
            WordLine(
                name, pit.money(word.total()), outlays(word.most_common(), pit.currency), word.total() > inquiry.limit
            )
            for name, word in unconfirmed(inquiry).running.items()
            if word.total()
        ]
        return pit.report(Unconfirmed(pit.money(inquiry.limit), sorted(lines, key=lambda line: -line.amount)))
