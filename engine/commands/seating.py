"""Seats, buy-ins, colour-ups and tokes."""

from datetime import date

from engine.any_event import AnyEvent
from engine.blackjack import spots
from engine.commands.command import Command
from engine.commands.fields import Amount, Spot, Stacks
from engine.controls.signatures import FLOOR_STAFF
from engine.log import Recorded, Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from engine.streams import patron
from engine.table import table_events as e
from engine.table.positions import ANYONE, Player, guest_name, is_guest
from engine.table.state import Table

PLACES = range(1, 100)
"""At any other game than blackjack."""


def admitted(pit: Pit, id: str, table: Table, attempt: patron.Attempt) -> patron.Patron:
    found = pit.patron(id)
    if found.excluded:
        raise turned_away(found, table, attempt, Facts(patron=found.id))
    return found


def turned_away(found: patron.Patron, table: Table, attempt: patron.Attempt, facts: Facts) -> Recorded:
    return Recorded(
        "patron-excluded",
        f"{found.id} is excluded, and may not sit, bet, buy in or draw credit. Call a boss.",
        facts,
        [Write(patron.stream(found.id), [patron.PatronTurnedAway(found.id, table.name, attempt)])],
    )


def new_guest(table: Table, seat: int, earlier: int = 0, brought: int = 0) -> e.PlayerSeated:
    return e.PlayerSeated(seat, guest_name(table.name, table.seating.guests + earlier + 1), brought, new_guest=True)


def cash_in(pit: Pit, table: Table, player: str, day: date, amount: int) -> tuple[list[Write], list[AnyEvent]]:
    """The patron's tally, and the alert if this is the transaction that crosses the threshold."""
    if not pit.holds_cash(player):
        writes, before = [], table.seating.players[player].cash_on(day) if player in table.seating.players else 0
    else:
        writes = [Write(patron.stream(player), [patron.CashTallied(player, day, amount)])]
        before = pit.cash_of(player).get(day, 0)
    is_large = pit.casino.settings.is_large
    crosses = is_large(before + amount) and not is_large(before)
    return writes, [e.LargeCashAlerted(player, day, before + amount)] if crosses else []


def identified(pit: Pit, table: Table, guest: str, player: str, brought: int) -> list[Write]:
    """The guest's cash and visit become the player's, and so does a described guest's seat at any other table."""
    record, is_described = pit.record(guest), pit.holds_cash(guest)
    cash = pit.cash_of(guest) if is_described else table.seating.players[guest].cash
    days = [cash_in(pit, table, player, day, amount) for day, amount in sorted(cash.items()) if amount]
    theirs = [event for tally, _ in days for write in tally for event in write.events]
    theirs += [patron.SittingTotalled(player, sitting) for sitting in (record.sittings if record else ())]
    others = [each for each in pit.open_tables() if guest in each.seating.players] if is_described else []
    alerts = [event for _, alert in days for event in alert]
    return [
        *([Write(patron.stream(guest), [patron.GuestNamed(guest, player)])] if record else []),
        *([Write(patron.stream(player), theirs)] if theirs else []),
        *(Write(each.stream, [e.GuestIdentified(guest, player)]) for each in others if each.stream != table.stream),
        Write(table.stream, [e.GuestIdentified(guest, player, brought), *alerts]),
    ]


def a_seat(table: Table, seat: int) -> int:
    blackjack = table.opened.game_name == e.BLACKJACK
    places = spots.SEATS if blackjack else PLACES
    if seat not in places and not (blackjack and spots.RIDER_AT.get(seat) == "behind"):
        raise Refusal("usage", f"{table.name} has no seat {spots.name(seat)}: its seats are 1 to {places[-1]}.")
    return seat


def sitter_of(table: Table, seat: int) -> str:
    if a_seat(table, seat) not in table.seating.seats:
        raise Refusal(
            "seat-empty", f"Nobody is in seat {spots.name(seat)}.", Facts("show-table", table=table.name, seat=seat)
        )
    return table.seating.seats[seat]


def seat_meant(pit: Pit, table: Table, seat: int, id: str | None) -> int:
    """A command names a seat or, with seat 0, the patron who is in one."""
    if id is None:
        return seat
    if seat:
        raise Refusal("usage", "Name a seat or a patron, not both.")
    id = pit.patron(id).id
    if id not in table.seating.players:
        raise Refusal("seat-empty", f"{id} has no seat at {table.name}.", Facts("list-players", patron=id))
    return table.seats_of(id)[0]


def _has_one_seat(table: Table, name: str, named_as: str | None) -> None:
    if named_as is not None and len(table.seats_of(name)) > 1:
        raise Refusal("usage", f"{name} has several seats here. Name the one that is meant.")


def _free(table: Table, seat: int) -> None:
    if a_seat(table, seat) in table.seating.seats:
        raise Refusal(
            "seat-taken",
            f"{table.seating.seats[seat]} is in seat {spots.name(seat)}.",
            Facts("leave", table=table.name, seat=seat),
        )


def _not_playing(table: Table, seats: list[int]) -> None:
    for seat in seats:
        if table.deal.running and seat in table.deal.round.spots:
            raise Refusal(
                "mid-round",
                f"Seat {spots.name(seat)} has a bet in round {table.deal.number}. Play it out first.",
            )


