"""What could have put a drop box off. No error in the hand log can, so each hypothesis must fit it to the coin."""

from collections.abc import Iterator, Sequence

from ledger.analysis.variances.case import Case
from ledger.analysis.variances.faults import Fault, one, some, swaps


def cash_chance(case: Case, amount: int) -> float:
    """Of an unknown sum of banknotes being just this."""
    steps = [case.chips[0], *case.notes]
    return sum(step for step in steps if amount % step == 0) / len(steps) / abs(amount) / 8


def in_buy_ins(case: Case, box: int, stretches: Sequence[int]) -> Iterator[Fault]:
    """Each puts the tray off by the opposite amount."""
    show, every = case.show, max(len(case.buy_ins()), 1)
    fit = "The box is off" if case.tray is None else "The tray and the box are off in opposite ways"
    if box > 0:
        detail = f"{fit}. A buy-in of {show(box)} may not have been keyed."
        chance = 0.012 * case.share_of(stretches) * cash_chance(case, box)
        yield one("unlogged-buy-in", -box, chance, detail, *case.out_of_pocket(stretches))
    keyed = case.buy_ins(stretches)
    if twice := [entry for entry, event in keyed if event.amount == -box]:
        places = some([f"entry {entry.position}" for entry in twice])
        detail = f"{fit}. A buy-in of {show(-box)} may have been keyed twice, or never made: {places}."
        yield one("doubled-buy-in", -box, 0.005 * len(twice) / every, detail, *(entry.stamp.time for entry in twice))
    for entry, event in keyed:
        for kind, chance, why in _miskeyed(case, "miskeyed-buy-in", event.amount, event.amount + box):
            said = (
                f"The buy-in of {show(event.amount)} at entry {entry.position} would fit as {show(event.amount + box)}"
            )
            yield one(kind, -box, chance / every, f"{said}: {why}.", entry.stamp.time)


def in_the_count(case: Case, box: int) -> Iterator[Fault]:
    """These leave the tray alone."""
    counted, show = case.table.drop_box.cash or 0, case.show
    for kind, chance, why in _miskeyed(case, "miskeyed-box", counted, counted - box):
        yield one(kind, 0, chance, f"The box's count of {show(counted)} would fit as {show(counted - box)}: {why}.")
    if box < 0:
        detail = f"{show(-box)} in cash may have been miscounted, or never reached the count. Recount the box."
        yield one("cash-missing", 0, 0.004 * cash_chance(case, box), detail)
    else:
        yield one("", 0, 0.002 * cash_chance(case, box), "")


def _miskeyed(case: Case, kind: str, keyed: int, real: int) -> Iterator[tuple[str, float, str]]:
    if keyed == 10 * real or real == 10 * keyed:
        yield kind, 0.002, "a zero too many or too few"
    if real in swaps(keyed):
        yield "swapped-digits", 0.001, "two digits swapped"
