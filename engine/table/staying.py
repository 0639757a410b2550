"""How each entry changes the totals of the sittings. It reads the table as it was before the event."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date, datetime

from engine.blackjack import spots
from engine.blackjack.round import Round, fold
from engine.log import Entry
from engine.money import Chips, stacked, value
from engine.table import table_events as e
from engine.table.positions import ANYONE
from engine.table.state import INTO_BOX, Table
from engine.table.stays import ColourUp, SittingTotals, Stay, Stays

PUT_IN: dict[e.Flow, int] = {"buy_ins": 1, "markers_issued": 1, "tokes": -1, "markers_repaid_chips": -1, "goodwill": 1}
"""What changes a player's chips, and is neither a win nor a loss."""


def settled(table: Table) -> None:
    """A round has. Its payouts were added one by one."""
    _count_the_bets(table.stays, table, table.deal.number, table.deal.round, table.deal.bettors, 1)


def paid(table: Table, player: str, net: int) -> None:
    if stay := _in_round(table.stays, table, player, table.deal.number):
        stay.totals.won += net


def gained(stays: Stays, table: Table, number: int, result: e.Result) -> None:
    if stay := _in_round(stays, table, result.player, number):
        if spots.RIDER_AT.get(result.seat) == "toke":
            stay.totals.put_in += result.to_the_player
        else:
            stay.totals.won += result.net


def evolve(stays: Stays, table: Table, entry: Entry, event: object) -> None:
    """`stays` are the table's own, or a copy on which a command is tried."""
    match event:
        case e.TableOpened(carried=e.CarriedOver() as carried):
            for name, player in carried.players.items():
                totals = _sit(stays, table, entry, name).totals
                totals.carried = player.position + (player.in_for or 0)
                totals.unlogged |= player.in_for is not None
                if player.average:
                    totals.averages = ((totals.began, 0 if player.paused else player.average),)
        case e.PlayerSeated():
            totals = _sit(stays, table, entry, event.player).totals
            totals.put_in += event.brought
            totals.carried += event.in_for or 0
        case e.GuestIdentified():
            _identified(stays, event, (entry.position, table.next_round))
        case e.PlayerRated() | e.ColouredUp():
            stay = stays.running[event.player]
            _add(stay, entry.position, event, entry.stamp.time, entry.stamp.day)
            if isinstance(event, e.ColouredUp):
                amount, rounds = value(event.chips), stay.totals.rounds
                stay.last_colour_up = ColourUp(entry.position, amount, entry.stamp.people, rounds)
        case e.ColourUpReversed():
            if found := stays.with_movement(event.of):
                _coloured(found, event.of, event.chips, -1)
        case e.SittingReassigned():
            stay = stays.numbered(event.sitting)
            stay.player = event.really
            stays.running = {each.player: each for each in stays.running.values()}
        case e.EntryReassigned():
            _entry_reassigned(stays, table, event)
        case e.PlayerLeft() if event.player in stays.running and set(table.seats_of(event.player)) <= set(event.seats):
            totals = _end(stays, table, entry, event.player)
            totals.to, totals.seen, totals.goes_on = event.to, event.seen, event.in_for is not None
        case e.TableClosed():
            for name in list(stays.running):
                totals = _end(stays, table, entry, name)
                if event.rolled_to:
                    totals.to, totals.goes_on = table.name, True
        case e.CloseUndone():
            for stay in [stay for stay in stays.ended if stay.last == event.of]:
                stays.ended.remove(stay)
                stay.last = stay.totals.ended = None
                stays.running[stay.player] = stay
        case e.TermsMended() if event.terms.logged != event.was.logged:
            for stay in (*stays.running.values(), *stays.ended):
                if not event.terms.logged or stay.first >= table.counts[-1].position:
                    stay.totals.unlogged = not event.terms.logged
        case e.TrayCounted(logged=False):
            for stay in stays.running.values():
                stay.totals.unlogged = True
        case e.ChipsBought() | e.TokeGiven() | e.MarkerIssued() | e.MarkerRepaid() | e.PlayerPaid():
            if event.player != ANYONE:
                stay = stays.running.get(event.player) or _seatless(
                    stays, table, event.player, entry.position, entry.stamp.time
                )
                _add(stay, entry.position, event, entry.stamp.time, entry.stamp.day)
        case e.EntryReversed():
            if found := stays.with_movement(event.of):
                _moved(found, event.flow, -event.amount, event.day)
        case e.RoundCorrection():
            _round_corrected(stays, table, entry.round, event)
        case e.VisitMended():
            if found := stays.at(event.player, event.sitting):
                found.movements += (entry.position,)
                _mended(found.totals, event)


def _sit(stays: Stays, table: Table, entry: Entry, player: str) -> Stay:
    if player not in stays.running:
        stays.begun += 1
        totals = SittingTotals(table.stream, stays.begun, entry.stamp.time, unlogged=not table.logged)
        stays.running[player] = Stay(player, totals, entry.position, entry.round or table.next_round)
    return stays.running[player]


def _end(stays: Stays, table: Table, entry: Entry, player: str) -> SittingTotals:
    stay = stays.running.pop(player)
    stay.last, stay.totals.ended = entry.position, max(entry.stamp.time, stay.totals.began)
    stay.last_round = table.next_round - 1
    stays.ended.append(stay)
    return stay.totals


def _seatless(stays: Stays, table: Table, player: str, position: int, time: datetime) -> Stay:
    stays.begun += 1
    totals = SittingTotals(table.stream, stays.begun, time, time, seatless=True, unlogged=not table.logged)
    stays.ended.append(Stay(player, totals, position, table.next_round, position))
    return stays.ended[-1]


