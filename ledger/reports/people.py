"""The staff, the patrons and the settings."""

from anyascii import anyascii
from msgspec.structs import asdict

from engine.blackjack import spots
from engine.refusal import Facts, Refusal, quoted
from engine.streams import staff
from engine.streams.patron import Patron
from engine.streams.staff import DUTIES, ROLES, Person
from engine.text import key
from ledger.api.queries import PERSONAL
from ledger.api.results.people import (
    Duty,
    NamedPatron,
    PatronLine,
    PatronList,
    PatronView,
    PersonLine,
    PersonView,
    SettingsView,
    StaffDuties,
    StaffList,
    TerminalLine,
    TerminalList,
)
from ledger.api.results.report import Report
from ledger.narration.of_the_pit import shown_settings
from ledger.reports.paper import history, marker_lines
from ledger.reports.pit_log import pit_notes
from ledger.reports.ratings import visits_of
from ledger.state.present import Details
from ledger.state.snapshot import Snapshot

MOST_FOUND = 10


def _person(pit: Snapshot, person: Person) -> PersonLine:
    status = "dismissed" if person.dismissed else "locked out" if person.locked(pit.now) else "active"
    return PersonLine(person.name, person.roles[0], person.roles, status, pit.floor.table_dealt_by(person.name))


def _staff(pit: Snapshot) -> list[PersonLine]:
    people = sorted(pit.saved_states("staff/"), key=lambda person: (ROLES.index(person.roles[0]), key(person.name)))
    return [_person(pit, person) for person in people]


def staff_list(pit: Snapshot) -> Report[StaffList]:
    return pit.report(StaffList(_staff(pit)))


def staff_duties(pit: Snapshot) -> Report[StaffDuties]:
    return pit.report(StaffDuties(_staff(pit), [Duty(role, may) for role, may in DUTIES.items()]))


def person_view(pit: Snapshot, name: str) -> Report[PersonView]:
    person = pit.person(name)
    may = " ".join(DUTIES[role] for role in person.roles)
    return pit.report(PersonView(**asdict(_person(pit, person)), may=may, history=history(pit, staff.stream(name))))


def terminal_list(pit: Snapshot) -> Report[TerminalList]:
    fingerprint, lines = pit.casino.server.tls if pit.casino.server else None, []
    for each in pit.saved_states("terminal/"):
        line = TerminalLine(each.name, "enrolled", each.added.read_only, each.added_by)
        if each.revoked:
            line.status = "revoked"
        elif not each.joined:
            line.status = "expired" if pit.now > each.added.until else "waiting"
        elif each.joined.server != fingerprint:
            line.status = "outdated"
        elif each.locked(pit.now):
            line.status = "locked"
        lines.append(line)
    return pit.report(TerminalList(lines, fingerprint))


def _patron(pit: Snapshot, patron: Patron, details: Details) -> PatronLine:
    return PatronLine(
        patron=patron.id,
        name=details.name,
        credit=pit.money(patron.credit),
        owed=pit.money(patron.owed),
        excluded=patron.excluded,
        exclusion_reason=details.exclusion,
        erased=patron.erased,
    )


def patron_list(pit: Snapshot, search: str | None, *, excluded: bool) -> Report[PatronList]:
    details = pit.all_details()
    lines = [
        _patron(pit, patron, details.get(key(patron.id), Details()))
        for patron in pit.saved_states("patron/")
        if patron.excluded or not excluded
    ]
    words = _plain(search or "").split()
    found = [line for line in lines if all(word in _plain(f"{line.patron} {line.name or ''}") for word in words)]
    return pit.report(PatronList(found))


def find_patrons(pit: Snapshot, name: str) -> list[NamedPatron]:
    """An id, or a whole name, is preferred to a longer name that holds it."""
    found = patron_list(pit, name, excluded=False).figures.patrons
    found = [line for line in found if key(name) in (key(line.patron), key(line.name or ""))] or found
    if pit.viewer.may_be(*PERSONAL):
        return [NamedPatron(line.patron, line.name) for line in found[:MOST_FOUND]]
    if len(found) > 1:
        raise Refusal("unknown-patron", f"{quoted(name)} could be more than one patron.", Facts("name-patron"))
    return [NamedPatron(line.patron, None) for line in found]


def _plain(text: str) -> str:
    """As it is typed on a keyboard that has no accents."""
    return anyascii(key(text)).lower()


def patron_view(pit: Snapshot, id: str, days: int) -> Report[PatronView]:
    shifts = pit.period(None, days).shifts if pit.shifts.newest else []
    patron = pit.patron(id)
    credit = patron.credit_on(pit.calendar.gaming_day(pit.now))
    view = PatronView(
        **asdict(_patron(pit, patron, pit.details(id))),
        credit_today=pit.money(credit),
        available=pit.money(max(credit - patron.owed, 0)),
        seated=[
            f"{table.name} seat {spots.name(seat)}" for table in pit.open_tables() for seat in table.seats_of(patron.id)
        ],
        markers=marker_lines(pit, ((patron, marker) for marker in patron.markers.values() if marker.owed)),
        visits=visits_of(pit, shifts, patron.id),
        pit_log=[note for note in pit_notes(pit, shifts) if note.patron == patron.id],
    )
    return pit.report(view)


def settings_view(pit: Snapshot) -> Report[SettingsView]:
    casino = pit.casino
    view = SettingsView(
        **asdict(shown_settings(casino.settings, casino.currency)),
        decimals=casino.currency.digits,
        timezone=casino.timezone,
        day_starts=f"{casino.day_starts:%H:%M}",
    )
    return pit.report(view)
