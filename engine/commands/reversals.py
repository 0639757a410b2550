"""Cancelling a mis-keyed buy-in, marker, repayment or toke."""

from collections.abc import Iterator

from engine import patron, text
from engine.commands.command import FLOOR_STAFF, Command, need_correction_signed
from engine.commands.corrections import too_late
from engine.log import Event, Stamp, Write
from engine.pit import Pit
from engine.refusal import Refusal
from engine.table import events as e
from engine.table.players import is_guest
from engine.table.state import INTO_BOX, Table


class Reverse(Command, frozen=True, tag="Reverse"):
    roles = FLOOR_STAFF
    position: int
    reason: str

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        entry = pit.entry(self.position)
        if entry is None:
            raise Refusal("unknown-position", f"The log has no entry {self.position}. `pitbook log` lists them.")
        event = next((event for event in entry.events if isinstance(event, e.Movement)), None)
        if event is None:
            raise Refusal(
                "not-reversible",
                f"Entry {self.position} is not a table's buy-in, marker, repayment or toke: "
                "`pitbook log --money` lists "
                "those. A round takes amend, void or mispay, a count a recount, and a "
                "slip `slip void` or `slip recount`.",
            )
        table = pit.opening(entry.stream)
        if self.position in table.reversed:
            raise Refusal("not-reversible", f"Entry {self.position} has already been reversed.")
        if table.closer:
            raise too_late(table.name)

        player, moved_to = _followed(pit, table, event.player, self.position)
        flow, day, stretch = e.flow_of(event), entry.stamp.day, table.stretch_of(entry)
        mended = [] if is_guest(player) else _markers_mended(pit.patron(player), event)
        if flow in INTO_BOX and not is_guest(player):
            mended.append(patron.CashTallied(player, day, -event.amount))
        need_correction_signed(pit, stamp, event.amount, past_a_count=stretch < len(table.stretches) - 1)
        reason = text.prose(self.reason, "The reason")
        reversal = e.EntryReversed(reason, self.position, flow, player, event.amount, day, stretch)
        writes = [Write(patron.stream(player), mended)] if mended else []
        if flow in INTO_BOX and moved_to:
            writes.append(Write(moved_to.stream, [e.GuestCashTallied(player, day, -event.amount)]))
        return [*writes, Write(table.stream, [reversal])]


def _followed(pit: Pit, table: Table, player: str, since: int) -> tuple[str, Table | None]:
    """A guest's cash goes with them: to the patron whom they turned out to be, or to the table that they moved to."""
    player = table.known_as(player)
    if not is_guest(player) or player in table.players:
        return player, None
    for other in _openings_since(pit, since):
        if player in other.identified:
            return other.known_as(player), None
        if player in other.players:
            return player, other
    return player, None


def _openings_since(pit: Pit, position: int) -> Iterator[Table]:
    for post in pit.floor.tables.values():
        stream: str | None = post.opening
        while stream and not ((table := pit.opening(stream)).closer and table.counts[-1].position < position):
            yield table
            stream = table.opening.previous


def _markers_mended(debtor: patron.Patron, event: e.Movement) -> list[Event]:
    if isinstance(event, e.MarkerRepaid):
        owed = debtor.owed + event.amount
        return [patron.MarkerReduced(debtor.id, serial, -amount, owed) for serial, amount in event.markers]
    if isinstance(event, e.MarkerIssued):
        marker = debtor.markers[event.serial]
        if marker.owed < marker.amount:
            raise Refusal(
                "not-reversible",
                f"Marker {marker.serial} has been repaid in part. Reverse the repayment first.",
            )
        return [
            patron.MarkerCancelled(debtor.id, marker.serial, marker.amount, debtor.owed - marker.amount, marker.at_cage)
        ]
    return []
