"""Who had a hand in a shift, and so may not vouch for it."""

from collections import Counter

from engine.pit import Pit
from engine.streams.day import Shift
from engine.table.state import Mend, Table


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
