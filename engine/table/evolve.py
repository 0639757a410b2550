"""How each entry changes a table."""

from collections.abc import Sequence
from datetime import date
from typing import assert_never, cast

from msgspec.structs import replace

from engine.blackjack import round as blackjack
from engine.blackjack import spots
from engine.blackjack.round import Round
from engine.blackjack.round_events import (
    BetPlaced,
    CardDealt,
    DiscardsShuffled,
    HandHit,
    HandStood,
    Payout,
    RiderSettled,
    RoundEvent,
    RuleWaived,
    ShoeShuffled,
)
from engine.blackjack.shoe import Shoe
from engine.log import Entry
from engine.money import Chips, value
from engine.table import mended, renaming, staying, tallying
from engine.table import table_events as e
from engine.table.positions import Player
from engine.table.state import (
    INTO_BOX,
    INTO_TRAY,
    Count,
    Deal,
    Flag,
    Limits,
    PlayCall,
    Seating,
    Stretch,
    Table,
)
from engine.table.stays import Stay

_SHUFFLES = (ShoeShuffled, DiscardsShuffled)


def begin(entry: Entry, opening: e.TableOpened) -> Table:
    carried = opening.carried or e.CarriedOver({}, {}, {}, 0, (), entry.stamp.time)
    last = blackjack.fold(carried.last_bets, Shoe.without(carried.seen, carried.unseen))
    return Table(
        entry.stream,
        opening,
        opening.dealer,
        carried.dealer_since,
        [Limits(entry.position, opening.minimum, opening.maximum, carried.kept)],
        [Stretch(_count(entry, opening.chips), opening.logged, [opening.dealer])],
        deal=Deal(opening.next_round, Round(last.shoe.copy())),
        before=Deal(opening.next_round - 1, last, bettors=dict(carried.seats), settled=True),
        seating=Seating(
            opening.guests,
            dict(carried.seats),
            {name: replace(player) for name, player in carried.players.items()},
            sat=set(carried.players),
            rated=any(player.average for player in carried.players.values()),
            kept=dict(carried.kept),
        ),
    )


def evolve(table: Table, entry: Entry) -> None:
    if not table.closer:
        table.tallies.worked.add(entry.stamp.actor)
        if entry.stamp.signers:
            table.tallies.worked.update(entry.stamp.signers)
    if entry.round and not isinstance(entry.events[0], e.Correction):
        _played(table, entry)
        return
    for event in cast("Sequence[e.Happening | e.AnyCorrection]", entry.events):
        if isinstance(event, e.Correction):
            _corrected(table, entry, event)
        else:
            _happened(table, entry, event)


def _played(table: Table, entry: Entry) -> None:
    deal = table.deal
    if entry.round > deal.number:
        table.before, table.deal = deal, Deal(entry.round, Round(table.shoe_after(deal)))
        deal = table.deal
    round, stamp, paid = deal.round, entry.stamp, 0
    number = table.stretch_of(entry) if stamp.happened else len(table.stretches) - 1
    stretch = table.stretches[number]
    events: Sequence[e.PlayEvent] = entry.events
    deal.calls.append(PlayCall(number, events, stamp.actor, stamp.at))
    if not deal.retyped:
        deal.keyed_at = stamp.at
    for event in events:
        if type(event) is CardDealt or type(event) is HandStood or type(event) is HandHit:
            blackjack.evolve(round, event)
        elif type(event) is BetPlaced:
            blackjack.evolve(round, event)
            deal.bettors[event.seat] = table.seating.seats[spots.seat_of(event.seat)]
            deal.dealer = deal.dealer or table.dealer
        elif isinstance(event, Payout):
            blackjack.evolve(round, event)
            paid += event.net
            _paid(table, stretch, event)
        elif isinstance(event, e.RoundSettled):
            _settled(table, entry, number)
        elif isinstance(event, RoundEvent):
            blackjack.evolve(round, event)
            if type(event) in _SHUFFLES:
                table.shuffled_in = deal.number
            elif type(event) is RuleWaived:
                tallying.overridden(deal, stamp)
            elif not round.boxes:
                deal.dealer = ""
        else:
            _happened(table, entry, event)
    stretch.won -= paid
    if deal.corrected or stretch is not table.stretches[-1]:
        _after_the_fact(table, stretch, -paid, keyed_again=True)


