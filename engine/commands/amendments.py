"""Amending a round: all of its words, or one stake or one card. Either way the engine plays it again."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from engine import text
from engine.any_event import AnyEvent
from engine.blackjack import mending, spots
from engine.blackjack.play import Call
from engine.blackjack.round import Round, fold
from engine.blackjack.round_events import Bet, CardBurned, CardDealt, DiscardsShuffled, Payout, Shuffle
from engine.blackjack.shoe import Shoe
from engine.blackjack.turn import prompt
from engine.blackjack.words import read_words, spell
from engine.cards import Card, face
from engine.commands.command import Command
from engine.commands.corrections import (
    changes_of,
    correctable,
    is_a_typo,
    is_past_a_count,
    moved_in_all,
    need_signed,
    on_record,
    players_of,
)
from engine.commands.fields import Amount, Number, Spot
from engine.commands.play import BetLimits, results_of
from engine.commands.seating import new_guest
from engine.controls.signatures import FLOOR_STAFF, need, need_manager_if_large
from engine.event import Event
from engine.log import Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from engine.revisions import Revision
from engine.table import table_events as e
from engine.table.history import History
from engine.table.state import Table


class Amend(Command, frozen=True, tag="Amend"):
    """It gives `words`, or a seat's `stake`, or a `card`: what was keyed, and what it really was."""

    roles = FLOOR_STAFF
    table: str
    round: Number
    words: str
    reason: str
    override: bool = False
    seat: Spot | None = None
    stake: Amount | None = None
    card: tuple[Card, Card] | None = None
    nth: Number | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table = correctable(pit, self.table)
        one_fact = self._is_of_one_fact()
        reason = text.reason(self.reason or None)
        if not (reason or one_fact):
            raise Refusal("usage", "Giving a whole round again needs a reason.", Facts("give-reason"))
        if table.game.virtual:
            raise Refusal(
                "virtual-shoe", "A virtual shoe's cards were not keyed.", Facts("void-or-mispay", table=table.name)
            )
        history = on_record(pit, table, self.round, settled=not one_fact)
        if one_fact and (self.override or history.round.irregular):
            need(pit, stamp, "boss", "An override" if self.override else "Changing a round that a boss let stand")
        limits = next(limits for limits in reversed(table.limits) if limits.position < history.calls[0].position)
        players = players_of(history) or table.deal.bettors
        known = {seat: table.bettor(player, self.round) for seat, player in players.items()}
        kept = {table.known_as(player): least for player, least in limits.kept.items()}
        bet_limits = BetLimits(table, limits, self.override, reason, known, kept)
        call = self._played_again(pit, table, history, bet_limits, reason if self.override else None)

        seats = dict.fromkeys(map(spots.seat_of, call.round.spots))
        unseated = [seat for seat in seats if seat not in players and seat not in table.seating.seats]
        guests = [new_guest(table, seat, earlier) for earlier, seat in enumerate(unseated)]
        players = table.seating.seats | {guest.seat: guest.player for guest in guests} | players
        players = {spot: players[spots.seat_of(spot)] for spot in call.round.riders} | players
        changes = changes_by(history, call, players)
        results = results_of(call.round, players) if call.settled else ()
        typo = self._check_who_signs(pit, stamp, table, history, changes)
        in_this_shoe = self.round == table.deal.number if table.game.continuous else self.round >= table.shuffled_in
        amended = e.RoundAmended(
            reason or self._what_was_keyed(table, history),
            changes,
            table.stretch_of(history.calls[-1]),
            tuple(call.events),
            results,
            _shoe_difference(history.events, call.events) if in_this_shoe else {},
            typo,
        )
        gone = [e.PlayerLeft(guest.player, (guest.seat,), 0) for guest in guests]
        events: list[AnyEvent] = [amended, *bet_limits.overridden, *guests, *gone]
        if results and not history.settled:
            events.append(e.RoundSettled(table.deal.dealer or table.dealer, results))
        return [Write(table.stream, events, self.round)]

    def _is_of_one_fact(self) -> bool:
        given = [bool(self.words), self.stake is not None, self.card is not None]
        strays = (self.nth is not None and not self.card) or (self.seat is not None and bool(self.words))
        if sum(given) != 1 or strays or (self.stake is not None and not self.seat):
            raise Refusal("usage", "An amendment gives one thing.", Facts("amend-how"))
        return not self.words

    def _check_who_signs(
        self, pit: Pit, stamp: Stamp, table: Table, history: History, changes: Sequence[e.Result]
    ) -> bool:
        """Answers whether it is a typo. One fact needs no more than taking the round back and keying it again would."""
        moves, past_a_count = moved_in_all(history, changes), is_past_a_count(table, history)
        if not self.words and self.round == table.deal.number and not past_a_count:
            seats, deal = {change.seat for change in changes}, table.deal
            paid_by = [
                call
                for call in deal.calls
                if any(isinstance(each, Payout) and each.seat in seats for each in call.events)
            ]
            if not deal.round.irregular and is_a_typo(pit, stamp, table, moves + deal.taken_back, paid_by):
                return True
            if not history.settled:
                need_manager_if_large(pit, stamp, moves)
                return False
        need_signed(pit, stamp, table, history, changes)
        return False

    def _what_was_keyed(self, table: Table, history: History) -> str:
        if self.card:
            return f"{face(self.card[1])} was keyed as {face(self.card[0])}"
        was = history.round.spots[self.seat or 0].bet
        return f"Seat {spots.name(self.seat or 0)}'s stake was keyed as {table.game.currency.show(was)}"

    def _played_again(self, pit: Pit, table: Table, history: History, limits: BetLimits, waiver: str | None) -> Call:
        currency, stood = table.game.currency, history.round.bets

        def check_bet(bet: Bet) -> None:
            if bet not in stood:
                limits.check(bet)

        before = pit.history(table, self.round - 1)
        carried = table.opened.carried.last_bets if table.opened.carried else ()
        last_bets = _bets(before.events, pit.revision) if before else carried
        round = Round(shoe_before(table, history))
        waiver = waiver if pit.revision.waives_rules else None
        call = Call(round, table.game, last_bets, check_bet, pit.revision, waiver=waiver)
        if self.stake is not None and self.seat:
            mending.with_a_stake(call, history.events, self.seat, self.stake)
        elif self.card:
            mending.with_a_card(call, history.events, *self.card, self.seat, self.nth)
        else:
            call.play(read_words(self.words, currency, pit.revision), pit.draw)
        if history.settled and not call.settled:
            raise Refusal(
                "round-unfinished",
                f"{'These words stop' if self.words else 'With that card, the round stops'} short of the settlement. "
                f"{prompt(call.round, table.game.rules)}\n"
                f"So far it stands as {' '.join(spell(history.events, currency))}\nGive the whole round.",
            )
        if spell(call.events, currency) == spell(history.events, currency):
            raise Refusal("no-change", f"Round {self.round} already has these words.")
        return call


