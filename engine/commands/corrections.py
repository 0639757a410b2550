"""Correcting a round. Nothing is edited: each correction is a new event with its own reversing amounts."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from engine import text
from engine.blackjack import events as round_events
from engine.blackjack.cards import Card
from engine.blackjack.events import CardBurned, CardDealt, DiscardsShuffled, Payout, PeekCleared, ShoeShuffled, Shuffle
from engine.blackjack.play import Bet, Call
from engine.blackjack.round import Round, fold
from engine.blackjack.shoe import Shoe
from engine.blackjack.turn import prompt
from engine.blackjack.words import read_words, spell
from engine.commands.command import FLOOR_STAFF, Command, need_correction_signed, need_manager_if_large
from engine.commands.play import BetLimits
from engine.commands.players import new_guest
from engine.log import Event, Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from engine.table import events as e
from engine.table.history import History
from engine.table.players import Player
from engine.table.state import Table


def correctable(pit: Pit, name: str) -> Table:
    table = pit.table(name)
    if table.closer:
        raise too_late(table.name)
    return table


def too_late(table: str) -> Refusal:
    return Refusal(
        "too-late",
        f"{table} has closed or rolled since, so that can no longer be corrected.",
        Facts("explain", table=table),
    )


def _on_record(pit: Pit, table: Table, number: int, *, settled: bool) -> History:
    if 0 < number < table.opening.next_round:
        raise too_late(table.name)
    history = pit.history(table, number) if 0 < number <= table.deal.number else None
    if history is None or not history.round.boxes:
        raise Refusal("unknown-round", f"{table.name} has no round {number}.", Facts("list-rounds", table=table.name))
    if history.void:
        raise Refusal("round-void", f"Round {number} is void, and takes no more corrections.")
    if settled and not history.settled:
        raise Refusal("mid-round", f"Round {number} is still running.", Facts("undo", table=table.name, round=number))
    return history


def _changes(gains: Mapping[int, int], players: Mapping[int, str]) -> tuple[e.Result, ...]:
    return tuple(e.Result(seat, players[seat], gain) for seat, gain in sorted(gains.items()) if gain)


def _players(history: History) -> dict[int, str]:
    return {seat: due.player for seat, due in history.due.items()}


def _need_signed(pit: Pit, stamp: Stamp, table: Table, history: History, changes: Iterable[e.Result]) -> None:
    """Several small corrections of one round count as the one large one that they add up to."""
    step = Counter({change.seat: change.net for change in changes})
    in_all = Counter(history.paid or history.round.net)
    in_all.update(step)
    in_all.subtract(fold(history.keyed).net)
    past_a_count = table.stretch_of(history.calls[0]) < len(table.stretches) - 1
    moves = max(sum(map(abs, gains.values())) for gains in (step, in_all))
    need_correction_signed(pit, stamp, moves, past_a_count=past_a_count)


class Undo(Command, frozen=True, tag="Undo"):
    roles = FLOOR_STAFF
    table: str
    reason: str

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table = correctable(pit, self.table)
        deal, reason = table.deal, text.prose(self.reason, "The reason")
        if len(deal.calls) <= deal.fixed:
            why = "A count or a correction came after the last call" if deal.calls else "The round is back at its start"
            raise Refusal(
                "nothing-to-undo",
                f"{why}, so there is nothing to undo.",
                Facts("amend-or-void", table=table.name),
            )
        call = deal.calls[-1]
        if table.game.virtual and any(
            isinstance(event, CardDealt | PeekCleared | ShoeShuffled) for event in call.events
        ):
            raise Refusal("virtual-shoe", "A virtual card is never taken back.", Facts("void", table=table.name))
        gains = Counter[int]()
        for event in call.events:
            if isinstance(event, Payout):
                gains[event.seat] -= event.net
        changes = _changes(gains, deal.bettors)
        moves = deal.taken_back + sum(map(abs, gains.values()))
        if deal.settled:
            need_correction_signed(pit, stamp, moves, past_a_count=False)
        elif deal.reopened and changes:
            need_manager_if_large(pit, stamp, moves)
        words = " ".join(spell(call.events, table.game.currency)) or "go"
        undone = e.CallUndone(reason, changes, call.stretch, words, reopened=deal.settled)
        return [Write(table.stream, [undone, *_never_there(table, call.events, gains)], deal.number)]


def _never_there(table: Table, events: Sequence[Event], gains: Mapping[int, int]) -> list[e.PlayerLeft]:
    """The guests whom only the call's own bets had seated."""
    return [
        e.PlayerLeft(event.player, (event.seat,), 0)
        for event in events
        if isinstance(event, e.PlayerSeated)
        and table.seats_of(event.player) == [event.seat]
        and not table.players.get(event.player, Player()).bought
        and table.players[event.player].position + gains.get(event.seat, 0) == 0
    ]


