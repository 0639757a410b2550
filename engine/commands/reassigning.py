"""Mending the wrong player on a sitting, or on one entry. No money moves: only whose it was."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from itertools import count
from typing import Literal

from engine import text
from engine.any_event import AnyEvent
from engine.blackjack import spots
from engine.commands.command import Command
from engine.commands.fields import Position, Spot
from engine.commands.guests import described, recognised
from engine.commands.markers import cage_day, check_the_credit
from engine.commands.recounts import not_signed_off
from engine.commands.reversals import followed
from engine.commands.seating import cash_in, sitter_of
from engine.controls.signatures import need, need_correction_signed
from engine.log import Entry, Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal, listed
from engine.streams import patron
from engine.streams.day import day_of
from engine.table import table_events as e
from engine.table.positions import guest_name, is_guest
from engine.table.state import Table
from engine.table.stays import Stay
from engine.visits import joined

Part = tuple[Table, Stay]


class Reassign(Command, frozen=True, tag="Reassign"):
    """What was wrong is the entry at `position`, or at a `table` the sitting in `seat`, or the last of `patron`.

    An entry that seats or names a player stands for the whole sitting, through any roll or move. It was really the
    patron `to`, whoever is in `to_seat`, or a guest who is `described` in the request's details, under `a guest`.
    """

    roles = ("boss",)
    reason: str
    position: Position | None = None
    table: str | None = None
    seat: Spot | None = None
    patron: str | None = None
    to: str | None = None
    to_seat: Spot | None = None
    described: bool = False
    markers: Literal["move", "keep"] | None = None
    """Whether the debt on markers that were drawn in the sitting goes with it."""

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        reason = text.prose(self.reason, "The reason")
        table, wrong = self._wrong(pit)
        not_signed_off(pit, table)
        really, before, introduced = self._really(pit, table)
        if isinstance(wrong, Stay):
            writes = self._sitting(pit, stamp, _parts(pit, table, wrong), really, reason)
        else:
            writes = _one_entry(pit, stamp, table, wrong, really, reason)
        *others, here = writes
        return joined([*before, *others, Write(here.stream, [*introduced, *here.events])])

    def _wrong(self, pit: Pit) -> tuple[Table, Stay | Entry]:
        given = [each for each in (self.position, self.seat, self.patron) if each is not None]
        if len(given) != 1 or (self.table is None and self.position is None):
            raise Refusal("usage", "Name one entry, or a table and either a seat or a patron.", Facts("reassign-how"))
        if self.table is None or self.position is not None:
            table, wrong = _at(pit, self.position or 0)
            if self.table is not None and pit.table(self.table).name != table.name:
                raise Refusal("usage", f"Entry {self.position} is at {table.name}, not {pit.table(self.table).name}.")
            return table, wrong
        if self.seat is None:
            return _last_sitting(pit, self.table, pit.patron(str(self.patron)).id)
        table = pit.open_table(self.table)
        name = sitter_of(table, self.seat)
        if len(seats := table.seats_of(name)) > 1 and not is_guest(name):
            said = f"{name} has seats {listed(map(spots.name, seats))}, which are one sitting."
            raise Refusal("usage", said, Facts("reassign-boxes", table=table.name, seat=self.seat, patron=name))
        return table, table.stays.running[name]

    def _really(self, pit: Pit, table: Table) -> tuple[str, list[Write], list[AnyEvent]]:
        """With what a description needs in the guest's stream, and in the table's."""
        if sum((self.to is not None, self.to_seat is not None, self.described)) != 1:
            raise Refusal("usage", "Say who it really was: a patron, a seat or a guest.", Facts("reassign-how"))
        if self.to is not None:
            return pit.patron(self.to).id, [], []
        if self.to_seat is not None:
            return sitter_of(pit.open_table(table.name), self.to_seat), [], []
        if known := recognised(pit):
            return known, [], [e.GuestDescribed(known, again=True)]
        # A later opening may be numbering guests by now, so this one is set apart from those.
        names = (f"{guest_name(table.name, table.seating.guests)}.{number}" for number in count(1))
        guest = next(name for name in names if pit.record(name) is None)
        return guest, [described(pit, table, guest)], [e.GuestDescribed(guest)]

    def _sitting(self, pit: Pit, stamp: Stamp, parts: Sequence[Part], really: str, reason: str) -> list[Write]:
        was, cash = pit.known_as(parts[-1][1].player), Counter[date]()
        _check_it_differs(was, really)
        if not (self.described or pit.holds_cash(really)):
            said = f"{really} has no description, so no other sitting can be joined to theirs."
            raise Refusal("usage", said, Facts("reassign-how"))
        for table, stay in parts:
            _check_they_were_free(pit, table, stay, really)
            cash.update(stay.cash)
        bought, won = sum(stay.totals.bought for _, stay in parts), sum(stay.totals.won for _, stay in parts)
        debts = self._debts(pit, stamp, parts, was, really)
        _check_who_signs(pit, stamp, max(bought, abs(won)), was, really, cash)
        tallies, alerts = _cash_moved(pit, parts[-1][0], was, really, cash)
        *earlier, last = (
            Write(table.stream, [e.SittingReassigned(stay.player, really, stay.totals.number, reason)])
            for table, stay in parts
        )
        # A marker's paper is made from the table's entry, which must follow its patron's.
        return [*earlier, *tallies, *debts, Write(last.stream, [*last.events, *alerts])]

    def _debts(self, pit: Pit, stamp: Stamp, parts: Sequence[Part], was: str, really: str) -> list[Write]:
        markers = [] if is_guest(was) else list(_still_owed(pit, parts, pit.patron(was)))
        if not markers:
            return []
        serials, owed = listed(marker.serial for marker in markers), sum(marker.owed for marker in markers)
        if self.markers is None:
            said = f"{was} owes {pit.casino.currency.show(owed)} on marker {serials}, drawn in that sitting."
            raise Refusal("whose-marker", said, Facts("say-whose-marker", patron=was))
        need(pit, stamp, "manager", "A marker was drawn in that sitting, so this")
        if self.markers == "keep":
            return []
        if is_guest(really):
            raise Refusal("whose-marker", "A guest cannot owe on a marker.", Facts("add-patron"))
        if any(marker.in_pit < marker.owed for marker in markers):
            said = f"Marker {serials} has gone to the cage, and only a debt that is in the pit can change hands."
            raise Refusal("whose-marker", said, Facts("keep-marker", patron=was))
        return _debts_moved(pit, stamp, markers, pit.patron(was), pit.patron(really))


def _at(pit: Pit, position: int) -> tuple[Table, Stay | Entry]:
    entry = pit.entry(position)
    if entry is None:
        raise Refusal("unknown-position", f"The log has no entry {position}.", Facts("list-entries"))
    table = pit.state(entry.stream)
    if isinstance(table, Table) and not entry.round:
        if _reassignable(entry):
            return table, entry
        for event in entry.events:
            if isinstance(event, e.PlayerSeated | e.GuestIdentified | e.PlayerLeft | e.PlayerMoved | e.MarkerIssued):
                name = table.sitter(event.guest if isinstance(event, e.GuestIdentified) else event.player, position)
                if stay := table.stays.with_movement(position) or table.stays.at(table.known_as(name), position):
                    return table, stay
    said = f"Entry {position} is not a seating, a marker, a buy-in, a toke, a colour-up or a rating."
    raise Refusal("not-reassignable", said, Facts("list-entries"))


def _reassignable(entry: Entry) -> e.Reassignable | None:
    """A rating that came along with a move is part of the sitting."""
    found = next((event for event in entry.events if isinstance(event, e.Reassignable)), None)
    return None if isinstance(found, e.PlayerRated) and len(entry.events) > 1 else found


def _last_sitting(pit: Pit, name: str, id: str) -> Part:
    for table in pit.openings_backwards(name):
        sat = [stay for stay in table.stays.every if pit.known_as(stay.player) == id]
        if sat:
            return table, max(sat, key=lambda stay: (not stay.totals.seatless, stay.totals.number))
        if pit.shift(table.opened.shift).signed_off:
            break
    said = f"{id} has not sat at {pit.table(name).name} on a day that is still to be signed off."
    raise Refusal("seat-empty", said, Facts("show-patron", patron=id))


def _parts(pit: Pit, table: Table, stay: Stay) -> list[Part]:
    """All that was one person, as far as it is not signed off. The one that was named comes last."""
    day, holder = day_of(table.opened.shift), pit.known_as(stay.player)
    near = [name for name in pit.floor.unsigned if abs(day_of(name) - day) <= timedelta(days=1)]
    streams = [stream for name in near for stream in pit.shift(name).openings]
    pit.prefetch(streams)
    every = [(each, other) for each in map(pit.opening, streams) for other in each.stays.every]
    pit.prefetch([patron.stream(other.player) for _, other in every])
    others = [part for part in every if part[1].totals != stay.totals and pit.known_as(part[1].player) == holder]
    found = [(table, stay)]
    for part in found:
        linked = [other for other in others if _is_one_person(part, other, holder)]
        others = [other for other in others if not any(other is each for each in linked)]
        found += linked
    return found[::-1]


def _is_one_person(one: Part, other: Part, holder: str) -> bool:
    """One went on into the other, or both were the same guest's before that guest was taken for the holder."""
    names = [{stay.player, *stay.guests} - {holder} for _, stay in (one, other)]
    return bool(names[0] & names[1]) or any(
        (first.totals.to, first.totals.ended) == (table.name, then.totals.began)
        for (_, first), (table, then) in ((one, other), (other, one))
    )