def changes_by(history: History, call: Call, players: Mapping[int, str]) -> tuple[e.Result, ...]:
    # A mispaid seat keeps its real result: only what was due to it changes.
    paid = {seat: history.mispaid.get(seat, net) for seat, net in call.round.net.items()}
    was = history.paid or history.round.net
    boxed = Counter(call.round.boxed)
    boxed.subtract(history.boxed)
    gains = {seat: paid.get(seat, 0) - was.get(seat, 0) for seat in players}
    return changes_of(gains, {spot: boxed[spot] for spot in boxed if not _boxed_as_paid(spot, history, call)}, players)


def _boxed_as_paid(spot: int, history: History, call: Call) -> bool:
    return spot in history.mispaid and spot in call.round.riders


def _bets(events: Sequence[AnyEvent], revision: Revision) -> list[Bet]:
    if not revision.repeats_standing_bets:
        return [event for event in events if isinstance(event, Bet)]
    return [bet for bet in fold(events).bets if spots.seat_of(bet.seat) == bet.seat]


def shoe_before(table: Table, history: History) -> Shoe:
    """As far as it can be told: without this round's cards, and with those of the rounds since."""
    shuffled = history.number < table.shuffled_in or any(isinstance(event, Shuffle) for event in history.events)
    if shuffled or table.game.continuous:
        return Shoe()
    shoe = table.deal.round.shoe.copy()
    shoe.take(_since_the_shuffle(history.events).elements(), -1)
    return shoe


def _shoe_difference(was: Iterable[Event], now: Iterable[Event]) -> dict[Card, int]:
    more = _since_the_shuffle(now)
    more.subtract(_since_the_shuffle(was))
    return {card: count for card, count in more.items() if count}


def _since_the_shuffle(events: Iterable[Event]) -> Counter[Card]:
    cards, felt = Counter[Card](), Counter[Card]()
    for event in events:
        if isinstance(event, Shuffle):
            cards = felt.copy() if isinstance(event, DiscardsShuffled) else Counter()
        elif isinstance(event, CardDealt | CardBurned) and event.card:
            cards[event.card] += 1
            felt[event.card] += isinstance(event, CardDealt)
    return cards
