"""What the auditor must read though the counts agree, and what stays in view until it is counted or reviewed."""

from collections import defaultdict
from collections.abc import Sequence

from engine.streams.day import Concern, Ground, Shift
from ledger.analysis.grounds import balances, chips, counts, grants, hole_card, results, tape, unlogged, word
from ledger.analysis.grounds.inquiry import Inquiry
from ledger.state.snapshot import Snapshot

_CHECKS = (tape, results, hole_card, chips, word, counts, unlogged, balances, grants)
"""The more telling first, since a concern takes its kind from its first ground."""


def concerns(pit: Snapshot, shift: Shift) -> list[Concern]:
    """The largest first. Those of a shift that is signed off are the ones that its auditor was shown."""
    if shift.signed_off:
        return shift.concerns
    inquiry, matters = Inquiry(pit, shift), defaultdict[str, list[Ground]](list)
    for check in _CHECKS:
        for ground in check.grounds(inquiry):
            matters[ground.about].append(ground)
    found = [
        Concern(shift.name, its[0].kind, about, max(each.amount for each in its), "", its[0].table, tuple(its))
        for about, its in matters.items()
    ]
    return sorted(found, key=lambda concern: -concern.amount)


def reviews_through(pit: Snapshot, shifts: Sequence[Shift]) -> int:
    """The last position whose grants a sign-off of these shifts reviews."""
    return max(Inquiry(pit, shift).positions.stop - 1 for shift in shifts if not shift.signed_off)


def in_view(pit: Snapshot, shifts: Sequence[Shift]) -> tuple[Ground, ...]:
    if all(shift.signed_off for shift in shifts):
        return shifts[-1].in_view if shifts else ()
    return (*balances.in_view(pit), *grants.grouped(grants.open_grants(pit, reviews_through(pit, shifts))))
