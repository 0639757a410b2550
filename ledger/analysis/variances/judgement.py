"""A shift's tables, each judged exact, ordinary or worth investigating."""

from collections.abc import Iterator
from itertools import islice
from weakref import WeakKeyDictionary

from msgspec import Struct

from engine.streams.day import Shift, day_of
from engine.table.state import Table
from ledger.analysis.variances import rates
from ledger.analysis.variances.case import Case, legs_of
from ledger.analysis.variances.keying_errors import Floats, Rate
from ledger.analysis.variances.neighbours import next_door
from ledger.analysis.variances.weighing import Lead, Weighing
from ledger.api.results.sheets import Assessment
from ledger.state.snapshot import Snapshot

RECENT_TABLES = 60
ORDINARY = 0.97
"""The share of honest tables that the ordinary range holds."""
LEAST_LIKELY = 0.5
"""Within the range, a variance is still not ordinary if keying errors are less likely than this to explain it."""
MOST_ORDINARY = 4
"""Times a large amount. No stakes make a larger variance ordinary."""
MOST_LEADS = 5

_EVIDENCE: WeakKeyDictionary[Snapshot, dict[str, Floats]] = WeakKeyDictionary()
_KINDS_SINCE_1_0 = ("keying-slips", "chips-missing", "cash-missing")


class Judgement(Struct):
    assessment: Assessment
    reach: int | None
    """How far either way keying errors alone would take the tray."""
    leads: list[Lead]


Judged = tuple[Rate, dict[str, Judgement]]
_JUDGED: WeakKeyDictionary[Snapshot, dict[str, Judged]] = WeakKeyDictionary()


def judged(pit: Snapshot, shift: Shift) -> Judged:
    """The floor's rate, and by opening, each closed table's judgement. None is judged by its own variance."""
    known = _JUDGED.setdefault(pit, {})
    if shift.name not in known:
        known[shift.name] = _judged(pit, shift)
    return known[shift.name]


def _judged(pit: Snapshot, shift: Shift) -> Judged:
    own = [table for table in map(pit.opening, shift.openings) if table.closer]
    evidence = {table.stream: _evidence(pit, table) for table in (*own, *islice(_earlier(pit, shift), RECENT_TABLES))}
    known = sum(evidence.values(), rates.evidence((), 1))
    weighings = [Weighing(Case(pit, table), rates.learned(known - evidence[table.stream])) for table in own]
    alone = {each: each.weigh() for each in weighings if each.case.tray or each.case.box}
    chances, found = {each: chance for each, (chance, _) in alone.items()}, {}
    for weighing in weighings:
        leads = alone[weighing][1] if weighing in alone else []
        if weighing in alone and (mixed_up := list(next_door(weighing, chances, len(own)))):
            _, leads = weighing.weigh(mixed_up)
        found[weighing.case.table.stream] = _judgement(weighing, leads, shift)
    return rates.learned(known), found


def _earlier(pit: Snapshot, shift: Shift) -> Iterator[Table]:
    """Latest first, the tables of other shifts that had closed when this one did."""
    for day in reversed(pit.days(last=day_of(shift.name))):
        for other in reversed(pit.day(day).shifts.values()):
            if other.name == shift.name:
                continue
            for table in map(pit.opening, other.openings):
                if table.closer and table.closer.position < (shift.closed or pit.position + 1) and table.tallies.stints:
                    yield table


def _evidence(pit: Snapshot, table: Table) -> Floats:
    """It never changes once the table has closed, and a day's shifts learn from nearly the same tables."""
    known = _EVIDENCE.setdefault(pit.present, {})
    if table.stream not in known:
        known[table.stream] = rates.evidence(legs_of(table, at_the_close=True).values(), table.game.chip)
    return known[table.stream]


def _judgement(weighing: Weighing, leads: list[Lead], shift: Shift) -> Judgement:
    case = weighing.case
    reach = None if case.tray is None else weighing.noise(weighing.whole).reach(ORDINARY)
    if reach and case.pit.revision_of(shift).discounts_idle_bets:
        reach = min(reach, MOST_ORDINARY * case.large)
    if not (case.tray or case.box):
        return Judgement("exact", reach, [])
    slips = sum(lead.probability for lead in leads if lead.kind == "keying-slips")
    is_ordinary = slips >= LEAST_LIKELY and abs(case.tray or 0) <= (reach or 0)
    if not case.pit.revision_of(shift).has_concerns:
        leads = [lead for lead in leads if lead.exact and lead.kind not in _KINDS_SINCE_1_0]
    worth_telling = [lead for lead in leads if lead.probability >= 0.02 or lead.exact]
    return Judgement("ordinary" if is_ordinary else "investigate", reach, worth_telling[:MOST_LEADS])
