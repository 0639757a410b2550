"""Who had a hand in a shift, and so may not vouch for it."""

from collections import Counter
from datetime import timedelta

from engine.log import Stamp
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from engine.streams.day import Shift
from engine.table.state import Table
from engine.table.tallies import Mend

WITH_NO_AUDITOR = timedelta(days=7)
"""Where no established auditor is left, a new one counts after this long: time for the owners to notice."""


def who_worked(pit: Pit, shift: Shift) -> set[str]:
    tables = [pit.opening(stream) for stream in shift.openings]
    return who_worked_at(tables).union(*(pit.slip(serial).signed for serial in shift.slips))


def who_worked_at(tables: list[Table]) -> set[str]:
    return set().union(
        *(table.tallies.worked for table in tables),
        *(table.drop_box.counted_by for table in tables),
        *(mend.people for table in tables for mend in table.tallies.mends),
    )


def with_no_manager(pit: Pit, mends: list[Mend]) -> Counter[str]:
    """What each signer's corrections have moved."""
    moved = Counter[str]()
    for mend in mends:
        if not any(pit.person(name).may_be("manager") for name in mend.people):
            moved.update(dict.fromkeys(mend.people, mend.moved))
    return moved


def check_established(pit: Pit, stamp: Stamp, name: str) -> None:
    """A manager who could make an auditor at will could make a whole crew."""
    appointed, others = pit.floor.auditors.get(name), pit.floor.established
    if not pit.revision.reviews_grants or appointed is None or name in others:
        return
    said = f"{name} was made an auditor, or had their PIN reset, and no established auditor has reviewed that."
    if others:
        raise Refusal("not-permitted", said, Facts("review-grants", name=others[0]))
    if (wait := appointed.at + WITH_NO_AUDITOR - stamp.at) > timedelta():
        raise Refusal("not-permitted", f"{said} None is left to do so, so {name} must wait {wait.days + 1} more days.")
