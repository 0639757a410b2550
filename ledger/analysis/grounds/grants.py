"""Every grant of authority stays open until an established auditor has reviewed it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from weakref import WeakKeyDictionary

from msgspec import Struct
from msgspec.structs import replace

from engine.controls.independence import who_worked
from engine.event import Event
from engine.money import Currency
from engine.streams import casino, patron, staff, terminal
from engine.streams.casino import Settings
from engine.streams.day import Ground
from engine.table.table_events import TableOpened
from ledger.analysis.grounds.inquiry import Inquiry
from ledger.log.codec import to_entry
from ledger.state.snapshot import Snapshot

KIND = "grant"
MOST_NAMED = 40

_EVENTS = (
    staff.StaffHired, staff.RoleChanged, staff.PinChanged, staff.WordConfirmed, patron.PatronRegistered,
    patron.CreditLimitSet, patron.CreditExtended, patron.PatronReinstated, casino.SettingsChanged, TableOpened,
    terminal.TerminalAdded,
)  # fmt: skip
_AMOUNTS = ("manager_above", "large_cash", "large_win", "tolerance")
_NUMBERS = ("typo_seconds", "comp_percent", "pin_tries", "login_minutes")
"""A rise in any of these loosens a control."""
_LOOSER = {"controls": "usual", "writers": "any", "large_cash_when": "more-than"}


class Grant(Struct, frozen=True):
    """`to` is a person, a patron, a setting, a table or a terminal, and `terms` is what it was given."""

    position: int
    by: str
    case: str
    to: str
    terms: str = ""
    amount: int = 0


_OPEN: WeakKeyDictionary[Snapshot, list[Grant]] = WeakKeyDictionary()
"""Each shift that is not signed off would read the same entries again."""


def open_grants(pit: Snapshot, through: int) -> Iterator[Grant]:
    having = [f'"{kind.__name__}"' for kind in _EVENTS]
    for entry in map(to_entry, pit.rows(pit.floor.reviewed + 1, through, rounds=False, having=having)):
        for event in entry.events:
            for case, to, terms, amount in _granted(event, pit.currency):
                yield Grant(entry.position, entry.stamp.actor, case, to, terms, amount)


def _granted(event: Event, currency: Currency) -> Iterator[tuple[str, str, str, int]]:
    match event:
        case staff.StaffHired() if not event.recovery:
            yield "staff", event.name, " and ".join((event.role, *event.also)), 0
        case staff.RoleChanged() if {event.role, *event.also} - {event.was, *event.was_also}:
            yield "role", event.name, " and ".join((event.role, *event.also)), 0
        case staff.PinChanged(how="reset" | "recovered"):
            yield "pin", event.name, "", 0
        case staff.WordConfirmed():
            yield "word", event.name, currency.show(event.amount), event.amount
        case patron.PatronRegistered() if event.credit:
            yield "credit", event.patron, currency.show(event.credit), event.credit
        case patron.CreditLimitSet() | patron.CreditExtended() if event.credit > event.was:
            yield "credit", event.patron, currency.show(event.credit), event.credit - event.was
        case patron.PatronReinstated():
            yield "patron", event.patron, "at the end of the term" if event.lapsed else "", 0
        case casino.SettingsChanged():
            for name, terms in _loosened(event.settings, event.was, currency):
                yield "setting", name.replace("_", "-"), terms, 0
        case TableOpened(previous=None):
            yield "table", event.table, "", 0
        case terminal.TerminalAdded():
            yield "terminal", event.name, "", 0


def _loosened(now: Settings, was: Settings, currency: Currency) -> Iterator[tuple[str, str]]:
    for name in (*_AMOUNTS, *_NUMBERS):
        show = currency.show if name in _AMOUNTS else str
        if getattr(now, name) > getattr(was, name):
            yield name, f"from {show(getattr(was, name))} to {show(getattr(now, name))}"
    for name, looser in _LOOSER.items():
        if getattr(was, name) != getattr(now, name) == looser:
            yield name, f"to {looser}"
    for name in ("lock_minutes", "minimum_age"):
        if getattr(now, name) < getattr(was, name):
            yield name, f"from {getattr(was, name)} to {getattr(now, name)}"
    if now.chips[0] > was.chips[0]:
        yield "chips", f"the lowest to {currency.show(now.chips[0])}"
    for terms in set(now.games) - set(was.games):
        before = was.terms_of(terms.game)
        if before and ((terms.pace or 0) > (before.pace or 0) or (terms.edge or 0) > (before.edge or 0)):
            yield terms.game, "its pace or its edge"


def grouped(grants: Iterable[Grant]) -> Iterator[Ground]:
    """One for each person's grants of one sort, so that an import of thousands is one line."""
    groups = defaultdict[tuple[str, str], list[Grant]](list)
    for grant in grants:
        groups[grant.by, grant.case].append(grant)
    for (by, case), its in groups.items():
        named = [f"{each.to} ({each.terms})" if each.terms else each.to for each in its]
        if len(its) > MOST_NAMED:
            largest = sorted(range(len(its)), key=lambda number: -its[number].amount)[:MOST_NAMED]
            named = [*(named[number] for number in largest), f"and {len(its) - MOST_NAMED:,} more"]
        amount = sum(each.amount for each in its)
        yield Ground(KIND, case, by, amount, facts={"by": by, "names": ", ".join(named)})


def grounds(inquiry: Inquiry) -> Iterator[Ground]:
    """Those that were put to use before anyone could review them. What is set up before the first shift is expected."""
    pit, worked = inquiry.pit, who_worked(inquiry.pit, inquiry.shift)
    if pit not in _OPEN:
        _OPEN[pit] = [each for each in open_grants(pit, pit.position) if each.position > pit.floor.began]
    grants = [each for each in _OPEN[pit] if each.position < inquiry.positions.stop]
    its_own = [each for each in grants if each.position in inquiry.positions]
    hired = [each for each in grants if each.case == "staff" and each.to in worked]
    vouched = {each.by for each in its_own if each.case == "word"}
    doubted = vouched | {each.to for each in hired} if len(hired) > 1 else vouched
    drawn = Counter[str]()
    for table in inquiry.tables:
        drawn.update(table.tallies.drawn)
    yield from grouped(
        [
            *(each for each in its_own if each.case == "setting"),
            *(each for each in grants if each.case in ("role", "pin") and each.to in worked),
            # One new face is an ordinary night, unless they vouch for someone. Two can sign for each other.
            *(each for each in grants if each.case == "staff" and each.to in doubted),
        ]
    )
    for each in grants:
        if each.case == "credit" and min(drawn[each.to], each.amount) > inquiry.limit:
            yield from (replace(ground, about=f"patron {each.to}") for ground in grouped([each]))
    for name in sorted(worked):
        if pit.person(name).may_be("auditor"):
            yield Ground("auditor-worked", "", name, 0)
