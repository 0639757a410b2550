"""What reconciles and should still be read: the ways in which each role could make a shortage disappear.

Every measure is a share of the setting `manager_above`, which is the casino's own word for a large amount.
"""

from collections.abc import Iterator

from msgspec.structs import asdict

from engine.accounting.reconcile import reconcile, spans, unlogged
from engine.controls.independence import who_worked, with_no_manager
from engine.pit import Pit
from engine.refusal import listed
from engine.streams import staff
from engine.streams.casino import SettingsChanged
from engine.streams.day import Concern, Shift
from engine.table.state import Table, label

_AMOUNTS = ("manager_above", "large_cash", "large_win", "tolerance")
_THRESHOLDS = (*_AMOUNTS, "large_cash_when", "typo_seconds", "controls")

_Found = tuple[str, int, str]
"""A table's concern: its kind, its amount and its detail."""


def concerns(pit: Pit, shift: Shift) -> list[Concern]:
    """The largest first. Those of a shift that is signed off are the ones that its auditor was shown."""
    if shift.signed_off:
        return shift.concerns or []
    return sorted(_Search(pit, shift).concerns(), key=lambda concern: -concern.amount)


class _Search:
    def __init__(self, pit: Pit, shift: Shift) -> None:
        self.pit, self.shift, self.show = pit, shift, pit.casino.currency.show
        self.tables = [pit.opening(stream) for stream in shift.openings]
        # Raising the setting in the shift must not hide anything.
        settings = [pit.casino.settings_at(position) for position in (shift.opened, shift.closed)]
        self.needs_a_manager = min(each.manager_above for each in settings)
        self.large = min(each.large for each in settings)
        self.played = {table.known_as(name) for table in self.tables for name in table.tallies.played}

    def concerns(self) -> Iterator[Concern]:
        checks = (self._cancelling, self._unlogged, self._vanished, self._rounds, self._markers, self._payments)
        for table in self.tables:
            for kind, amount, detail in (found for check in checks for found in check(table)):
                about = f"{label(table.stream)}: {detail}"
                yield Concern(self.shift.name, kind, table.stream, amount, about, table.name)
        yield from self._split_corrections()
        yield from self._voided_slips()
        yield from self._changes()
        for name in sorted(who_worked(self.pit, self.shift)):
            if self.pit.person(name).may_be("auditor"):
                yield Concern(
                    self.shift.name, "auditor-worked", name, 0, f"{name} is an auditor, and worked the shift."
                )

    def _cancelling(self, table: Table) -> Iterator[_Found]:
        swings = [span.swing for span in spans(table) if span.stretch.logged]
        hidden = min(sum(each for each in swings if each > 0), -sum(each for each in swings if each < 0))
        # Keying errors often go both ways, and seldom cancel to the chip.
        if hidden * (2 if sum(swings) else 10) >= self.large:
            signed = listed(self.pit.casino.currency.signed(each) for each in swings if each)
            yield "counts-cancel", hidden, f"its counts found {signed}, so {self.show(hidden)} cancels out."

    def _unlogged(self, table: Table) -> Iterator[_Found]:
        """A table that never logs hands is allowed more bad luck than one whose log was switched off."""
        previous = table.opened.previous and self.pit.opening(table.opened.previous)
        logs = any(stretch.logged for each in (table, previous) if each for stretch in each.stretches)
        swings = [reconcile(table).win_unlogged] if table.money_only else [span.swing for span in unlogged(table)]
        lost = -sum(each for each in swings if each < 0)
        if lost >= self.large * (1 if logs else 10 if table.money_only else 5):
            yield "unlogged-loss", lost, f"the tray lost {self.show(lost)} with no hand log to check it by."

    def _vanished(self, table: Table) -> Iterator[_Found]:
        figures = [
            (
                span.end.first - span.stretch.count.first - span.stretch.tray_change + span.stretch.afterthought,
                span.swing,
            )
            for span in spans(table)
            if span.stretch.logged
        ]
        gone = max(min(sum(now for _, now in figures), 0) - sum(first for first, _ in figures), 0)
        if table.drop_box.cash is not None and (short := reconcile(table).box_variance) is not None:
            gone += max(min(short, 0) - (short - table.drop_box.cash + table.drop_box.first), 0) * (
                not table.money_only
            )
        if 20 * gone >= self.large:
            how = "a recount, a late entry or a round keyed again"
            yield "shortage-vanished", gone, f"it would be {self.show(gone)} shorter but for {how}."

    def _rounds(self, table: Table) -> Iterator[_Found]:
        by_another, over_the_limit = dict[int, int](), dict[int, int]()
        for number in sorted({number for lost, number in table.tallies.costliest if 2 * lost >= self.large}):
            history = self.pit.history(table, number)
            if history and (lost := sum(history.paid.values())) > 0:
                if history.calls[-1].stamp.actor != history.dealer:
                    by_another[number] = lost
                before = [limits.maximum for limits in table.limits if limits.position < history.calls[-1].position]
                if max(spot.bet for spot in history.round.spots.values()) > min(before):
                    over_the_limit[number] = lost
        for kind, rounds, how in (
            ("keyed-by-another", by_another, "keyed by someone other than the dealer"),
            ("limit-raised", over_the_limit, "under a limit that was raised or overridden"),
        ):
            if (lost := sum(rounds.values())) >= self.large:
                yield kind, lost, f"players won {self.show(lost)} in round {listed(rounds)}, {how}."

    def _markers(self, table: Table) -> Iterator[_Found]:
        if not any(amount > 0 for amount in table.tallies.drawn.values()):
            return
        carried = self.pit.opening(table.rolled_to).opened.carried if table.rolled_to else None
        still_seated = carried.players if carried else table.seating.players
        unseen = set().union(
            *(each.seating.sat for each in self.tables if not all(its.logged for its in each.stretches))
        )
        idle = {
            name: amount
            for name, amount in table.tallies.drawn.items()
            if amount > 0 and name not in {*self.played, *still_seated, *unseen}
        }
        if idle:
            amount = sum(idle.values())
            yield "marker-no-play", amount, f"{listed(idle)} drew {self.show(amount)} on markers, and never played."

    def _payments(self, table: Table) -> Iterator[_Found]:
        if (paid := table.flow("rulings") + table.flow("goodwill")) >= self.large:
            yield "large-payments", paid, f"{self.show(paid)} left the tray as rulings and goodwill."

    def _split_corrections(self) -> Iterator[Concern]:
        """By table, and then for whoever spread them over several."""
        named: set[str] = set()
        for table in (*self.tables, None):
            mends = table.tallies.mends if table else [mend for each in self.tables for mend in each.tallies.mends]
            moved = with_no_manager(self.pit, mends)
            signers = sorted(
                name for name in moved if moved[name] > self.needs_a_manager and (table or name not in named)
            )
            if signers:
                named.update(signers)
                most = max(moved[name] for name in signers)
                where = label(table.stream) if table else "Several tables"
                detail = (
                    f"{where}: corrections by {listed(signers)} add up to {self.show(most)}, and no manager signed."
                )
                about, name = (table.stream, table.name) if table else ("floor", None)
                yield Concern(self.shift.name, "split-corrections", about, most, detail, name)

    def _voided_slips(self) -> Iterator[Concern]:
        for slip in map(self.pit.slip, self.shift.slips):
            if (
                slip.void
                and not slip.first_received
                and len(slip.signed) > 1
                and slip.amount >= self.large
                and slip.shift == self.shift.name
            ):
                detail = f"{slip.kind.capitalize()} {slip.serial} was voided with {self.show(slip.amount)} on the way."
                yield Concern(self.shift.name, "voided-in-transit", str(slip.serial), slip.amount, detail, slip.table)

    def _changes(self) -> Iterator[Concern]:
        for entry in filter(None, map(self.pit.entry, self.pit.floor.changes.get(self.shift.name, ()))):
            by, event = entry.stamp.actor, entry.events[0]
            if isinstance(event, staff.RoleChanged):
                now, was = listed((event.role, *event.also)), listed((event.was, *event.was_also))
                kind, detail = "role-change", f"{by} changed {event.name}'s role from {was} to {now}."
            elif isinstance(event, SettingsChanged) and (changed := self._thresholds(event)):
                kind, detail = "threshold-change", f"{by} changed {listed(changed)}."
            elif isinstance(event, staff.PinChanged) and event.name in who_worked(self.pit, self.shift):
                kind, detail = (
                    "pin-reset",
                    f"{by} reset the PIN of {event.name}, whose name is on this shift's entries.",
                )
            else:
                continue
            yield Concern(self.shift.name, kind, str(entry.position), 0, detail)

    def _thresholds(self, event: SettingsChanged) -> list[str]:
        now, was = (
            {name: self.show(value) if name in _AMOUNTS else value for name, value in asdict(each).items()}
            for each in (event.settings, event.was)
        )
        return [
            f"{name.replace('_', '-')} from {was[name]} to {now[name]}"
            for name in _THRESHOLDS
            if now[name] not in (was[name], "strict")
        ]