def _check_it_differs(was: str, really: str) -> None:
    if was == really:
        raise Refusal("no-change", f"That is already {was}'s.")


def _check_they_were_free(pit: Pit, table: Table, stay: Stay, really: str) -> None:
    """Two sittings that became one could never be told apart again."""
    for other in () if stay.totals.seatless else table.stays.every:
        overlaps = other.holds(stay.first) or stay.holds(other.first)
        if overlaps and not other.totals.seatless and pit.known_as(other.player) == really:
            said = f"{really} had a sitting of their own at {table.name} at the same time."
            raise Refusal("seat-taken", said, Facts("reassign-swapped", table=table.name))


def _check_who_signs(pit: Pit, stamp: Stamp, amount: int, was: str, really: str, cash: Mapping[date, int]) -> None:
    need_correction_signed(pit, stamp, amount, past_a_count=False)
    for record in filter(None, map(pit.record, (was, really))):
        if record.excluded:
            need(pit, stamp, "manager", f"{record.id} is excluded, so this")
    if any(pit.casino.settings.is_large(pit.cash_of(was).get(day, 0)) for day in cash):
        need(pit, stamp, "manager", f"{was} is past the large-cash threshold, so this")


def _cash_moved(
    pit: Pit, table: Table, was: str, really: str, cash: Mapping[date, int]
) -> tuple[list[Write], list[AnyEvent]]:
    """Off one player's day and on to the other's, with any alert."""
    days = [(day, amount) for day, amount in sorted(cash.items()) if amount]
    off = [patron.CashTallied(was, day, -amount) for day, amount in days if pit.holds_cash(was)]
    on = [
        patron.CashTallied(really, day, amount)
        for day, amount in days
        if pit.holds_cash(really) or really not in pit.table(table.name).seating.players
    ]
    alerts = [alert for day, amount in days for alert in cash_in(pit, pit.table(table.name), really, day, amount)[1]]
    return [Write(patron.stream(was), off), Write(patron.stream(really), on)], alerts


