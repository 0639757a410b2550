"""What could explain a variance. These are leads: the log can show that a story fits, never that it is true."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from engine.accounting.reconcile import GameSheet, reconcile, spans
from engine.blackjack.events import BoxResolved
from engine.blackjack.round import Hand
from engine.log import Entry
from engine.refusal import listed
from engine.table import events as e
from engine.table.history import histories
from engine.table.state import Table, label
from ledger.api.results.review import Suspect
from ledger.state.snapshot import Snapshot

STACK = 20
MOST = 5


class _Lead(NamedTuple):
    """The weight is how seldom such a fit would come about by chance, from 0 to 100."""

    weight: float
    suspect: Suspect


def suspects(pit: Snapshot, table: Table, entries: Sequence[Entry], neighbours: Sequence[Table]) -> list[Suspect]:
    """Best first. None where the table balances, or nothing in the log fits."""
    sheet = reconcile(table)
    if not sheet.tray_variance and not sheet.box_variance:
        return []
    leads = list(_Case(pit, table, entries, sheet, sheet.tray_variance).leads(neighbours))
    # Two faults between different counts add up to a figure that fits neither, so each stretch is tried as well.
    swings = [span for span in spans(table) if span.swing and span.stretch.logged]
    if len(swings) > 1:
        for span in swings:
            case = _Case(pit, table, entries, sheet, span.swing, span.number)
            leads += [_Lead(weight - 15, suspect) for weight, suspect in case.leads(neighbours)]
    return list(dict.fromkeys(lead.suspect for lead in sorted(leads, key=lambda lead: -lead.weight)))[:MOST]


class _Case:
    def __init__(
        self,
        pit: Snapshot,
        table: Table,
        entries: Sequence[Entry],
        sheet: GameSheet,
        tray: int | None,
        stretch: int | None = None,
    ) -> None:
        self.pit, self.table, self.show, self.word = pit, table, pit.currency.show, pit.currency.word
        self.tray, self.box = tray, sheet.box_variance
        swung = {span.number for span in spans(table) if span.swing} if stretch is None else {stretch}
        self.entries, self.swung = entries, swung
        self.suspected = [entry for entry in entries if table.stretch_of(entry) in swung]

    def leads(self, neighbours: Sequence[Table]) -> Iterator[_Lead]:
        yield from self._next_door(neighbours)
        if self.box and self.tray in (None, -self.box):
            yield from self._buy_ins(self.box)
        elif self.box:
            yield from self._miscounted_box(self.box)
        if self.tray:
            # A box that is off by just as much says that cash was in it, whatever else fits.
            doubt = 40 if self.box == -self.tray else 0
            for find in (self._slips, self._miscounts, self._mispayments, self._uncounted_buy_in):
                yield from (_Lead(weight - doubt, suspect) for weight, suspect in find(self.tray))

    def _next_door(self, neighbours: Sequence[Table]) -> Iterator[_Lead]:
        for other in neighbours:
            theirs = reconcile(other)
            pairs = [(self.tray, theirs.tray_variance), (self.box, theirs.box_variance)]
            known = [(ours, its) for ours, its in pairs if ours is not None and its is not None]
            if (
                other.stream == self.table.stream
                or not any(ours for ours, _ in known)
                or any(ours + its for ours, its in known)
            ):
                continue
            amount = max(abs(ours) for ours, _ in known)
            keyed = [
                f"entry {entry.position} at {table.name}"
                for table, entries in ((self.table, self.entries), (other, self.pit.entries(other.stream)))
                for entry in sorted(entries, key=lambda entry: entry.round)
                if any(_moves(event) == amount for event in entry.events)
                if not (entry.round and (self.box or theirs.box_variance))
            ]
            evidence = f" Of that size: {_some(keyed)}." if keyed else ""
            detail = (
                f"{label(other.stream)} is off by the mirror image. "
                f"Something of {self.show(amount)} may have been keyed at the wrong one.{evidence}"
            )
            yield _Lead(95 if keyed else 60, Suspect("wrong-table", detail))

    def _buy_ins(self, box: int) -> Iterator[_Lead]:
        fit = (
            "The tray and the box are off by opposite amounts."
            if self.tray
            else "The box is off, and no tray variance says otherwise."
        )
        weight = 90 if self.tray else 55
        if box > 0:
            yield _Lead(
                weight, Suspect("unlogged-buy-in", f"{fit} A buy-in of {self.show(box)} may not have been keyed.")
            )
        standing = [
            (entry, event) for entry, event in self._events(e.ChipsBought) if entry.position not in self.table.reversed
        ]
        if twice := [f"entry {entry.position}" for entry, event in standing if event.amount == -box]:
            detail = f"{fit} A buy-in of {self.show(-box)} may have been keyed twice, or never made: {_some(twice)}."
            yield _Lead(weight, Suspect("doubled-buy-in", detail))
        for entry, event in standing:
            real = event.amount + box
            said = f"The buy-in of {self.show(event.amount)} at entry {entry.position} would fit as {self.show(real)}"
            if event.amount == 10 * real or real == 10 * event.amount:
                yield _Lead(weight + 1, Suspect("miskeyed-buy-in", f"{said}: a zero too many or too few."))
            elif _swapped(event.amount, real):
                yield _Lead(weight - 1, Suspect("swapped-digits", f"{said}: two digits swapped."))
        if self.tray is None:
            yield from self._miscounted_box(box)

    def _uncounted_buy_in(self, tray: int) -> Iterator[_Lead]:
        if self.box is None and tray < 0 and tray % self.pit.currency.whole(10) == 0:
            detail = f"If the box turns out {self.show(-tray)} over, a buy-in was not keyed. It has yet to be counted."
            yield _Lead(45, Suspect("unlogged-buy-in", detail))

    def _miscounted_box(self, box: int) -> Iterator[_Lead]:
        counted = self.table.box or 0
        real = counted - box
        if counted == 10 * real or real == 10 * counted:
            detail = (
                f"The box's count of {self.show(counted)} would fit as {self.show(real)}: a zero too many or too few."
            )
            yield _Lead(85, Suspect("miskeyed-box", detail))
        if _swapped(counted, real):
            detail = f"The box's count of {self.show(counted)} would fit as {self.show(real)}: two digits swapped."
            yield _Lead(80, Suspect("swapped-digits", detail))

    def _slips(self, tray: int) -> Iterator[_Lead]:
        pit, amount = self.pit, abs(tray)
        missing, extra = ("fill", e.CreditSent) if tray > 0 else ("credit", e.FillReceived)
        for slip in map(pit.slip, pit.shift(self.table.opening.shift).slips):
            unsigned = "dealer" in slip.awaits or slip.void
            if unsigned and (slip.table, slip.kind, slip.amount) == (self.table.name, missing, amount):
                detail = (
                    f"{missing.capitalize()} {slip.serial} is for this very amount, and is {slip.status}. "
                    "The chips may have moved all the same."
                )
                yield _Lead(92, Suspect("unlogged-slip", detail))
        if same := [event.serial for _, event in self._events(extra) if event.amount == amount]:
            how = (
                "are each for this amount: one may have been keyed twice"
                if len(same) > 1
                else "is for this amount: its chips may never have moved"
            )
            yield _Lead(
                88 if len(same) > 1 else 72,
                Suspect("doubled-slip", f"{'Slips' if len(same) > 1 else 'Slip'} {listed(same)} {how}."),
            )
        in_stacks = any(amount % (STACK * chip) == 0 for chip in self.pit.casino.settings.chips)
        share = amount / max(self.table.counts[0].total, 1)
        if share >= 0.02 and (in_stacks or amount % self.pit.currency.whole(100) == 0):
            detail = (
                f"{self.show(amount)} could be a {missing}. One may not have been keyed: compare the cage's copies."
            )
            yield _Lead(70 if share >= 0.05 else 42, Suspect("unlogged-slip", detail))

    def _miscounts(self, tray: int) -> Iterator[_Lead]:
        table = self.table
        # Too much in the closer shows as over, and too much in the opener as short.
        ends = {"closer": (len(table.stretches) - 1, table.counts[-1], tray), "opener": (0, table.counts[0], -tray)}
        for name, (stretch, count, excess) in ends.items():
            if stretch not in self.swung or (name == "opener" and self._opener_is_proved(tray)):
                continue
            discount = 8 * (name == "opener")
            for chip in self.pit.casino.settings.chips:
                keyed, (off, rest) = dict(count.chips).get(chip, 0), divmod(excess, chip)
                if rest or keyed < off:
                    continue
                said = f"The {name} has {keyed} chips of {self.word(chip)}, and would fit with {keyed - off}"
                if abs(off) == STACK or (keyed and abs(off) == 2 * STACK):
                    weight = (81 if keyed else 50) if abs(off) == STACK else 38
                    yield _Lead(
                        weight - discount, Suspect("miscounted-stack", f"{said}: a stack is {STACK}. Recount them.")
                    )
                elif _swapped(keyed, keyed - off):
                    yield _Lead(82 - discount, Suspect("swapped-digits", f"{said}: two digits swapped."))
        previous = table.opening.previous and self.pit.opening(table.opening.previous).closer
        if previous and table.counts[0].total - previous.total == -tray:
            detail = (
                f"The opener differs from the last closer, {self.show(previous.total)}, by just this much. "
                "It may be the miscount."
            )
            yield _Lead(90, Suspect("miscounted-opener", detail))

    def _opener_is_proved(self, tray: int) -> bool:
        """A roll's count was also the last shift's closer, where a miscount would show the other way."""
        opening = self.table.opening
        before = self.pit.opening(opening.previous) if opening.carried and opening.previous else None
        return before is not None and reconcile(before).tray_variance not in (None, -tray)

    def _mispayments(self, tray: int) -> Iterator[_Lead]:
        numbers = {entry.round for entry in self.suspected}
        fits: dict[str, list[tuple[int, int]]] = {}
        for history in histories(entry for entry in self.entries if entry.round in numbers).values():
            for seat, box in history.round.boxes.items() if history.settled and not history.void else ():
                for hand in box.hands if seat not in history.mispaid else ():
                    if mistake := _mistakes(hand, box.resolved).get(tray):
                        fits.setdefault(f"{mistake}, on a stake of {self.show(hand.stake)}", []).append(
                            (history.number, seat)
                        )
        if fits:
            ranked = sorted(fits.items(), key=lambda fit: len(fit[1]))[:3]
            told = "; ".join(
                f"{mistake} (round {_some([str(n) for n in dict(hands)], 12)})" for mistake, hands in ranked
            )
            rounds = tuple(dict.fromkeys(number for _, hands in ranked for number, _ in hands))
            weight = 80 if len(rounds) <= 3 else 65
            yield _Lead(
                weight, Suspect("mispaid-round", f"One mispaid hand would fit: {told}. Ask surveillance.", rounds)
            )

    def _events(self, kind: type[Any]) -> list[tuple[Entry, Any]]:
        return [
            (entry, event)
            for entry in self.entries
            if not entry.round
            for event in entry.events
            if isinstance(event, kind)
        ]


def _mistakes(hand: Hand, result: BoxResolved | None) -> dict[int, str]:
    """By the variance that each would leave in the tray."""
    stake, settled = hand.stake, hand.settled
    said = result and {stake: "win", 0: "push", -stake: "lose"}.get(result.net)
    match settled.outcome if settled else said:
        case "lose" | "dealer-blackjack" | "bust":
            return {-2 * stake: "a loser paid", -stake: "a loser not taken"}
        case "push":
            return {-stake: "a push paid", stake: "a push taken"}
        case "win" | "dealer-bust":
            return {2 * stake: "a winner taken", stake: "a winner not paid"}
        case "blackjack" if settled:
            return {settled.net - stake: "a blackjack paid even money"}
    return {}


def _moves(event: object) -> int | None:
    if isinstance(event, e.RoundSettled):
        return abs(sum(result.net for result in event.results))
    return event.amount if isinstance(event, e.Movement | e.FillReceived | e.CreditSent) else None


def _swapped(keyed: int, real: int) -> bool:
    """Whether two neighbouring digits changed places."""
    width = len(str(max(keyed, real)))
    one, other = str(keyed).zfill(width), str(real).zfill(width)
    return (
        real >= 10 ** (width - 1)
        and keyed != real
        and any(one[:i] + one[i + 1] + one[i] + one[i + 2 :] == other for i in range(width - 1))
    )


def _some(items: Sequence[str], most: int = 4) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most} more" if len(items) > most else "")
