"""Cancelling a mis-keyed buy-in, marker, repayment, payment or toke."""

from collections.abc import Iterator
from datetime import date

from engine import text
from engine.any_event import AnyEvent
from engine.commands.command import Command
from engine.commands.corrections import too_late
from engine.commands.fields import Position
from engine.commands.markers import cage_day
from engine.commands.pit_log import of_a_payment
from engine.controls.signatures import FLOOR_STAFF, need, need_apart, need_correction_signed, need_manager_if_large
from engine.log import Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from engine.streams import patron
from engine.table import table_events as e
from engine.table.positions import ANYONE, is_guest
from engine.table.state import INTO_BOX, Table
from engine.visits import joined


class Reverse(Command, frozen=True, tag="Reverse"):
    roles = (*FLOOR_STAFF, "cashier")
    position: Position
    reason: str

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        entry = pit.entry(self.position)
        if entry is None:
            raise Refusal("unknown-position", f"The log has no entry {self.position}.", Facts("list-entries"))
        if isinstance(entry.events[0], patron.MarkerSettled):
            return self._settlement(
                pit, stamp, [event for event in entry.events if isinstance(event, patron.MarkerSettled)]
            )
        event = next((event for event in entry.events if isinstance(event, e.Movement | e.ColouredUp)), None)
        if event is None:
            raise Refusal(
                "not-reversible",
                f"Entry {self.position} is not a buy-in, marker, repayment, payment or toke.",
                Facts("correct-otherwise"),
            )
        table = pit.opening(entry.stream)
        if self.position in table.reversed:
            raise Refusal("not-reversible", f"Entry {self.position} has already been reversed.")
        if table.closer:
            raise too_late(table.name)

        player, moved_to = followed(pit, table, table.whose(event.player, self.position), self.position)
        if isinstance(event, e.ColouredUp):
            need_correction_signed(pit, stamp, 0, past_a_count=False)
            reason = text.prose(self.reason, "The reason")
            return [Write(table.stream, [e.ColourUpReversed(player, self.position, event.chips, reason)])]
        flow, day, stretch = e.flow_of(event), entry.stamp.day, table.stretch_of(entry)
        # A debt stays with the name on the marker, even where the sitting was reassigned.
        debtor = event.player
        mended = [] if is_guest(debtor) else _markers_mended(pit.patron(debtor), event, cage_day(pit, stamp))
        is_tallied = flow in INTO_BOX and pit.holds_cash(player)
        need_correction_signed(pit, stamp, event.amount, past_a_count=table.has_been_counted_since(entry))
        if any(isinstance(each, patron.MarkerCancelled) and each.at_cage for each in mended):
            need(pit, stamp, "cashier", "The marker is at the cage, so this")
            need_apart(pit, stamp, ("boss",), FLOOR_STAFF, ("cashier",))
        reason = text.prose(self.reason, "The reason")
        reversal = e.EntryReversed(reason, self.position, flow, player, event.amount, day, stretch)
        writes = [Write(patron.stream(debtor), mended)]
        tallied = [Write(patron.stream(player), [patron.CashTallied(player, day, -event.amount)])] if is_tallied else []
        if isinstance(event, e.PlayerPaid):
            writes += of_a_payment(pit, table.opened.shift, event, reversed=True)
        if flow in INTO_BOX and moved_to:
            writes.append(Write(moved_to.stream, [e.GuestCashTallied(player, day, -event.amount)]))
        return joined([*writes, Write(table.stream, [reversal])], tallied)

    def _settlement(self, pit: Pit, stamp: Stamp, parts: list[patron.MarkerSettled]) -> list[Write]:
        debtor, paid = pit.patron(parts[0].patron), sum(part.amount for part in parts)
        if self.position in debtor.reversed:
            raise Refusal("not-reversible", f"Entry {self.position} has already been reversed.")
        need(pit, stamp, "cashier", "A correction at the cage")
        need(pit, stamp, "boss", "A correction")
        need_apart(pit, stamp, ("boss",), ("cashier",))
        need_manager_if_large(pit, stamp, paid)
        owed, reason = debtor.owed + paid, text.prose(self.reason, "The reason")
        events = [
            patron.SettlementReversed(
                debtor.id, part.serial, part.amount, owed, self.position, reason, dated=cage_day(pit, stamp)
            )
            for part in parts
        ]
        return [Write(patron.stream(debtor.id), events)]


def followed(pit: Pit, table: Table, player: str, since: int) -> tuple[str, Table | None]:
    """A guest's cash goes with them: to the patron whom they turned out to be, or to the table that they moved to."""
    player = pit.known_as(table.known_as(player))
    if not is_guest(player) or player in (*table.seating.players, ANYONE):
        return player, None
    for other in _openings_since(pit, since):
        if player in other.seating.identified:
            return other.known_as(player), None
        if player in other.seating.players:
            return player, other
    return player, None


def _openings_since(pit: Pit, position: int) -> Iterator[Table]:
    for post in pit.floor.tables.values():
        stream: str | None = post.opening
        while stream and not ((table := pit.opening(stream)).closer and table.counts[-1].position < position):
            yield table
            stream = table.opened.previous


def _markers_mended(debtor: patron.Patron, event: e.Movement, dated: date | None) -> list[AnyEvent]:
    if isinstance(event, e.MarkerRepaid):
        owed = debtor.owed + event.amount
        return [patron.MarkerReduced(debtor.id, serial, -amount, owed) for serial, amount in event.markers]
    if isinstance(event, e.MarkerIssued):
        marker = debtor.markers[event.serial]
        if marker.cancelled:
            raise Refusal("not-reversible", f"Marker {marker.serial} has gone to another patron, under a new number.")
        if marker.owed < marker.amount:
            raise Refusal(
                "not-reversible",
                f"Marker {marker.serial} has been repaid in part. Reverse the repayment first.",
            )
        return [
            patron.MarkerCancelled(
                debtor.id, marker.serial, marker.amount, debtor.owed - marker.amount, marker.at_cage, dated=dated
            )
        ]
    return []