def _still_owed(pit: Pit, parts: Sequence[Part], debtor: patron.Patron) -> Iterator[patron.Marker]:
    for position in sorted(position for _, stay in parts for position in stay.movements):
        event = entry.events[0] if (entry := pit.entry(position)) else None
        if isinstance(event, e.MarkerIssued) and event.player == debtor.id and debtor.markers[event.serial].owed:
            yield debtor.markers[event.serial]


def _debts_moved(
    pit: Pit, stamp: Stamp, markers: Sequence[patron.Marker], was: patron.Patron, really: patron.Patron
) -> list[Write]:
    """What is unpaid on each is cancelled, and becomes a new marker for the right patron to sign."""
    owed, dated = sum(marker.owed for marker in markers), cage_day(pit, stamp)
    check_the_credit(pit, really, owed, stamp.day)
    cancelled = [
        patron.MarkerCancelled(was.id, each.serial, each.owed, was.owed - owed, 0, dated=dated) for each in markers
    ]
    signed = [
        patron.MarkerSigned(really.id, serial, marker.owed, really.owed + owed, marker.table)
        for serial, marker in enumerate(markers, pit.floor.markers + 1)
    ]
    return [Write(patron.stream(was.id), cancelled), Write(patron.stream(really.id), signed)]


def _one_entry(pit: Pit, stamp: Stamp, table: Table, entry: Entry, really: str, reason: str) -> list[Write]:
    event, position = _reassignable(entry), entry.position
    if event is None or position in table.reversed:
        raise Refusal("not-reassignable", f"Entry {position} has been reversed.")
    named = table.whose(event.player, position)
    was, moved_to = followed(pit, table, named, position)
    _check_it_differs(was, really)
    theirs = table.stays.since(really, position)
    if isinstance(event, e.PlayerRated):
        _check_the_rating(table, position, really, theirs)
    if theirs is None and really in pit.table(table.name).seating.players and not pit.holds_cash(really):
        raise Refusal("seat-empty", f"{really} did not sit at {table.name} before it rolled or closed.")
    amount = event.amount if isinstance(event, e.ChipsBought | e.TokeGiven) else 0
    cash = {entry.stamp.day: amount} if isinstance(event, e.ChipsBought) else {}
    _check_who_signs(pit, stamp, amount, was, really, cash)
    tallies, alerts = _cash_moved(pit, table, was, really, cash)
    elsewhere = [(moved_to, was, -amount)] if moved_to else []
    if table.closer and is_guest(really) and really in (now := pit.table(table.name)).seating.players:
        elsewhere.append((now, really, amount))
    carried = [Write(at.stream, [e.GuestCashTallied(who, day, more)]) for at, who, more in elsewhere for day in cash]
    said = e.EntryReassigned(named, really, position, event, entry.stamp.time, entry.stamp.day, reason)
    return [*tallies, *carried, Write(table.stream, [said, *alerts])]


def _check_the_rating(table: Table, position: int, really: str, theirs: Stay | None) -> None:
    if theirs is None or theirs.totals.seatless or not theirs.holds(position):
        raise Refusal("seat-empty", f"{really} had no seat at {table.name} when that rating was given.")
    if (stay := table.stays.with_movement(position)) and stay.totals.to:
        said = f"That rating has gone on with {stay.player} through a roll or a move."
        raise Refusal("too-late", said, Facts("rate-again", table=stay.totals.to))
