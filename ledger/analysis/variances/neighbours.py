"""Something that was keyed at the wrong table puts two of a shift's trays off, in opposite ways."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from engine.log import Entry
from engine.table import table_events as e
from engine.table.state import INTO_BOX, INTO_TRAY, label
from ledger.analysis.variances.boxes import cash_chance
from ledger.analysis.variances.case import Case
from ledger.analysis.variances.faults import Fault, one, some
from ledger.analysis.variances.weighing import Weighing

_WRONG_TABLE = 0.008


def next_door(own: Weighing, others: Mapping[Weighing, float], tables: int) -> Iterator[Fault]:
    """`others` has the chance of each neighbour's figures without this, which it would explain as well."""
    ours = own.case
    for other, chance_alone in others.items():
        theirs = other.case
        if other is own or (ours.box or 0) != -(theirs.box or 0) or not chance_alone:
            continue
        if not ours.box and (ours.tray or 0) * (theirs.tray or 0) >= 0:
            continue
        mirror = (ours.tray or 0) == -(theirs.tray or 0)
        keyed = defaultdict[int, list[tuple[Case, Entry, float]]](list)
        for case, sign in ((ours, -1), (theirs, 1)):
            for entry, into_the_tray, chance in _movements(case, in_cash=bool(ours.box), rounds=mirror):
                keyed[sign * into_the_tray].append((case, entry, chance))
        for shift in [-ours.box] if ours.box else {*keyed, *([ours.tray or 0] if mirror else [])}:
            chance = sum(each for _, _, each in keyed[shift]) + 0.1 * cash_chance(ours, shift)
            places = some([f"entry {entry.position} at {case.table.name}" for case, entry, _ in keyed[shift]])
            detail = (
                f"{label(theirs.table.stream)} is off the opposite way. Something of {ours.show(abs(shift))} may have "
                f"been keyed at the wrong one.{f' Of that size: {places}.' if places else ''}"
            )
            chance *= _WRONG_TABLE / min(tables - 1, 10) * other.slips_but_for(-shift) / chance_alone
            yield one("wrong-table", shift, chance, detail, *(entry.stamp.time for _, entry, _ in keyed[shift]))


def _movements(case: Case, *, in_cash: bool, rounds: bool) -> Iterator[tuple[Entry, int, float]]:
    """What each entry put into the tray, and the chance that it is the one that went astray."""
    moves = [
        (entry, INTO_TRAY.get(e.flow_of(event), 0) * event.amount)
        for entry, event in case.events(e.ChipsBought, e.MarkerIssued, e.MarkerRepaid, e.FillReceived, e.CreditSent)
        if (e.flow_of(event) in INTO_BOX) == in_cash
    ]
    yield from ((entry, amount, 0.4 / len(moves)) for entry, amount in moves if amount)
    played = case.rounds(tuple(case.legs)) if rounds and not in_cash else []
    for history in played:
        if won := -sum(history.paid.values()):
            yield history.calls[-1], won, 0.2 / len(played)
