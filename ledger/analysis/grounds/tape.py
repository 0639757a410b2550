"""The tape must agree: a check that found a difference which an honest error would not have left."""

from collections import defaultdict
from collections.abc import Iterator

from engine.commands.tape import sample_of
from engine.refusal import listed
from engine.streams.day import Ground
from engine.table.state import table_of
from ledger.analysis.grounds.inquiry import Inquiry
from ledger.analysis.tape.differences import Difference, differences

KIND = "tape-differs"


def grounds(inquiry: Inquiry) -> Iterator[Ground]:
    """One for each keyer. A difference for the house hides no theft, so it counts only where the tray is exact."""
    by_keyer = defaultdict[str, list[Difference]](list)
    for each in differences(inquiry.pit, sample_of(inquiry.pit, inquiry.shift.name)):
        window = each.check.window
        if window.opening in inquiry.shift.openings and not each.in_the_tray and (each.amount > 0 or not each.swing):
            by_keyer[window.people[0]].append(each)
    for keyer, its in by_keyer.items():
        largest = max(its, key=lambda each: abs(each.amount))
        checks = f"{'check' if len(its) == 1 else 'checks'} {listed(each.check.number for each in its)}"
        table, amount = table_of(largest.check.window.opening), sum(abs(each.amount) for each in its)
        yield Ground(KIND, "", keyer, amount, table, facts={"checks": checks})
