"""How a table changes when its terms, its close or a rotation is mended."""

from msgspec.structs import replace

from engine.log import Entry
from engine.table import table_events as e
from engine.table import tallying
from engine.table.state import Closing, Table


def terms(table: Table, event: e.TermsMended) -> None:
    now = event.terms
    if now.logged != event.was.logged:
        # Hands are logged from the latest count. Where there are none to log, there never were.
        for stretch in table.stretches[-1:] if now.logged else table.stretches:
            stretch.logged = now.logged
    table.opened = replace(
        table.opened,
        game_name=now.game_name,
        rules_name=now.rules_name,
        game=now.game,
        logged=table.stretches[0].logged,
        money_only=now.money_only,
    )
    table.mended_terms.append(event)


def closing(table: Table) -> Closing:
    unseen = {name: (purse.unseen, purse.on_brought) for name, purse in table.tallies.purses.items()}
    return Closing(table.seating.seats, table.seating.players, unseen)


def close(table: Table, entry: Entry, event: e.CloseUndone) -> None:
    was = table.closing or Closing({}, {}, {})
    table.closer, table.closing, table.resumed = None, None, entry.position
    table.seating.seats, table.seating.players = was.seats, was.players
    table.tallies.swings_at_close = []
    table.tallies.worked.update(entry.stamp.people)
    for name, purse in table.tallies.purses.items():
        purse.unseen, purse.on_brought = was.unseen.get(name, (0, 0))
    if event.dealer != table.dealer:
        table.hand_to(event.dealer, entry.stamp.time, table.stretches[-1])


def rotation(table: Table, entry: Entry, event: e.RotationMended) -> None:
    tallying.reassigned(table, event.rounds, entry.stamp.at)
    table.reassigned |= event.reassigned
    for each in event.rounds:
        for deal in (table.before, table.deal):
            if deal.number == each.number:
                deal.dealer = each.dealer
    table.dealer_since = event.since
    if event.first_round is None:
        latest = table.stretches[-1]
        table.reversed.add(event.of)
        table.hand_to(event.was, event.since, latest)
        if event.never_there:
            latest.dealers = [dealer for dealer in latest.dealers if dealer != event.dealer]
