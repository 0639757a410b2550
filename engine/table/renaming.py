"""How a table changes when a sitting turns out to be another player's."""

from engine.log import Entry
from engine.table import table_events as e
from engine.table.state import Closing, Reassignment, Seating, Table
from engine.table.stays import Stay


def sitting_reassigned(table: Table, entry: Entry, event: e.SittingReassigned) -> None:
    """Its totals have already changed hands."""
    stay, seating = table.stays.numbered(event.sitting), table.seating
    last_round = table.next_round - 1 if stay.last is None else stay.last_round
    last, rounds = stay.last or entry.position, (stay.first_round, last_round)
    # Until a guest was taken for a patron, the real one may have been at the table under that name.
    named_at, named_in = stay.named or (stay.first, stay.first_round)
    if not stay.totals.seatless:
        seating.reassigned += [
            Reassignment(stay.guests, event.really, (stay.first, last), rounds),
            Reassignment((event.player,), event.really, (named_at, last), (named_in, last_round)),
        ]
    stay.named = None
    seating.reassigned_entries |= dict.fromkeys(stay.movements, event.really)
    seating.identified |= dict.fromkeys(stay.guests, event.really)
    seating.sat.add(event.really)
    if seated := seating_of(table, stay):
        seated.players[event.really] = seated.players.pop(event.player)
        seated.seats.update({seat: event.really for seat, name in seated.seats.items() if name == event.player})
        if event.player in seating.kept:
            seating.kept[event.really] = seating.kept.pop(event.player)
    for deal in (table.before, table.deal):
        is_theirs_now = stay.last is None and not deal.over and deal.number >= stay.first_round
        rolled_in = deal.number < table.opened.next_round and stay.first == table.counts[0].position
        for spot, name in deal.bettors.items():
            if (is_theirs_now or rolled_in) and name in (event.player, *stay.guests):
                deal.bettors[spot] = event.really
            else:
                deal.bettors[spot] = table.reassigned_bettor(name, deal.number)
    if not table.stays.of(event.player):
        seating.sat.discard(event.player)
        table.tallies.rename(event.player, event.really)


def seating_of(table: Table, stay: Stay) -> Seating | Closing | None:
    """Where its player still has a seat, or would have again if the close were taken back."""
    if stay.last is None:
        return table.seating
    return table.closing if table.closer and stay.last == table.closer.position else None
