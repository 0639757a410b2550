"""Each kind of fault as a hypothesis: the amounts by which it would shift a tray, and how likely each is beforehand.

The chances are those of a table's shift on a floor with the usual share of faults.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from math import pi, sqrt

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from engine.blackjack.round import Hand
from engine.blackjack.round_events import BoxResolved
from engine.refusal import listed
from engine.table import table_events as e
from engine.table.state import Count
from ledger.analysis.variances.case import Case
from ledger.analysis.variances.keying_errors import Floats

STACK = 20
_MOST_CHIPS = 400


class Story(Struct, frozen=True):
    """What would have happened, and the moments at which the tape would show it."""

    detail: str
    moments: Sequence[datetime] = ()
    rounds: tuple[int, ...] = ()


class Fault(Struct, frozen=True):
    kind: str
    shifts: ArrayLike
    chances: ArrayLike
    story: Callable[[int], Story]
    """Given the shift that fits best."""


def one(kind: str, shift: int, chance: float, detail: str, *moments: datetime) -> Fault:
    return Fault(kind, [shift], [chance], lambda _: Story(detail, moments))


def in_a_tray(case: Case, stretches: Sequence[int]) -> Iterator[Fault]:
    """Those that leave the box alone, and could have happened in these stretches."""
    share = case.share_of(stretches)
    yield from _missing(case, stretches, share)
    yield from _slips(case, stretches, share)
    yield from _mispaid(case, stretches, share)
    if len(case.table.stretches) - 1 in stretches:
        yield from _miscounts(case, "closer", case.table.counts[-1], +1, lambda shift: 1)
    if 0 in stretches:
        yield from _miscounts(case, "opener", case.table.counts[0], -1, case.doubt_of_the_opener)
        if gap := case.opener_variance:
            detail = f"The opener differs from the last closer by {case.show(abs(gap))}. It may be the miscount."
            yield one("miscounted-opener", -gap, 0.4, detail, case.table.counts[0].time)


def round_amounts(steps: Sequence[int], typical: float, width: float) -> tuple[Floats, Floats]:
    """Multiples of each step, log-normal about the typical amount. Those in steps near its size are likeliest."""
    amounts = np.outer(steps, np.arange(1.0, _MOST_CHIPS))
    fitting = np.array([1 if typical / 30 <= step <= 2 * typical else 0.05 for step in steps])
    density = np.exp(-((np.log(amounts / typical) / width) ** 2) / 2) / (amounts * width * sqrt(2 * pi))
    return amounts.ravel(), (density * (np.array(steps) * fitting / fitting.sum())[:, None]).ravel()


def _missing(case: Case, stretches: Sequence[int], share: float) -> Iterator[Fault]:
    def taken(shift: int) -> Story:
        detail = f"About {case.show(-shift)} in chips may have left the tray with no entry."
        return Story(detail, case.hands_in_the_tray(stretches))

    def bought(shift: int) -> Story:
        detail = (
            f"If the box turns out about {case.show(-shift)} over, a buy-in was not keyed. It has yet to be counted."
        )
        return Story(detail, case.out_of_pocket(stretches))

    amounts, chances = round_amounts(case.chips, 0.7 * case.large, 1.0)
    yield Fault("chips-missing", -amounts, 0.014 * share * chances, taken)
    if case.box is None:
        amounts, chances = round_amounts(case.notes, 0.25 * case.large, 1.2)
        yield Fault("unlogged-buy-in", -amounts, 0.012 * share * chances, bought)


def _slips(case: Case, stretches: Sequence[int], share: float) -> Iterator[Fault]:
    def unkeyed(shift: int) -> Story:
        kind = "fill" if shift > 0 else "credit"
        return Story(
            f"{case.show(abs(shift))} could be a {kind}. One may not have been keyed: compare the cage's copies."
        )

    steps = sorted({*(STACK * chip for chip in case.chips), 100 * case.whole, 1000 * case.whole})
    amounts, chances = round_amounts(steps, max(case.table.counts[0].total / 7, case.large), 0.9)
    yield Fault("unlogged-slip", np.append(amounts, -amounts), 0.006 * share * np.append(chances, chances), unkeyed)
    for slip in case.unsigned_slips:
        detail = (
            f"{slip.kind.capitalize()} {slip.serial} is for {case.show(slip.amount)}, and is {slip.status}. "
            "The chips may have moved all the same."
        )
        yield one(
            "unlogged-slip", slip.amount if slip.kind == "fill" else -slip.amount, 0.2 * share, detail, slip.raised
        )
    keyed = defaultdict[int, list[tuple[datetime, int]]](list)
    for entry, event in case.events(e.FillReceived, e.CreditSent, within=stretches):
        keyed[event.amount if isinstance(event, e.CreditSent) else -event.amount].append(
            (entry.stamp.time, event.serial)
        )
    for shift, slips in keyed.items():
        times, serials = zip(*slips, strict=True)
        if len(slips) > 1:
            detail = f"Slips {listed(serials)} are each for {case.show(abs(shift))}: one may have been keyed twice."
        else:
            detail = f"Slip {serials[0]} is for {case.show(abs(shift))}: its chips may never have moved."
        yield one("doubled-slip", shift, 0.1 if len(slips) > 1 else 0.002, detail, *times)


def _miscounts(case: Case, name: str, count: Count, sign: int, doubt: Callable[[int], float]) -> Iterator[Fault]:
    """Too much in the closer shows as over, and too much in the opener as short."""
    for chip in case.chips:
        keyed = dict(count.chips).get(chip, 0)
        stacks = {keyed - STACK: 1, keyed + STACK: 1, keyed - 2 * STACK: 0.05, keyed + 2 * STACK: 0.05}
        wrong = [
            ("miscounted-stack", real, 0.0018 * weight, f"a stack is {STACK}. Recount them")
            for real, weight in stacks.items()
        ]
        wrong += [("swapped-digits", real, 0.0015, "two digits swapped") for real in swaps(keyed)]
        for kind, real, chance, why in wrong:
            if real >= 0:
                shift = sign * (keyed - real) * chip
                detail = f"The {name} has {keyed} chips of {case.word(chip)}, and would fit with {real}: {why}."
                yield one(kind, shift, chance * doubt(shift) * (1 if keyed else 0.05), detail, count.time)


def swaps(keyed: int) -> set[int]:
    """What it would be with two neighbouring digits in each other's place."""
    digits = str(keyed).zfill(2)
    swapped = (digits[:at] + digits[at + 1] + digits[at] + digits[at + 2 :] for at in range(len(digits) - 1))
    return {int(each) for each in swapped if each[0] != "0"} - {keyed}