def _add(stay: Stay, position: int, event: e.Movement | e.Reassignable, time: datetime, day: date) -> None:
    stay.movements += (position,)
    if isinstance(event, e.PlayerRated):
        rated = (*stay.totals.averages, (time, 0 if event.paused else event.average))
        stay.totals.averages = tuple(sorted(rated, key=lambda each: each[0]))
    elif isinstance(event, e.ColouredUp):
        _coloured(stay, position, event.chips, 1)
    else:
        _moved(stay, e.flow_of(event), event.amount, day)


def _entry_reassigned(stays: Stays, table: Table, event: e.EntryReassigned) -> None:
    keyed = event.keyed
    if stay := stays.with_movement(event.of):
        stay.movements = tuple(position for position in stay.movements if position != event.of)
        if isinstance(keyed, e.PlayerRated):
            stay.totals.averages = tuple(each for each in stay.totals.averages if each[0] != event.time)
        elif isinstance(keyed, e.ColouredUp):
            _coloured(stay, event.of, keyed.chips, -1)
        else:
            _moved(stay, e.flow_of(keyed), -keyed.amount, event.day)
        if stay.totals.seatless and not stay.movements:
            stays.ended.remove(stay)
    theirs = stays.since(event.really, event.of) or _seatless(stays, table, event.really, event.of, event.time)
    _add(theirs, event.of, keyed, event.time, event.day)


def _coloured(stay: Stay, position: int, chips: Chips, times: int) -> None:
    counts = Counter(dict(stay.totals.coloured))
    counts.update({chip: times * count for chip, count in chips})
    stay.totals.coloured = stacked(counts)
    if stay.last_colour_up and stay.last_colour_up.position == position:
        stay.last_colour_up = None


def _moved(stay: Stay, flow: e.Flow, amount: int, day: date) -> None:
    stay.totals.put_in += PUT_IN.get(flow, 0) * amount
    if flow in ("buy_ins", "markers_issued"):
        stay.totals.bought += amount
    elif flow == "rulings":
        stay.totals.won += amount
    if flow in INTO_BOX:
        stay.cash = _sum(stay.cash, {day: amount})


def _sum(cash: Mapping[date, int], more: Mapping[date, int]) -> dict[date, int]:
    return {day: cash.get(day, 0) + more.get(day, 0) for day in sorted({*cash, *more})}


def _identified(stays: Stays, event: e.GuestIdentified, when: tuple[int, int]) -> None:
    for stay in stays.of(event.guest):
        stay.player, stay.guests, stay.named = event.patron, (*stay.guests, event.guest), when
    guest = stays.running.pop(event.guest)
    guest.totals.put_in += event.brought
    if own := stays.running.get(event.patron):
        guest.named = own.named or (own.first, own.first_round)
        guest, later = sorted((guest, own), key=lambda stay: stay.totals.number)
        _absorb(guest, later)
    stays.running[event.patron] = guest


def _absorb(stay: Stay, other: Stay) -> None:
    """One person had two boxes under two names."""
    stay.guests, stay.cash = stay.guests + other.guests, _sum(stay.cash, other.cash)
    stay.movements += other.movements
    totals, more = stay.totals, other.totals
    totals.carried += more.carried
    totals.put_in += more.put_in
    totals.bought += more.bought
    totals.won += more.won
    totals.staked += more.staked
    totals.rounds = max(totals.rounds, more.rounds)
    totals.unlogged |= more.unlogged
    totals.averages = tuple(sorted(totals.averages + more.averages))
    totals.coloured = stacked(Counter(dict(totals.coloured)) + Counter(dict(more.coloured)))


def _mended(totals: SittingTotals, event: e.VisitMended) -> None:
    if event.average:
        paused_or_not = totals.averages or ((totals.began, event.average),)
        totals.averages = tuple((time, average and event.average) for time, average in paused_or_not)
    if event.seen is not None:
        totals.seen = event.seen


def _in_round(stays: Stays, table: Table, player: str, number: int) -> Stay | None:
    stay = None if table.seating.reassigned else stays.running.get(player)
    return stay if stay and stay.first_round <= number else stays.in_round(table.bettor(player, number), number)


def _round_corrected(stays: Stays, table: Table, number: int, event: e.RoundCorrection) -> None:
    """The table holds its last two rounds only, so the stakes of an older one stay as they were keyed."""
    for change in event.changes:
        gained(stays, table, number, change)
    deal = next((deal for deal in (table.deal, table.before) if deal.number == number and deal.settled), None)
    if deal is None or isinstance(event, e.RoundMispaid):
        return
    _count_the_bets(stays, table, number, deal.round, deal.bettors, -1)
    if isinstance(event, e.RoundAmended):
        _count_the_bets(stays, table, number, fold(event.events), _bettors(event.results), 1)


def _bettors(results: Iterable[e.Result]) -> dict[int, str]:
    return {result.seat: result.player for result in results}


def _count_the_bets(
    stays: Stays, table: Table, number: int, round: Round, bettors: Mapping[int, str], times: int
) -> None:
    """Several boxes are one round. A coupon and a bet for the dealer are not the player's own stake."""
    counted = set()
    for spot, box in round.spots.items():
        if spots.RIDER_AT.get(spot) in (None, "behind") and (stay := _in_round(stays, table, bettors[spot], number)):
            stay.totals.staked += times * box.bet
            if stay.player not in counted:
                stay.totals.rounds += times
                counted.add(stay.player)
