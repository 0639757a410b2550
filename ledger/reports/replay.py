"""One round, step by step, with who keyed what and when, why each payout was what it was, and its corrections."""

from collections.abc import Iterable, Iterator

from engine.blackjack import events as felt
from engine.blackjack import side_bets
from engine.blackjack.round import Round, evolve, fold
from engine.blackjack.settlement import Game
from engine.blackjack.words import spell
from engine.log import Entry, Event
from engine.refusal import Refusal
from engine.table import events as e
from engine.table.history import History
from engine.table.state import Table
from ledger.analysis.strategy import departure
from ledger.reports.felt import nets, round_felt
from ledger.reports.model import Row
from ledger.state.snapshot import Clerk


def find_round(clerk: Clerk, name: str, number: int) -> tuple[Table, History]:
    table = next((table for table in clerk.openings(name) if table.opening.next_round <= number), None)
    history = clerk.pit.history(table, number) if table else None
    if table is None or history is None:
        name = clerk.pit.table(name).name
        raise Refusal("unknown-round", f"{name} has no round {number}. `pitbook rounds {name}` lists them.")
    return table, history


def status_of(history: History) -> str:
    if history.void or not history.settled:
        return "void" if history.void else "running"
    return "mispaid" if history.mispaid else "amended" if history.amended else "settled"


def replay(clerk: Clerk, name: str, number: int) -> Row:
    table, history = find_round(clerk, name, number)
    currency, over = clerk.currency, history.settled or history.void
    players = {seat: due.player for seat, due in history.due.items()}
    if number == table.deal.number:
        players, history.dealer = table.deal.bettors | players, table.deal.dealer or history.dealer
    steps = list(
        _Stepper(clerk, table.game, history, {seat: table.known_as(player) for seat, player in players.items()}).steps()
    )
    return {
        "casino": clerk.casino.name,
        "currency": currency.code,
        "training": clerk.casino.training,
        "head": clerk.pit.tip.head,
        "table": table.name,
        "round": number,
        "shift": table.opening.shift,
        "rules": table.opening.rules_name,
        "dealer": history.dealer,
        "time": clerk.time(history.entries[0].stamp.time),
        "status": status_of(history),
        "settled": history.settled and not history.void,
        "void": history.void,
        "words": spell(history.events, currency),
        "keyed_words": spell(history.keyed, currency) if history.amended else None,
        "net": nets(history.paid or dict.fromkeys(history.round.boxes, 0), currency) if over else None,
        "due": nets({seat: due.net for seat, due in history.due.items()}, currency) if history.settled else None,
        "corrections": [without_felt(step) for step in steps if step["kind"] == "correction"],
        "steps": steps,
    }


def without_felt(step: Row) -> Row:
    """The felt at each step is for drawing, and no part of the JSON."""
    return {name: value for name, value in step.items() if name != "felt"}


class _Stepper:
    def __init__(self, clerk: Clerk, game: Game, history: History, players: dict[int, str]) -> None:
        self.clerk, self.game, self.history, self.players = clerk, game, history, players
        self.round = Round()

    def steps(self) -> Iterator[Row]:
        so_far, standing = History(self.history.number), {call.position for call in self.history.calls}
        for entry in self.history.entries:
            so_far.add(entry)
            correction = entry.events[0]
            if not isinstance(correction, e.RoundCorrection):
                stands = entry.position in standing and not self.history.amended
                yield from self._played(entry, entry.events, stands=stands)
                continue
            self.round = Round() if isinstance(correction, e.RoundAmended) else fold(so_far.events)
            yield self._step(entry, correction, "correction", stands=True)
            if isinstance(correction, e.RoundAmended):
                yield from self._played(entry, correction.events, stands=correction is self.history.amended)

    def _played(self, entry: Entry, events: Iterable[Event], *, stands: bool) -> Iterator[Row]:
        for event in events:
            more: Row = {}
            if isinstance(event, felt.Decision) and (departed := departure(self.round, event, self.game.rules)):
                more["departure"] = {"best": departed.best, "cost": self.clerk.money(round(departed.cost))}
            if isinstance(event, felt.RoundEvent):
                evolve(self.round, event)
            if isinstance(event, felt.Payout):
                more["why"] = self._why(event)
            if not isinstance(event, e.PlayerSeated | e.RoundSettled):
                yield self._step(entry, event, _kind(event), stands=stands) | more

    def _step(self, entry: Entry, event: Event, kind: str, *, stands: bool) -> Row:
        stamp = entry.stamp
        return {
            "position": entry.position,
            "time": self.clerk.time(stamp.at),
            "happened": self.clerk.time(stamp.happened),
            "by": stamp.actor,
            "signers": stamp.signers,
            "kind": kind,
            "text": self.clerk.tell(event),
            "why": None,
            "departure": None,
            "stands": stands,
            "felt": round_felt(self.round, self.game, self.players, self.history.dealer, over=False),
        }

    def _why(self, payout: felt.Payout) -> str:
        box, rules, show = self.round.boxes[payout.seat], self.game.rules, self.game.currency.show
        if isinstance(payout, felt.SideBetSettled):
            odds = side_bets.paytable(rules, payout.side).get(payout.category or "")
            return f"{odds}:1 on {show(box.sides[payout.side])}" if odds else "No paying category"
        if isinstance(payout, felt.InsuranceSettled):
            return f"The dealer has {'a' if payout.net > 0 else 'no'} blackjack"
        if not isinstance(payout, felt.HandSettled):
            return "A late blackjack takes the original bet only"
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
        }[payout.outcome]


def _kind(event: Event) -> str:
    match event:
        case felt.BetPlaced() | felt.SideBetPlaced() | felt.InsuranceTaken() | e.LimitOverridden():
            return "bet"
        case felt.CardDealt():
            return "card"
        case felt.Decision() | felt.EvenMoneyTaken():
            return "decision"
        case felt.Payout():
            return "payout"
    return "procedure"