def _paid(table: Table, stretch: Stretch, event: Payout) -> None:
    name, net = table.deal.bettors[event.seat], event.net
    if type(event) is RiderSettled:
        result = e.Result(event.seat, name, net, event.boxed)
        staying.gained(table.stays, table, table.deal.number, result)
        _gained(table, stretch, result)
    elif net:
        staying.paid(table, name, net)
        _player(table, name).won += net
        if net > 0:
            table.tallies.paid += net
        else:
            table.tallies.taken -= net


def _gained(table: Table, stretch: Stretch, result: e.Result) -> None:
    """All but the tray's side of it."""
    player, rider = _player(table, result.player), spots.RIDER_AT.get(result.seat)
    if rider == "toke":
        player.tipped -= result.to_the_player
        _flowed(stretch, "tokes", result.boxed)
        return
    player.won += result.net
    if rider == "match":
        _flowed(stretch, "coupons", result.boxed)
        _flowed(stretch, "coupon_wins", result.net)


def _settled(table: Table, entry: Entry, number: int) -> None:
    deal, stretch = table.deal, table.stretches[number]
    tallying.settled(table, entry, number)
    staying.settled(table)
    deal.settled = True
    table.rounds += 1
    stretch.first_round, stretch.last_round = stretch.first_round or deal.number, deal.number


def _happened(table: Table, entry: Entry, event: e.Happening) -> None:
    stretch, day = table.stretches[table.stretch_of(entry)], entry.stamp.day
    owner = table.stays.with_movement(event.of) if isinstance(event, e.EntryReassigned) else None
    staying.evolve(table.stays, table, entry, event)
    # What is keyed after the count that it came before mends that count's variance, as a correction would.
    if stretch is not table.stretches[-1] and isinstance(event, e.Movement | e.SlipMovement):
        _after_the_fact(table, stretch, INTO_TRAY.get(e.flow_of(event), 0) * e.amount_of(event))
    match event:
        case e.PlayerSeated():
            table.seating.seats[event.seat] = event.player
            table.seating.guests += event.new_guest
            table.seating.sat.add(event.player)
            player = table.seating.players.setdefault(event.player, Player(cash=event.cash))
            player.brought += event.brought
            if event.in_for is not None:
                player.in_for = event.in_for
        case e.ChipsBought() | e.TokeGiven() | e.MarkerIssued() | e.MarkerRepaid() | e.PlayerPaid():
            _flowed(stretch, e.flow_of(event), event.amount)
            _positioned(_player(table, event.player), e.flow_of(event), event.amount, day)
            tallying.moved(table, entry, event.player, e.flow_of(event), event.amount)
        case e.FillReceived() | e.CreditSent() | e.CreditReturned():
            _flowed(stretch, e.flow_of(event), e.amount_of(event))
        case e.GuestIdentified():
            _identified(table, event)
        case e.SittingReassigned():
            renaming.sitting_reassigned(table, entry, event)
        case e.EntryReassigned():
            _entry_reassigned(table, event, owner)
        case e.ColourUpReversed():
            table.reversed.add(event.of)
        case e.GuestCashTallied():
            table.seating.players[event.player].tally(event.day, event.amount)
        case e.PlayerMoved():
            table.seating.seats[event.seat] = table.seating.seats.pop(event.was)
        case e.PlayerLeft():
            for seat in event.seats:
                del table.seating.seats[seat]
            if event.player not in table.seating.seats.values():
                tallying.leaving(table, event.player, event.seen, entry.stamp.actor)
                del table.seating.players[event.player]
                table.seating.kept.pop(event.player, None)
        case e.PlayerRated():
            player = table.seating.players[event.player]
            player.average, player.paused, table.seating.rated = event.average, event.paused, True
        case e.VisitMended():
            table.seating.rated = True
        case e.DealerChanged():
            table.hand_to(event.dealer, entry.stamp.time, stretch)
        case e.LimitsChanged():
            table.limits.append(Limits(entry.position, event.minimum, event.maximum, event.kept))
            table.seating.kept = dict(event.kept)
        case e.RoundFlagged():
            table.flags[event.round] = Flag(entry.stamp.actor, event.note, entry.position, entry.stamp.time)
        case e.FlagCleared():
            del table.flags[event.round]
        case e.RoundSettled():
            _settled(table, entry, table.stretch_of(entry))
        case e.TrayCounted():
            _counted(table, entry, event)
        case e.TableClosed():
            table.closer, table.rolled_to = _count(entry, event.chips), event.rolled_to
            table.closing = None if event.rolled_to else mended.closing(table)
            if not event.rolled_to:
                for name in table.seating.players:
                    tallying.leaving(table, name, None)
            table.seating.seats, table.seating.players = {}, {}
            table.tallies.swings_at_close = [
                end.total - each.count.total - each.tray_change
                for each, end in zip(table.stretches, table.counts[1:], strict=True)
            ]
        case e.BoxCounted():
            table.closing = None
            table.drop_box.cash = table.drop_box.first = event.cash
            table.drop_box.coupons, table.drop_box.counted_by = event.coupons, entry.stamp.people
        case e.LimitOverridden():
            tallying.overridden(table.deal, entry.stamp)
        case e.TableOpened() | e.LargeCashAlerted() | e.GuestDescribed() | e.ColouredUp():
            pass
        case _:
            assert_never(event)
    if isinstance(event, e.PlayerSeated | e.PlayerLeft | e.TableOpened):
        tallying.count_heads(table, entry)


