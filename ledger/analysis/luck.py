"""Luck or something else: each table's and each dealer's win against theoretical."""

from collections import defaultdict
from collections.abc import Iterable

from engine.table.history import History
from engine.table.state import Table
from ledger.analysis.odds import odds_of
from ledger.analysis.theory import Action, action_of, wagers


class Luck:
    def __init__(self) -> None:
        self.total = Action()
        self.tables = defaultdict[str, Action](Action)
        self.dealers = defaultdict[str, Action](Action)

    def add(self, table: Table, rounds: Iterable[History]) -> None:
        played = [history for history in rounds if history.settled and not history.void]
        if not played:
            return
        odds, at_the_table = odds_of(table.game.rules), self.tables[table.name]
        for history in played:
            action = action_of(wagers(history.events), -sum(history.paid.values()), odds)
            self.total.add(action)
            at_the_table.add(action)
            self.dealers[history.dealer or table.dealer].add(action)
