"""The staff, the patrons and the settings."""

from engine.streams import staff
from engine.streams.patron import Patron
from engine.streams.staff import DUTIES, ROLES, Person
from engine.text import key
from ledger.narration.pit import settings_shown
from ledger.reports.model import Figures, Grid, Report, Row, columns, particulars
from ledger.reports.paper import marker_grid, marker_row, story
from ledger.state.snapshot import Clerk


def _person(clerk: Clerk, person: Person) -> Row:
    return {
        "name": person.name,
        "role": person.role,
        "status": "dismissed" if person.dismissed else "locked out" if person.locked(clerk.now) else "active",
        "table": clerk.pit.floor.table_dealt_by(person.name),
    }


def _staff(clerk: Clerk) -> Grid:
    people = sorted(clerk.pit.every("staff"), key=lambda person: (ROLES.index(person.role), key(person.name)))
    return Grid(
        "Staff",
        columns("name", "role", "status", table="Dealing"),
        [_person(clerk, person) for person in people],
        "staff",
    )


def staff_list(clerk: Clerk) -> Report:
    return clerk.report("Staff", [_staff(clerk)])


def staff_report(clerk: Clerk) -> Report:
    duties = Grid(
        "What each role may do",
        columns("role", "may"),
        [{"role": role, "may": may} for role, may in DUTIES.items()],
        "roles",
    )
    return clerk.report("Staff and what each may do", [_staff(clerk), duties], signatures=["Manager", "Auditor"])


def person_view(clerk: Clerk, name: str) -> Report:
    person = clerk.pit.person(name)
    row = _person(clerk, person) | {"may": DUTIES[person.role]}
    return clerk.report(person.name, [particulars(row), story(clerk, staff.stream(name))], row)


def _patron(clerk: Clerk, patron: Patron, details: dict[str, tuple[str | None, str | None]]) -> Row:
    name, exclusion = details.get(key(patron.id), (None, None))
    return {
        "patron": patron.id,
        "name": name,
        "credit": clerk.money(patron.credit),
        "owed": clerk.money(patron.owed),
        "excluded": patron.excluded,
        "exclusion_reason": exclusion,
        "erased": patron.erased,
    }


def patron_list(clerk: Clerk, search: str | None, *, excluded: bool) -> Report:
    details = clerk.store.details()
    rows = [_patron(clerk, patron, details) for patron in clerk.pit.every("patron") if patron.excluded or not excluded]
    rows = [row for row in rows if key(search or "") in key(f"{row['patron']} {row['name'] or ''}")]
    return clerk.report(
        "Patrons", [Grid("Patrons", columns("patron", "name", "credit", "owed", "excluded"), rows, "patrons")]
    )


def patron_view(clerk: Clerk, id: str) -> Report:
    patron = clerk.pit.patron(id)
    row = _patron(clerk, patron, clerk.store.details(key(id))) | {
        "available": clerk.money(max(patron.credit - patron.owed, 0)),
        "seated": [
            f"{table.name} seat {seat}" for table in clerk.pit.open_tables() for seat in table.seats_of(patron.id)
        ],
    }
    markers = [marker_row(clerk, patron, marker) for marker in patron.markers.values() if marker.owed]
    return clerk.report(patron.id, [particulars(row), marker_grid("Open markers", markers)], row)


def settings_view(clerk: Clerk) -> Report:
    casino = clerk.casino
    fixed = {
        "decimals": casino.currency.digits,
        "timezone": casino.timezone,
        "day_starts": f"{casino.day_starts:%H:%M}",
    }
    shown: Row = settings_shown(casino.settings, casino.currency)
    changeable = [(name.replace("_", "-"), value) for name, value in shown.items()]
    sections = [
        particulars({"currency": casino.currency.code, **fixed}, casino.name),
        Figures("Settings", changeable, "`pitbook settings set --help` explains each."),
    ]
    return clerk.report("Settings", sections, fixed | shown)