def _counted(table: Table, entry: Entry, event: e.TrayCounted) -> None:
    ended = table.stretches[-1]
    ended.won -= event.won
    if not ended.logged:
        for name in table.seating.players:
            table.tallies.purse(name).unknown = True
    for flow, amount in event.flows.items():
        _flowed(ended, flow, -amount)
    table.stretches.append(
        Stretch(_count(entry, event.chips), event.logged, [table.dealer], dict(event.flows), event.won)
    )
    table.deal.fixed, table.deal.keyed_at = len(table.deal.calls), None


def _corrected(table: Table, entry: Entry, event: e.AnyCorrection) -> None:
    tallying.correcting(table, entry, event)
    staying.evolve(table.stays, table, entry, event)
    match event:
        case e.RoundCorrection():
            _round_corrected(table, entry.round, event)
        case e.EntryReversed():
            stretch = table.stretches[event.stretch]
            _flowed(stretch, event.flow, -event.amount)
            _positioned(_player(table, event.player), event.flow, -event.amount, event.day)
            tallying.moved(table, entry, event.player, event.flow, -event.amount)
            _after_the_fact(table, stretch, -INTO_TRAY.get(event.flow, 0) * event.amount)
            table.drop_box.corrected += event.amount if event.flow in INTO_BOX else 0
            table.reversed.add(event.of)
        case e.TrayRecounted():
            table.counts[event.count].chips = event.chips
        case e.FillRecounted():
            _flowed(table.stretches[event.stretch], event.flow, INTO_TRAY[event.flow] * event.more)
            _after_the_fact(table, table.stretches[event.stretch], event.more)
        case e.BoxRecounted():
            table.drop_box.cash, table.drop_box.coupons = event.cash, event.coupons
            table.drop_box.corrected += event.cash - event.was
        case e.TermsMended():
            mended.terms(table, event)
        case e.CloseUndone():
            mended.close(table, entry, event)
        case e.RotationMended():
            mended.rotation(table, entry, event)
        case _:
            assert_never(event)
    if not isinstance(event, e.CallUndone):
        table.deal.fixed = len(table.deal.calls)
    if not e.is_a_typo(event):
        table.deal.keyed_at = None
    if _had_a_boss(entry, event):
        table.flags.pop(entry.round, None)


def _had_a_boss(entry: Entry, event: e.AnyCorrection) -> bool:
    """Whether it is one of the corrections of a round that no dealer can make alone."""
    if isinstance(event, e.RoundAmended):
        return bool(event.results) and not event.typo and not isinstance(entry.events[-1], e.RoundSettled)
    return (
        event.reopened and not event.typo if isinstance(event, e.CallUndone) else isinstance(event, e.RoundCorrection)
    )


def _round_corrected(table: Table, number: int, event: e.RoundCorrection) -> None:
    deal = table.deal
    if isinstance(event, e.CallUndone):
        deal.calls.pop()
        kept = (event for call in deal.calls for event in call.events)
        deal.round = blackjack.fold(kept, table.shoe_after(table.before))
        deal.dealer = deal.dealer if deal.round.boxes else ""
        deal.settled, deal.reopened = False, deal.reopened or event.reopened
        deal.retyped = event.typo if event.reopened else deal.retyped
        deal.corrected = deal.corrected or (event.reopened and not event.typo)
        deal.taken_back += sum(abs(change.net) for change in event.changes) if deal.reopened else 0
        table.rounds -= event.reopened
    elif isinstance(event, e.RoundVoided):
        table.rounds -= event.was_settled
        deal.void = deal.void or number == deal.number
    elif isinstance(event, e.RoundAmended):
        _amended(table, number, event)

    stretch, is_keying = table.stretches[event.stretch], isinstance(event, e.CallUndone) or e.is_a_typo(event)
    for change in event.changes:
        _gained(table, stretch, replace(change, player=table.bettor(change.player, number)))
        stretch.won -= change.net
        if deal.corrected or stretch is not table.stretches[-1] or not is_keying:
            _after_the_fact(table, stretch, -change.net, keyed_again=isinstance(event, e.CallUndone))
    if number == deal.number and deal.net is not None:
        gains = {change.seat: change.net for change in event.changes}
        deal.net = {seat: deal.net.get(seat, 0) + gains.get(seat, 0) for seat in deal.round.spots}
    elif number == deal.number and isinstance(event, e.RoundMispaid):
        deal.net = deal.round.net | {event.seat: event.paid}


