"""Correcting a round. Nothing is edited: each correction is a new event with its own reversing amounts."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from engine import text
from engine.blackjack import spots
from engine.blackjack.riders import toked
from engine.blackjack.round_events import CardDealt, Payout, PeekCleared, RiderSettled, RuleWaived, ShoeShuffled
from engine.blackjack.words import spell
from engine.commands.command import Command
from engine.commands.fields import Number, SignedAmount, Spot
from engine.controls.signatures import FLOOR_STAFF, need, need_correction_signed, need_manager_if_large
from engine.event import Event
from engine.log import Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from engine.table import table_events as e
from engine.table.history import History
from engine.table.positions import Player
from engine.table.state import PlayCall, Table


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


def on_record(pit: Pit, table: Table, number: int, *, settled: bool) -> History:
    if 0 < number < table.opened.next_round:
        raise too_late(table.name)
    history = pit.history(table, number) if 0 < number <= table.deal.number else None
    if history is None or not history.round.boxes:
        raise Refusal("unknown-round", f"{table.name} has no round {number}.", Facts("list-rounds", table=table.name))
    if history.void:
        raise Refusal("round-void", f"Round {number} is void, and takes no more corrections.")
    if settled and not history.settled:
        raise Refusal("mid-round", f"Round {number} is still running.", Facts("undo", table=table.name, round=number))
    return history


def changes_of(gains: Mapping[int, int], boxed: Mapping[int, int], players: Mapping[int, str]) -> tuple[e.Result, ...]:
    moved = sorted(spot for spot in {*gains, *boxed} if gains.get(spot) or boxed.get(spot))
    return tuple(e.Result(spot, players[spot], gains.get(spot, 0), boxed.get(spot, 0)) for spot in moved)


def players_of(history: History) -> dict[int, str]:
    return {seat: due.player for seat, due in history.due.items()}


def moved_in_all(history: History, changes: Iterable[e.Result]) -> int:
    """Several small corrections of one round count as the one large one that they add up to."""
    step = Counter({change.seat: change.net for change in changes})
    in_all = Counter(history.paid or history.round.net)
    in_all.update(step)
    in_all.subtract(_paid_by(history.keyed))
    return max(sum(map(abs, gains.values())) for gains in (step, in_all))


def _paid_by(events: Iterable[Event]) -> Counter[int]:
    paid = Counter[int]()
    for event in events:
        if isinstance(event, Payout):
            paid[event.seat] += event.net
    return paid


def is_past_a_count(table: Table, history: History) -> bool:
    return table.has_been_counted_since(history.calls[0])


def need_signed(pit: Pit, stamp: Stamp, table: Table, history: History, changes: Iterable[e.Result]) -> None:
    need_correction_signed(pit, stamp, moved_in_all(history, changes), past_a_count=is_past_a_count(table, history))


def is_a_typo(pit: Pit, stamp: Stamp, table: Table, moves: int, paid_by: Iterable[PlayCall]) -> bool:
    """Whether the table's latest round is being mended by its own keyer, alone and at once, and it is small.

    `paid_by` are the calls whose payouts it changes. A later call does not make those recent again.
    """
    deal, settings = table.deal, pit.casino.settings
    times = [deal.keyed_at, *(call.at for call in paid_by)]
    return (
        pit.revision.forgives_typos
        and not stamp.signers
        and all(at and abs((stamp.at - at).total_seconds()) <= settings.typo_seconds > 0 for at in times)
        and (deal.calls[-1].by, deal.calls[-1].stretch) == (stamp.actor, len(table.stretches) - 1)
        and max(moves, sum(map(abs, deal.round.net.values()))) <= settings.manager_above
    )


class Undo(Command, frozen=True, tag="Undo"):
    roles = FLOOR_STAFF
    table: str
    reason: str

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table = correctable(pit, self.table)
        deal, reason = table.deal, text.reason(self.reason or None)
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
        gains = {seat: -net for seat, net in _paid_by(call.events).items()}
        boxed = {event.seat: -event.boxed for event in call.events if isinstance(event, RiderSettled)}
        changes = changes_of(gains, boxed, deal.bettors)
        moves = deal.taken_back + sum(map(abs, gains.values()))
        a_ruling = any(isinstance(event, RuleWaived) for event in call.events)
        typo = not a_ruling and is_a_typo(pit, stamp, table, moves, [call] if changes else [])
        if a_ruling:
            need(pit, stamp, "boss", "Taking back what a boss let stand")
        if deal.settled and not typo:
            try:
                need_correction_signed(pit, stamp, moves, past_a_count=False)
            except Refusal as refusal:
                if not stamp.signers:
                    refusal.facts = replace(refusal.facts, remedy="add-signer-or-flag", table=table.name)
                raise
        elif deal.reopened and changes:
            need_manager_if_large(pit, stamp, moves)
        words = " ".join(spell(call.events, table.game.currency)) or "go"
        if not (reason or typo):
            raise Refusal(
                "usage",
                "This is no typo of your own from the last seconds, so it needs a reason.",
                Facts("give-reason"),
            )
        undone = e.CallUndone(reason or "A typo", changes, call.stretch, words, deal.settled, typo)
        return [Write(table.stream, [undone, *_never_there(table, call.events, changes)], deal.number)]


def _never_there(table: Table, events: Sequence[Event], changes: Iterable[e.Result]) -> list[e.PlayerLeft]:
    """The guests whom only the call's own bets had seated."""
    gains = Counter[int]()
    for change in changes:
        gains[spots.seat_of(change.seat)] += change.to_the_player
    return [
        e.PlayerLeft(event.player, (event.seat,), 0)
        for event in events
        if isinstance(event, e.PlayerSeated)
        and table.seats_of(event.player) == [event.seat]
        and not table.seating.players.get(event.player, Player()).bought
        and table.seating.players[event.player].position + gains[event.seat] == 0
    ]