class Seat(Command, frozen=True, tag="Seat"):
    """A patron, a new guest, or whoever is in the seat `same_as`. A patron in a guest's seat is that guest."""

    roles = FLOOR_STAFF
    table: str
    seat: Spot
    patron: str | None = None
    brought: Amount = 0
    same_as: Spot | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table = pit.open_table(self.table)
        if self.patron is not None and self.same_as is not None:
            raise Refusal("usage", "Name a patron, or a seat whose player takes another box, not both.")
        brought = pit.casino.in_chips(self.brought, may_be_zero=True)
        player = self.patron if self.same_as is None else sitter_of(table, self.same_as)
        if player is not None and (self.same_as is None or not is_guest(player)):
            player = admitted(pit, player, table, "seat").id
        sitter = table.seating.seats.get(self.seat)
        if player and sitter and is_guest(sitter) and not is_guest(player):
            return identified(pit, table, sitter, player, brought)
        _free(table, self.seat)
        seated = e.PlayerSeated(self.seat, player, brought) if player else new_guest(table, self.seat, brought=brought)
        return [Write(table.stream, [seated])]


class Move(Command, frozen=True, tag="Move"):
    """To another table, the player goes whole. `seen` is the chips that they carry, where the log cannot know."""

    roles = FLOOR_STAFF
    table: str
    seat: Spot
    to_seat: Spot
    to_table: str | None = None
    seen: Amount | None = None
    patron: str | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table, other = pit.open_table(self.table), pit.open_table(self.to_table or self.table)
        seat = seat_meant(pit, table, self.seat, self.patron)
        name = sitter_of(table, seat)
        _free(other, self.to_seat)
        if other.stream == table.stream:
            _has_one_seat(table, name, self.patron)
            if self.seen is not None:
                raise Refusal("usage", "A player's chips are noted only when they go to another table.")
            _not_playing(table, [seat])
            return [Write(table.stream, [e.PlayerMoved(name, self.to_seat, seat)])]
        if not is_guest(name):
            admitted(pit, name, other, "seat")
        player, seats = table.seating.players[name], table.seats_of(name)
        _not_playing(table, seats)
        cash = player.cash if is_guest(name) else {}
        carried, in_for = self._chips(pit, table, player)
        to = other.name if pit.revision.follows_moves else None
        left = e.PlayerLeft(name, tuple(seats), player.position, self.seen, to, in_for)
        seated = e.PlayerSeated(self.to_seat, name, carried, cash=cash, in_for=in_for)
        rated = [e.PlayerRated(name, player.average)] if player.average else []
        if pit.revision.carries_known_chips and (other.logged or player.paused):
            rated = []
        return [Write(table.stream, [left]), Write(other.stream, [seated, *rated])]

    def _chips(self, pit: Pit, table: Table, player: Player) -> tuple[int, int | None]:
        """Those that they carry or, where nobody knows, none and what they are in for."""
        if self.seen is not None:
            return pit.casino.in_chips(self.seen, may_be_zero=True), None
        is_known = player.in_for is None and player.position >= 0 and all(each.logged for each in table.stretches)
        if is_known or not pit.revision.carries_known_chips:
            return max(player.position, 0), None
        return 0, player.position + (player.in_for or 0)


class Leave(Command, frozen=True, tag="Leave"):
    roles = FLOOR_STAFF
    table: str
    seat: Spot
    seen: Amount | None = None
    box_only: bool = False
    patron: str | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table = pit.open_table(self.table)
        seat = seat_meant(pit, table, self.seat, self.patron)
        name = sitter_of(table, seat)
        if self.box_only:
            _has_one_seat(table, name, self.patron)
        seats = [seat] if self.box_only else table.seats_of(name)
        _not_playing(table, seats)
        return [
            Write(table.stream, [e.PlayerLeft(name, tuple(seats), table.seating.players[name].position, self.seen)])
        ]


class BuyIn(Command, frozen=True, tag="BuyIn"):
    """By whoever is in the seat. With seat 0, by a patron or by nobody in particular."""

    roles = FLOOR_STAFF
    table: str
    seat: Spot
    cash: Amount
    patron: str | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table = pit.open_table(self.table)
        cash = pit.casino.in_chips(self.cash)
        seat, seated = self.seat, []
        if not seat:
            player = ANYONE if self.patron is None else pit.patron(self.patron).id
            seat = min(table.seats_of(player), default=0)
            if not (seat or table.money_only):
                raise Refusal("usage", f"At {table.name}, a buy-in belongs to a seat.", Facts("name-seat"))
        elif self.patron is not None:
            raise Refusal("usage", "Name a seat or a patron, not both.")
        elif a_seat(table, seat) in table.seating.seats:
            player = table.seating.seats[seat]
        else:
            seated = [new_guest(table, seat)]
            player = seated[0].player
        if not is_guest(player):
            admitted(pit, player, table, "buy-in")
        is_watched = player != ANYONE or pit.revision.alerts_on_anyones_cash
        tally, alert = cash_in(pit, table, player, stamp.day, cash) if is_watched else ([], [])
        return [*tally, Write(table.stream, [*seated, e.ChipsBought(seat, player, cash), *alert])]


class ColourUp(Command, frozen=True, tag="ColourUp"):
    """`chips` are those that the player is given."""

    roles = FLOOR_STAFF
    table: str
    seat: Spot
    chips: Stacks
    patron: str | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table = pit.open_table(self.table)
        seat = seat_meant(pit, table, self.seat, self.patron)
        player = sitter_of(table, seat)
        if not self.chips:
            raise Refusal("bad-chips", "A colour-up gives out at least one chip.")
        return [Write(table.stream, [e.ColouredUp(seat, player, self.chips)])]


class Toke(Command, frozen=True, tag="Toke"):
    """With seat 0, or an empty seat, it is nobody's in particular."""

    roles = FLOOR_STAFF
    table: str
    seat: Spot
    amount: Amount
    patron: str | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table = pit.open_table(self.table)
        seat = seat_meant(pit, table, self.seat, self.patron)
        player = table.seating.seats.get(seat and a_seat(table, seat), ANYONE)
        return [Write(table.stream, [e.TokeGiven(seat, player, pit.casino.in_chips(self.amount))])]
