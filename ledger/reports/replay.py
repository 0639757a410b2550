"""One round, step by step, with who keyed what and when, why each payout was what it was, and its corrections."""

import re
from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from engine.any_event import AnyEvent
from engine.blackjack import round_events as felt
from engine.blackjack import side_bets, spots
from engine.blackjack.round import Round, evolve, fold
from engine.blackjack.settlement import Game
from engine.blackjack.turn import OVER, Move, whose_turn
from engine.blackjack.words import spell
from engine.commands.fields import Number
from engine.event import Event
from engine.log import Entry
from engine.refusal import Facts, Refusal
from engine.streams.staff import SEES_ROUNDS
from engine.table import table_events as e
from engine.table.history import History
from ledger.analysis.strategy import departure
from ledger.api.queries import Query
from ledger.api.results.felt import Nets, RoundFelt
from ledger.api.results.report import Report
from ledger.narration.telling import tell
from ledger.reports.felt import nets, round_felt
from ledger.reports.pit_log import PitNoteLine, pit_notes
from ledger.state.snapshot import Snapshot

RoundStatus = Literal["running", "settled", "amended", "mispaid", "void"]


StepKind = Literal["bet", "card", "decision", "payout", "procedure", "correction", "irregularity"]


LoggedBy = Literal["cards", "result"]


class BetterMove(Struct):
    """What basic strategy does, and what doing otherwise gave away on average."""

    best: Move
    cost: Decimal


class Step(Struct):
    position: int
    time: datetime
    happened: datetime | None
    by: str
    signers: tuple[str, ...]
    kind: StepKind
    text: str
    why: str | None
    departure: BetterMove | None
    stands: bool


class Replay(Struct):
    table: str
    round: int
    shift: str
    rules: str
    dealer: str | None
    time: datetime
    zone: str
    status: RoundStatus
    settled: bool
    void: bool
    logged_by: LoggedBy
    irregular: bool
    words: list[str]
    keyed_words: list[str] | None
    net: Nets | None
    due: Nets | None
    corrections: list[Step]
    notes: list[PitNoteLine]
    steps: list[Step]
    felts: list[RoundFelt]
    """As it was after each step."""


def status_of(history: History) -> RoundStatus:
    if history.void or not history.settled:
        return "void" if history.void else "running"
    return "mispaid" if history.mispaid else "amended" if history.amended else "settled"


class ReplayRound(Query[Report[Replay]], frozen=True):
    roles = SEES_ROUNDS
    cost = "tiny"
    table: str
    round: Number
    seat: Number | None = None
    """Only this spot and the dealer, with nothing that names another player."""

    def answer(self, pit: Snapshot) -> Report[Replay]:
        table, history = pit.round(self.table, self.round)
        currency, over, terms = pit.currency, history.settled or history.void, table.terms_of(self.round)
        players = {seat: due.player for seat, due in history.due.items()}
        if self.round == table.deal.number:
            players, history.dealer = table.deal.bettors | players, table.deal.dealer or history.dealer
        stepper = _Stepper(
            pit, terms.game, history, {seat: table.bettor(player, self.round) for seat, player in players.items()}
        )
        stepper.step_through()
        time = pit.time(history.entries[0].stamp.time)
        notes = pit_notes(pit, [pit.shift(table.opened.shift)])
        told = Replay(
            table=table.name,
            round=self.round,
            shift=table.opened.shift,
            rules=terms.rules_name,
            dealer=history.dealer,
            time=time,
            zone=f"{time:%Z}",
            status=status_of(history),
            settled=history.settled and not history.void,
            void=history.void,
            logged_by="result" if history.by_result else "cards",
            irregular=history.round.irregular,
            words=spell(history.events, currency),
            keyed_words=spell(history.keyed, currency) if history.amended else None,
            net=nets(history.paid or dict.fromkeys(history.round.spots, 0), currency) if over else None,
            due=nets({seat: due.net for seat, due in history.due.items()}, currency) if history.settled else None,
            corrections=[step for step in stepper.steps if step.kind == "correction"],
            notes=[note for note in notes if (note.table, note.round) == (table.name, self.round)],
            steps=stepper.steps,
            felts=stepper.felts,
        )
        if self.seat is None:
            return pit.report(told)
        if self.seat not in history.round.spots:
            raise Refusal(
                "no-bet", f"Seat {spots.name(self.seat)} had no bet in round {self.round}.", Facts("show-round")
            )
        others = {*players.values(), *stepper.players.values(), *(note.patron for note in told.notes if note.patron)}
        return pit.report(
            _for_one_seat(
                told, self.seat, stepper.seats, others - {players.get(self.seat), stepper.players.get(self.seat)}
            )
        )


def _for_one_seat(told: Replay, seat: int, seats: list[int], others: set[str]) -> Replay:
    """A bet behind is shown the hand that it rode on. Free text may name anyone, so notes are left out."""
    box = spots.box_of(seat)
    own = {spots.name(spot) for spot in (box, *spots.RIDER_AT) if spots.seat_of(spot) == spots.seat_of(seat)}
    names = re.compile(
        "|".join(rf"\b{re.escape(name)}\b" for name in sorted(others, key=len, reverse=True)) or "$^", re.IGNORECASE
    )

    def shown(felt: RoundFelt) -> RoundFelt:
        boxes = [
            replace(
                each,
                player=each.player if str(box) in own else None,
                extras=[
                    extra
                    for extra in each.extras
                    if (f"{box}.{extra.bet}" if extra.bet in spots.RIDERS else str(box)) in own
                ],
            )
            for each in felt.boxes
            if each.seat == box
        ]
        return replace(
            felt, boxes=boxes, prompt="", moves=[], turn=felt.turn if felt.turn and felt.turn.seat == box else None
        )

    kept = [index for index, spot in enumerate(seats) if spot in (0, box) or spots.name(spot) in own]
    steps = [replace(told.steps[index], text=names.sub("another player", told.steps[index].text)) for index in kept]
    return replace(
        told,
        words=[],
        keyed_words=None,
        net=told.net and {name: net for name, net in told.net.items() if name in own},
        due=told.due and {name: net for name, net in told.due.items() if name in own},
        corrections=[step for step in steps if step.kind == "correction"],
        notes=[],
        steps=steps,
        felts=[*(shown(told.felts[index]) for index in kept[:-1]), shown(told.felts[-1])],
    )


