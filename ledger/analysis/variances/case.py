"""One closed table under judgement: its variances, and what the log can say of the time in which each arose."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

from engine.accounting.reconcile import reconcile, spans
from engine.controls.findings import opener_variance
from engine.log import Entry
from engine.streams.slip import Slip
from engine.table import table_events as e
from engine.table.history import History, histories
from engine.table.state import Table
from ledger.analysis.variances.keying_errors import Leg
from ledger.state.snapshot import Snapshot


def legs_of(table: Table, *, at_the_close: bool = False) -> dict[int, Leg]:
    """By the number of each stretch that was logged and has been counted."""
    rounds = Counter[int]()
    for stint in table.tallies.stints:
        rounds[stint.stretch] += stint.rounds
    return {
        span.number: Leg(
            table.tallies.swings_at_close[span.number] if at_the_close else span.swing,
            rounds[span.number],
            span.stretch.stakes,
        )
        for span in spans(table)
        if span.stretch.logged
    }


def _without_padding(leg: Leg, idle: Mapping[int, int]) -> Leg:
    """About one box in eleven pushes. More than one in five are not believed, since they cost nothing to invent."""
    moved = {bet: boxes - idle.get(bet, 0) for bet, boxes in leg.stakes.items()}
    stakes = {bet: boxes + min(idle.get(bet, 0), boxes // 4) for bet, boxes in moved.items() if boxes > 0}
    return Leg(leg.swing, round(leg.rounds * sum(stakes.values()) / max(sum(leg.stakes.values()), 1)), stakes)


class Case:
    def __init__(self, pit: Snapshot, table: Table) -> None:
        self.pit, self.table, self.show, self.word = pit, table, pit.currency.show, pit.currency.word
        self.shift, sheet = pit.shift(table.opened.shift), reconcile(table)
        self.tray, self.box, self.legs = sheet.tray_variance, sheet.box_variance, legs_of(table)
        if pit.revision_of(self.shift).discounts_idle_bets:
            self.legs = {at: _without_padding(leg, table.stretches[at].idle) for at, leg in self.legs.items()}
        self.opener_variance = opener_variance(pit, table)
        settings = pit.casino.settings_at(table.counts[0].position)
        self.chips, self.large, self.whole = settings.chips, settings.large, pit.currency.whole(1)
        self.notes = [10 * self.whole, 50 * self.whole, 100 * self.whole]

    @cached_property
    def entries(self) -> list[Entry]:
        return self.pit.entries(self.table.stream)

    @cached_property
    def _between_rounds(self) -> list[Entry]:
        return self.pit.entries(self.table.stream, round=0)

    @cached_property
    def _histories(self) -> list[History]:
        return [history for history in histories(self.entries).values() if history.settled and not history.void]

    def share_of(self, stretches: Sequence[int]) -> float:
        """Of the chances for something to go wrong. A stretch with no rounds still has some."""
        rounds = {number: leg.rounds + 5 for number, leg in self.legs.items()}
        return sum(rounds.get(number, 0) for number in stretches) / sum(rounds.values()) if rounds else 1

    def events(self, *kinds: type[Any], within: Sequence[int] | None = None) -> list[tuple[Entry, Any]]:
        """Those outside the rounds that still stand."""
        return [
            (entry, event)
            for entry in self._between_rounds
            if entry.position not in self.table.reversed and (within is None or self.table.stretch_of(entry) in within)
            for event in entry.events
            if isinstance(event, kinds)
        ]

    def buy_ins(self, within: Sequence[int] | None = None) -> list[tuple[Entry, e.ChipsBought]]:
        return self.events(e.ChipsBought, within=within)

    def rounds(self, stretches: Sequence[int]) -> list[History]:
        return [history for history in self._histories if self.table.stretch_of(history.calls[-1]) in stretches]

    @property
    def unsigned_slips(self) -> list[Slip]:
        slips = map(self.pit.slip, self.shift.slips)
        return [slip for slip in slips if slip.table == self.table.name and (slip.void or "dealer" in slip.awaits)]

    def doubt_of_the_opener(self, shift: int) -> float:
        """How much likelier than usual it is to be wrong by this. The last closer is a second count of its chips."""
        opening = self.table.opened
        if opening.previous is None:
            return 0.6
        before = self.pit.opening(opening.previous)
        if not opening.carried:
            return 0.02
        if not before.logged:
            return 0.6
        return 100 if 3 * abs(before.tallies.swings_at_close[-1] + shift) < abs(shift) else 0.005

    def hands_in_the_tray(self, stretches: Sequence[int]) -> list[datetime]:
        """When chips were handled outside a round, and the dealer changed."""
        return [
            entry.stamp.time
            for entry, _ in self.events(e.DealerChanged, e.FillReceived, e.CreditSent, within=stretches)
        ]

    def out_of_pocket(self, stretches: Sequence[int]) -> list[datetime]:
        """When each player first lost chips that the log had not seen them get."""
        carried = self.table.opened.carried.players if self.table.opened.carried else {}
        chips, moments = Counter({name: player.position for name, player in carried.items()}), dict[str, datetime]()
        for entry in self.entries:
            for event in entry.events:
                if isinstance(event, e.ChipsBought | e.MarkerIssued | e.PlayerSeated):
                    chips[event.player] += event.brought if isinstance(event, e.PlayerSeated) else event.amount
                elif isinstance(event, e.RoundSettled):
                    for result in event.results:
                        chips[result.player] += result.net
                        if chips[result.player] < 0 and self.table.stretch_of(entry) in stretches:
                            moments.setdefault(result.player, entry.stamp.time)
        return list(moments.values())
