"""The door between a table and the round of blackjack on it."""

from collections.abc import Mapping

from engine import text
from engine.any_event import AnyEvent
from engine.blackjack import spots
from engine.blackjack.play import Call
from engine.blackjack.round import Round
from engine.blackjack.round_events import Bet, BetPlaced, CardDealt, SideBetPlaced
from engine.blackjack.virtual import Draw
from engine.blackjack.words import CHECKS, read_words
from engine.commands.command import Command
from engine.commands.seating import new_guest, turned_away
from engine.commands.tables import no_hands
from engine.controls.signatures import FLOOR_STAFF, need
from engine.log import Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from engine.revisions import Revision
from engine.table import table_events as e
from engine.table.positions import is_guest
from engine.table.state import Limits, Table


class Play(Command, frozen=True, tag="Play"):
    roles = FLOOR_STAFF
    table: str
    words: str
    override: bool = False
    reason: str | None = None
    read: bool = False
    """Its cards came from a reader."""

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table = pit.open_table(self.table)
        if self.override:
            need(pit, stamp, "boss", "An override")
        writes = self.on(table, pit.draw, pit.revision)
        if writes and pit.revision.stops_barred_bets:
            _check_the_bettors(pit, table, writes[0], stamp)
        return writes

    def on(self, table: Table, draw: Draw, revision: Revision) -> list[Write]:
        """Needs nothing but the table, so an export bundle can decide it again."""
        if table.money_only:
            raise no_hands(table)
        words = read_words(self.words, table.game.currency, revision)
        if not table.logged:
            raise Refusal(
                "no-hand-log",
                f"{table.name}'s hand log is off.",
                Facts("start-log", table=table.name),
            )
        deal = table.deal
        goes_on = not deal.over or all(word.verb in CHECKS for word in words)
        limits = BetLimits(table, table.limits[-1], self.override, self.reason, table.seating.seats, table.seating.kept)
        last_bets = table.last_bets() if "same" in self.words.lower() else ()
        waiver = text.reason(self.reason) if self.override and revision.waives_rules else None
        round = deal.round if goes_on else Round(table.shoe_after(deal))
        call = Call(round, table.game, last_bets, limits.check, revision, waiver=waiver, read=self.read)
        call.play(words, draw)
        if not call.events:
            return []

        bettors, guests = dict(deal.bettors) if goes_on else {}, dict[int, e.PlayerSeated]()
        for event in call.events:
            if type(event) is CardDealt:
                break
            if type(event) is BetPlaced:
                seat = spots.seat_of(event.seat)
                if seat not in table.seating.seats and seat not in guests:
                    guests[seat] = new_guest(table, seat, earlier=len(guests))
                bettors[event.seat] = table.seating.seats.get(seat) or guests[seat].player
        events: list[AnyEvent] = [*guests.values(), *limits.overridden, *call.events]
        if call.settled:
            events.append(e.RoundSettled((goes_on and deal.dealer) or table.dealer, results_of(call.round, bettors)))
        return [Write(table.stream, events, table.next_round)]


def _check_the_bettors(pit: Pit, table: Table, write: Write, stamp: Stamp) -> None:
    """A hand that was begun is played out, and paper from before an exclusion can still be keyed."""
    for event in write.events:
        if type(event) is CardDealt:
            return
        if type(event) is BetPlaced or type(event) is SideBetPlaced:
            seat = spots.seat_of(event.seat)
            if (
                (player := table.seating.seats.get(seat))
                and not is_guest(player)
                and (found := pit.patron(player)).excluded
            ):
                barred = pit.entry(found.exclusions[-1])
                if not (barred and stamp.time < barred.stamp.time):
                    raise turned_away(found, table, "bet", Facts("leave", table=table.name, seat=seat, patron=found.id))


def results_of(round: Round, players: Mapping[int, str]) -> tuple[e.Result, ...]:
    boxed = round.boxed
    return tuple(e.Result(spot, players[spot], net, boxed.get(spot, 0)) for spot, net in round.net.items())


class BetLimits:
    """Refuses a bet outside the limits, or with an override, notes it."""

    def __init__(
        self,
        table: Table,
        limits: Limits,
        override: bool,
        reason: str | None,
        players: Mapping[int, str],
        kept: Mapping[str, int],
    ) -> None:
        self.players, self.kept = players, kept
        self.table, self.limits, self.override, self.reason = table, limits, override, reason
        self.overridden: list[e.LimitOverridden] = []

    def check(self, bet: Bet) -> None:
        limits, show = self.limits, self.table.game.currency.show
        if limits.minimum <= bet.amount <= limits.maximum:
            return
        if bet.amount < limits.minimum and spots.RIDER_AT.get(bet.seat) in ("toke", "match"):
            return
        if self.kept.get(self.players.get(bet.seat, ""), limits.minimum) <= bet.amount < limits.minimum:
            return
        if not self.override:
            nearest = limits.minimum if bet.amount < limits.minimum else limits.maximum
            raise Refusal(
                "outside-limits",
                f"Seat {spots.name(bet.seat)}'s bet of {show(bet.amount)} is outside {self.table.name}'s limits of "
                f"{show(limits.minimum)} to {show(limits.maximum)}.",
                Facts(
                    "keep-bets" if self._has_risen(bet) else "override",
                    seat=bet.seat,
                    expected=nearest,
                    given=bet.amount,
                ),
            )
        self.overridden.append(e.LimitOverridden(bet.seat, bet.amount, text.reason(self.reason)))

    def _has_risen(self, bet: Bet) -> bool:
        earlier = self.table.limits[-2:][0]
        return bet.seat in self.table.seating.seats and earlier.minimum <= bet.amount < self.limits.minimum