def _mispaid(case: Case, stretches: Sequence[int], share: float) -> Iterator[Fault]:
    fits = defaultdict[int, defaultdict[str, list[int]]](lambda: defaultdict(list))
    rounds = {history.number: history for history in case.rounds(stretches)}
    for history in rounds.values():
        for seat, box in history.round.boxes.items():
            if seat in history.mispaid:
                continue
            for hand in box.hands:
                for shift, mistake in _mistakes(hand, box.resolved).items():
                    fits[shift][f"{mistake}, on a stake of {case.show(hand.stake)}"].append(history.number)

    def story(shift: int) -> Story:
        ranked = sorted(fits[shift].items(), key=lambda fit: len(fit[1]))[:3]
        told = "; ".join(f"{mistake} (round {some(list(dict.fromkeys(numbers)), 12)})" for mistake, numbers in ranked)
        numbers = tuple(dict.fromkeys(number for _, each in ranked for number in each))
        moments = [rounds[number].calls[-1].stamp.time for number in numbers]
        return Story(f"One mispaid hand would fit: {told}. Ask surveillance.", moments, numbers)

    if fits:
        hands = np.array([sum(map(len, each.values())) for each in fits.values()])
        yield Fault("mispaid-round", list(fits), 0.015 * share * hands / hands.sum(), story)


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
        case "blackjack" if settled and settled.net != stake:
            return {settled.net - stake: "a blackjack paid even money"}
    return {}


def some(items: Sequence[object], most: int = 4) -> str:
    return ", ".join(map(str, items[:most])) + (f" and {len(items) - most} more" if len(items) > most else "")