class Amend(Command, frozen=True, tag="Amend"):
    roles = FLOOR_STAFF
    table: str
    round: int
    words: str
    reason: str
    override: bool = False

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table = correctable(pit, self.table)
        reason = text.prose(self.reason, "The reason")
        if table.game.virtual:
            raise Refusal(
                "virtual-shoe",
                "A virtual shoe's cards were not keyed.",
                Facts("void-or-mispay", table=table.name),
            )
        history = _on_record(pit, table, self.round, settled=True)
        limits = next(limits for limits in reversed(table.limits) if limits.position < history.calls[0].position)
        bet_limits = BetLimits(table, limits, self.override, reason)
        call = self._played_again(pit, table, history, bet_limits)

        players = _players(history)
        unseated = [seat for seat in call.round.boxes if seat not in players and seat not in table.seats]
        guests = [new_guest(table, seat, earlier) for earlier, seat in enumerate(unseated)]
        players = table.seats | {guest.seat: guest.player for guest in guests} | players
        # A mispaid seat keeps its real result: only what was due to it changes.
        paid = {seat: history.mispaid.get(seat, net) for seat, net in call.round.net.items()}
        changes = _changes({seat: paid.get(seat, 0) - history.paid.get(seat, 0) for seat in players}, players)
        _need_signed(pit, stamp, table, history, changes)
        amended = e.RoundAmended(
            reason,
            changes,
            table.stretch_of(history.calls[-1]),
            tuple(call.events),
            tuple(e.Result(seat, players[seat], net) for seat, net in call.round.net.items()),
            _shoe_difference(history.events, call.events) if self.round >= table.shuffled_in else {},
        )
        gone = [e.PlayerLeft(guest.player, (guest.seat,), 0) for guest in guests]
        return [Write(table.stream, [amended, *bet_limits.overridden, *guests, *gone], self.round)]

    def _played_again(self, pit: Pit, table: Table, history: History, limits: BetLimits) -> Call:
        words, stood = read_words(self.words, table.game.currency, pit.revision), _bets(history.events)

        def check_bet(bet: Bet) -> None:
            if bet not in stood:
                limits.check(bet)

        before = pit.history(table, self.round - 1)
        carried = table.opening.carried.last_bets if table.opening.carried else ()
        shoe = Shoe()
        if self.round >= table.shuffled_in and not any(isinstance(event, Shuffle) for event in history.events):
            shoe = table.deal.round.shoe.copy()
            shoe.take(_since_the_shuffle(history.events).elements(), -1)
        call = Call(Round(shoe), table.game, _bets(before.events) if before else carried, check_bet, pit.revision)
        call.play(words, pit.draw)
        if not call.settled:
            raise Refusal(
                "round-unfinished",
                "These words stop short of the settlement. "
                f"{prompt(call.round, table.game.rules)}\nGive the whole round: "
                f"it stands as {' '.join(spell(history.events, table.game.currency))}",
            )
        if spell(call.events, table.game.currency) == spell(history.events, table.game.currency):
            raise Refusal("no-change", f"Round {self.round} already has these words.")
        return call


def _bets(events: Iterable[Event]) -> list[Bet]:
    return [event for event in events if isinstance(event, round_events.BetPlaced | round_events.SideBetPlaced)]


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


class Void(Command, frozen=True, tag="Void"):
    roles = FLOOR_STAFF
    table: str
    round: int
    reason: str

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table = correctable(pit, self.table)
        history = _on_record(pit, table, self.round, settled=False)
        paid, players = (
            (history.paid, _players(history)) if history.settled else (history.round.net, table.deal.bettors)
        )
        changes = _changes({seat: -net for seat, net in paid.items()}, players)
        _need_signed(pit, stamp, table, history, changes)
        # The chips go back now, so it is the next count that will show them.
        voided = e.RoundVoided(
            text.prose(self.reason, "The reason"), changes, len(table.stretches) - 1, history.settled
        )
        return [Write(table.stream, [voided], self.round)]


class Mispay(Command, frozen=True, tag="Mispay"):
    roles = FLOOR_STAFF
    table: str
    round: int
    seat: int
    net: int
    reason: str

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table = correctable(pit, self.table)
        history = _on_record(pit, table, self.round, settled=True)
        if self.seat not in history.due:
            raise Refusal(
                "no-bet", f"Seat {self.seat} had no bet in round {self.round}.", Facts("amend", seat=self.seat)
            )
        gain = pit.casino.in_chips(self.net, may_be_zero=True) - history.paid[self.seat]
        if not gain:
            raise Refusal(
                "no-change",
                f"Seat {self.seat} already stands at {pit.casino.currency.signed(self.net)} for round {self.round}.",
                Facts("whole-net", seat=self.seat),
            )
        changes = _changes({self.seat: gain}, _players(history))
        _need_signed(pit, stamp, table, history, changes)
        # The first mispay tells what happened in the round. A further one is chips changing hands now.
        further = self.seat in history.mispaid
        stretch = len(table.stretches) - 1 if further else table.stretch_of(history.calls[-1])
        reason, due = text.prose(self.reason, "The reason"), history.due[self.seat].net
        return [Write(table.stream, [e.RoundMispaid(reason, changes, stretch, self.seat, due, self.net)], self.round)]