class Void(Command, frozen=True, tag="Void"):
    roles = FLOOR_STAFF
    table: str
    round: Number
    reason: str

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table = correctable(pit, self.table)
        history = on_record(pit, table, self.round, settled=False)
        paid, players = (
            (history.paid, players_of(history)) if history.settled else (history.round.net, table.deal.bettors)
        )
        boxed = {spot: -amount for spot, amount in history.boxed.items()}
        changes = changes_of({seat: -net for seat, net in paid.items()}, boxed, players)
        need_signed(pit, stamp, table, history, changes)
        # The chips go back now, so it is the next count that will show them.
        voided = e.RoundVoided(
            text.prose(self.reason, "The reason"), changes, len(table.stretches) - 1, history.settled
        )
        return [Write(table.stream, [voided], self.round)]


class Mispay(Command, frozen=True, tag="Mispay"):
    roles = FLOOR_STAFF
    table: str
    round: Number
    seat: Spot
    net: SignedAmount
    reason: str

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table = correctable(pit, self.table)
        history = on_record(pit, table, self.round, settled=True)
        if self.seat not in history.due:
            raise Refusal(
                "no-bet",
                f"Seat {spots.name(self.seat)} had no bet in round {self.round}.",
                Facts("amend", seat=self.seat),
            )
        gain = pit.casino.in_chips(self.net, may_be_zero=True) - history.paid[self.seat]
        if not gain:
            raise Refusal(
                "no-change",
                f"Seat {spots.name(self.seat)} already stands at {pit.casino.currency.signed(self.net)} "
                f"for round {self.round}.",
                Facts("whole-net", seat=self.seat),
            )
        boxed = {}
        if spots.RIDER_AT.get(self.seat) == "toke":
            boxed[self.seat] = toked(history.round.riders[self.seat].bet, self.net) - history.boxed[self.seat]
        elif spots.RIDER_AT.get(self.seat) == "match":
            dropped = history.round.riders[self.seat].bet if self.net > 0 else history.round.boxed[self.seat]
            boxed[self.seat] = dropped - history.boxed[self.seat]
        changes = changes_of({self.seat: gain}, boxed, players_of(history))
        need_signed(pit, stamp, table, history, changes)
        # The first mispay tells what happened in the round. A further one is chips changing hands now.
        further = self.seat in history.mispaid
        stretch = len(table.stretches) - 1 if further else table.stretch_of(history.calls[-1])
        reason, due = text.prose(self.reason, "The reason"), history.due[self.seat].net
        return [Write(table.stream, [e.RoundMispaid(reason, changes, stretch, self.seat, due, self.net)], self.round)]


class Flag(Command, frozen=True, tag="Flag"):
    """With `clear`, a boss says that the round stands. A boss's correction of the round clears it too."""

    roles = FLOOR_STAFF
    table: str
    round: Number | None = None
    note: str | None = None
    clear: bool = False

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table, note = correctable(pit, self.table), text.reason(self.note)
        if self.clear:
            need(pit, stamp, "boss", "Clearing a flag")
            numbers = sorted(table.flags.keys() if self.round is None else table.flags.keys() & {self.round})
            if not numbers:
                raise Refusal("no-change", f"{table.name} has no such flag.")
            return [Write(table.stream, [e.FlagCleared(number, note) for number in numbers])]
        number = table.deal.number - (not table.deal.round.boxes) if self.round is None else self.round
        on_record(pit, table, number, settled=False)
        return [Write(table.stream, [e.RoundFlagged(number, note)])]
