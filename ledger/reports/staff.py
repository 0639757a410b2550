"""The staff."""

from datetime import date

from msgspec import Struct
from msgspec.structs import asdict

from engine.streams import staff
from engine.streams.staff import DUTIES, ROLES, Person, Role
from engine.text import key
from ledger.api.details import Details
from ledger.api.queries import AUDIT, Query
from ledger.api.results.report import Report, Verdict
from ledger.reports import licences
from ledger.reports.history import HistoryLine, history
from ledger.state.snapshot import Snapshot


class PersonLine(Struct):
    name: str
    role: Role
    """The first of `roles`."""
    roles: tuple[Role, ...]
    status: str
    table: str | None
    full_name: str | None
    licence: str | None
    licence_expires: date | None
    licence_standing: licences.Standing | None
    """These four are only for a boss, a manager or an auditor."""


class PersonView(PersonLine):
    may: str
    history: list[HistoryLine]


class StaffList(Struct):
    staff: list[PersonLine]


class Duty(Struct):
    role: Role
    may: str


class StaffDuties(StaffList):
    roles: list[Duty]


def _person(pit: Snapshot, person: Person, details: Details) -> PersonLine:
    status = "dismissed" if person.dismissed else "locked out" if person.locked(pit.now) else "active"
    return PersonLine(
        name=person.name,
        role=person.roles[0],
        roles=person.roles,
        status=status,
        table=pit.floor.table_dealt_by(person.name),
        full_name=details.name,
        licence=details.licence,
        licence_expires=details.licence_expires,
        licence_standing=None if person.dismissed else licences.standing(pit, details.licence_expires, pit.now),
    )


def _staff(pit: Snapshot) -> list[PersonLine]:
    people = sorted(pit.saved_states("staff/"), key=lambda person: (ROLES.index(person.roles[0]), key(person.name)))
    details = pit.all_details("staff") if pit.viewer.may_be(*AUDIT) else {}
    return [_person(pit, person, details.get(staff.stream(person.name), Details())) for person in people]


def _on_licences(lines: list[PersonLine]) -> Verdict | None:
    due = {each.name: each.licence_standing for each in lines if each.licence_standing in ("expired", "expires soon")}
    said = " ".join(licences.told(name, standing) for name, standing in due.items() if standing)
    return Verdict("bad" if "expired" in due.values() else "warn", said) if due else None


class ListStaff(Query[Report[StaffList]], frozen=True):
    cost = "tiny"
    tailored = True

    def answer(self, pit: Snapshot) -> Report[StaffList]:
        return pit.report(StaffList(_staff(pit)))


class ReportStaff(Query[Report[StaffDuties]], frozen=True):
    roles = AUDIT

    def answer(self, pit: Snapshot) -> Report[StaffDuties]:
        lines = _staff(pit)
        return pit.report(StaffDuties(lines, [Duty(role, may) for role, may in DUTIES.items()]), _on_licences(lines))


class ShowStaff(Query[Report[PersonView]], frozen=True):
    roles = AUDIT
    cost = "brief"
    name: str

    def answer(self, pit: Snapshot) -> Report[PersonView]:
        person, stream = pit.person(self.name), staff.stream(self.name)
        line = _person(pit, person, pit.details_of([stream])[stream])
        may = " ".join(DUTIES[role] for role in person.roles)
        return pit.report(PersonView(**asdict(line), may=may, history=history(pit, stream)))