class _Stepper:
    def __init__(self, pit: Snapshot, game: Game, history: History, players: dict[int, str]) -> None:
        self.pit, self.game, self.history, self.players = pit, game, history, players
        self.round, self.so_far = Round(), History(history.number)
        self.steps: list[Step] = []
        self.felts: list[RoundFelt] = []
        self.seats: list[int] = []
        """The spot that each step is about, or 0."""

    def step_through(self) -> None:
        so_far, standing = self.so_far, {call.position for call in self.history.calls[self.history.replaced :]}
        for entry in self.history.entries:
            so_far.add(entry)
            correction = entry.events[0]
            if not isinstance(correction, e.AnyRoundCorrection):
                self._played(entry, entry.events, stands=entry.position in standing)
                continue
            self.round = Round() if isinstance(correction, e.RoundAmended) else fold(so_far.events)
            self._step(entry, correction, stands=True)
            if isinstance(correction, e.RoundAmended):
                self._played(entry, correction.events, stands=correction is self.history.amended)

    def _played(self, entry: Entry, events: Iterable[AnyEvent], *, stands: bool) -> None:
        for event in events:
            better = None
            if isinstance(event, felt.Decision) and (departed := departure(self.round, event, self.game.rules)):
                better = BetterMove(departed.best, self.pit.money(round(departed.cost)))
            if isinstance(event, felt.RoundEvent):
                evolve(self.round, event)
            if not isinstance(event, e.PlayerSeated | e.RoundSettled):
                self._step(entry, event, stands=stands, better=better)

    def _step(self, entry: Entry, event: AnyEvent, *, stands: bool, better: BetterMove | None = None) -> None:
        stamp = entry.stamp
        step = Step(
            position=entry.position,
            time=self.pit.time(stamp.at),
            happened=self.pit.time(stamp.happened),
            by=stamp.actor,
            signers=stamp.signers,
            kind=_kind(event),
            text=tell(event, self.pit.casino),
            why=self._why(event) if isinstance(event, felt.Payout) else None,
            departure=better,
            stands=stands,
        )
        self.steps.append(step)
        self.seats.append(getattr(event, "seat", 0))
        settled = whose_turn(self.round, self.game.rules) is OVER
        mispaid = self.so_far.mispaid if settled and not self.so_far.void else {}
        self.felts.append(round_felt(self.round, self.game, self.players, self.history.dealer, mispaid, over=False))

    def _why(self, payout: felt.AnyPayout) -> str:
        if isinstance(payout, felt.RiderSettled):
            stake = self.game.currency.show(sum(self.round.riders[payout.seat].stakes))
            return f"On {stake}, " + (
                "as keyed" if payout.keyed else f"as seat {spots.box_of(payout.seat)}'s hand ended"
            )
        box, rules, show = self.round.boxes[payout.seat], self.game.rules, self.game.currency.show
        if isinstance(payout, felt.SideBetSettled):
            odds = side_bets.paytable(rules, payout.side).get(payout.category or "")
            return f"{odds}:1 on {show(box.sides[payout.side])}" if odds else "No paying category"
        if isinstance(payout, felt.InsuranceSettled):
            return f"The dealer has {'a' if payout.net > 0 else 'no'} blackjack"
        if isinstance(payout, felt.StakesReturned):
            return "A late blackjack takes the original bet only"
        if isinstance(payout, felt.BoxResolved):
            return f"On a bet of {show(box.bet)}, with no cards to check it by"
        hand, dealer = box.hands[payout.hand], self.round.dealer_total
        stake, against = show(hand.stake), f"{hand.total} against {dealer}"
        return {
            "blackjack": f"A natural pays {rules.blackjack_pays} on {stake}, rounded {rules.rounding} to a chip",
            "even-money": f"1:1 on {stake}, whatever the dealer has",
            "win": f"{against}: 1:1 on {stake}",
            "dealer-bust": f"{against}: 1:1 on {stake}",
            "push": f"{against}: {stake} is returned",
            "lose": f"{against}: {stake} is lost",
            "bust": f"{hand.total} is over 21: {stake} is lost",
            "dealer-blackjack": f"A blackjack beats {hand.total}: {stake} is lost",
            "surrender": f"Half of {stake}, rounded {rules.rounding} to a chip",
            "dead": f"{stake} is returned",
        }[payout.outcome]


def _kind(event: Event) -> StepKind:
    match event:
        case e.RoundCorrection():
            return "correction"
        case felt.RuleWaived():
            return "irregularity"
        case (
            felt.BetFollowed()
            | felt.BetDeclined()
            | felt.BetPlaced()
            | felt.SideBetPlaced()
            | felt.BetWithdrawn()
            | felt.InsuranceTaken()
            | e.LimitOverridden()
        ):
            return "bet"
        case felt.CardDealt():
            return "card"
        case felt.Decision() | felt.EvenMoneyTaken():
            return "decision"
        case felt.Payout():
            return "payout"
    return "procedure"