def _amended(table: Table, number: int, event: e.RoundAmended) -> None:
    for deal in (table.before, table.deal):
        shoe = deal.round.shoe
        if deal.number == number:
            deal.round = replace(blackjack.fold(event.events), shoe=shoe)
            if deal.settled:
                deal.bettors = {result.seat: table.reassigned_bettor(result.player, number) for result in event.results}
            else:
                paying = [call for call in deal.calls if any(isinstance(each, Payout) for each in call.events)]
                deal.calls = [replace(deal.calls[-1], events=list(event.events), at=[*paying, deal.calls[-1]][0].at)]
        if deal.number >= number:
            for card, more in event.shoe.items():
                shoe.take([card], more)


def _identified(table: Table, event: e.GuestIdentified) -> None:
    guest = table.seating.players.pop(event.guest)
    patron = table.seating.players.setdefault(event.patron, Player())
    patron.brought += guest.brought + event.brought
    patron.bought += guest.bought
    patron.won += guest.won
    patron.tipped += guest.tipped
    if guest.in_for is not None:
        patron.in_for = guest.in_for + (patron.in_for or 0)
    if not patron.average:
        patron.average, patron.paused = guest.average, guest.paused
    earlier = [name for name, known in table.seating.identified.items() if known == event.guest]
    table.seating.identified |= dict.fromkeys([*earlier, event.guest], event.patron)
    table.seating.sat.add(event.patron)
    if event.guest in table.seating.kept:
        table.seating.kept[event.patron] = table.seating.kept.pop(event.guest)
    table.seating.seats = {seat: table.known_as(player) for seat, player in table.seating.seats.items()}


def _entry_reassigned(table: Table, event: e.EntryReassigned, owner: Stay | None) -> None:
    """`owner` is the sitting that had it."""
    table.seating.reassigned_entries[event.of] = event.really
    for stay, times in ((owner, -1), (table.stays.with_movement(event.of), 1)):
        if stay and (seating := renaming.seating_of(table, stay)):
            player, keyed = seating.players[stay.player], event.keyed
            if isinstance(keyed, e.PlayerRated):
                averages = [average for _, average in stay.totals.averages]
                player.average, player.paused = next(filter(None, reversed(averages)), 0), averages[-1:] == [0]
            elif not isinstance(keyed, e.ColouredUp):
                _positioned(player, e.flow_of(keyed), times * keyed.amount, event.day)


def _player(table: Table, name: str) -> Player:
    """Someone who has left has no position here, and what would change it changes nothing."""
    return table.seating.players.get(name) or table.seating.players.get(table.known_as(name)) or Player()


def _after_the_fact(table: Table, stretch: Stretch, more: int, *, keyed_again: bool = False) -> None:
    stretch.corrected += more
    if keyed_again or table.closer or stretch is not table.stretches[-1]:
        stretch.afterthought += more


def _flowed(stretch: Stretch, flow: e.Flow, amount: int) -> None:
    stretch.flows[flow] = stretch.flows.get(flow, 0) + amount


def _positioned(player: Player, flow: e.Flow, amount: int, day: date) -> None:
    if flow in ("buy_ins", "markers_issued"):
        player.bought += amount
    elif flow == "tokes":
        player.tipped += amount
    elif flow == "markers_repaid_chips":
        player.repaid += amount
    elif flow in ("rulings", "goodwill"):
        player.won += amount
    if flow in INTO_BOX:
        player.tally(day, amount)


def _count(entry: Entry, chips: Chips) -> Count:
    stamp = entry.stamp
    return Count(entry.position, stamp.time, chips, value(chips), late=stamp.happened is not None, by=stamp.people)
