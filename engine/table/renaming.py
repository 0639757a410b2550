"""How a table changes when a sitting turns out to be another player's."""

from engine.log import Entry
from engine.table import table_events as e
from engine.table.state import Closing, Reassignment, Seating, Table
from engine.table.stays import Stay


def sitting_reassigned(table: Table, entry: Entry, event: e.SittingReassigned) -> None:
    """Its totals have already changed hands."""
    stay, seating = table.stays.numbered(event.sitting), table.seating
    names = (event.player, *stay.guests)
    last_round = table.next_round - 1 if stay.last is None else stay.last_round
    rounds = (0, 0) if stay.totals.seatless else (stay.first_round, last_round)
    positions = (stay.first, stay.last or entry.position)
    seating.reassigned.append(Reassignment(names, event.really, stay.movements, positions, rounds))
    seating.identified |= dict.fromkeys(stay.guests, event.really)
    seating.sat.add(event.really)
    if seated := seating_of(table, stay):
        seated.players[event.really] = seated.players.pop(event.player)
        seated.seats.update({seat: event.really for seat, name in seated.seats.items() if name == event.player})
        if event.player in seating.kept:
            seating.kept[event.really] = seating.kept.pop(event.player)
    for deal in (table.before, table.deal):
        rolled_in = deal.number < table.opened.next_round and stay.first == table.counts[0].position
        if rolled_in or rounds[0] <= deal.number <= rounds[1] + (stay.last is None):
            deal.bettors = {spot: event.really if name in names else name for spot, name in deal.bettors.items()}
    if not table.stays.of(event.player):
        seating.sat.discard(event.player)
        table.tallies.rename(event.player, event.really)


def seating_of(table: Table, stay: Stay) -> Seating | Closing | None:
    """Where its player still has a seat, or would have again if the close were taken back."""
    if stay.last is None:
        return table.seating
    return table.closing if table.closer and stay.last == table.closer.position else None
