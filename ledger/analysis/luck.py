"""Luck or something else: each table's and each dealer's win against theoretical."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from engine.table.history import History
from engine.table.state import Table
from ledger.analysis.odds import odds_of
from ledger.analysis.theory import Action, action_of, wagers
from ledger.reports.model import Grid, Row, Section, columns
from ledger.state.snapshot import Clerk

_HOW_TO_READ = (
    "Deviations is win less theoretical, in standard deviations; below zero, the players did better. "
    "Chance alone puts about 1 line in 20 beyond 2 either way, and 1 in 370 beyond 3; more where rounds are few. "
    "Theoretical assumes basic strategy. Staked leaves out doubles and splits."
)


class Luck:
    def __init__(self, clerk: Clerk) -> None:
        self.clerk = clerk
        self.tables = defaultdict[str, Action](Action)
        self.dealers = defaultdict[str, Action](Action)

    def add(self, table: Table, rounds: Iterable[History]) -> None:
        played = [history for history in rounds if history.settled and not history.void]
        if not played:
            return
        odds, at_the_table = odds_of(table.game.rules), self.tables[table.name]
        for history in played:
            action = action_of(wagers(history.events), -sum(history.paid.values()), odds)
            at_the_table.add(action)
            self.dealers[history.dealer or table.dealer].add(action)

    def sections(self) -> list[Section]:
        return [
            self._grid("table", self.tables, _HOW_TO_READ),
            self._grid("dealer", dict(sorted(self.dealers.items())), "The same rounds, by who dealt them."),
        ]

    def _grid(self, by: str, actions: Mapping[str, Action], note: str) -> Grid:
        total = Action()
        for action in actions.values():
            total.add(action)
        return Grid(
            f"Win against theoretical, by {by}",
            columns(by, "rounds", "staked", "win", "theoretical", "deviations"),
            [{by: name} | self._figures(action) for name, action in actions.items()],
            f"luck_by_{by}",
            self._figures(total),
            note if actions else "",
            empty="No rounds were logged.",
        )

    def _figures(self, action: Action) -> Row:
        money = self.clerk.money
        return {
            "rounds": action.rounds,
            "staked": money(action.staked),
            "win": money(action.win),
            "theoretical": money(round(action.theoretical)),
            "deviations": round(action.deviations, 1),
        }
