"""The staff."""

from msgspec import Struct
from msgspec.structs import asdict

from engine.streams import staff
from engine.streams.staff import DUTIES, ROLES, Person, Role
from engine.text import key
from ledger.api.queries import AUDIT, Query
from ledger.api.results.report import Report
from ledger.reports.history import HistoryLine, history
from ledger.state.snapshot import Snapshot


class PersonLine(Struct):
    name: str
    role: Role
    """The first of `roles`."""
    roles: tuple[Role, ...]
    status: str
    table: str | None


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


def _person(pit: Snapshot, person: Person) -> PersonLine:
    status = "dismissed" if person.dismissed else "locked out" if person.locked(pit.now) else "active"
    return PersonLine(person.name, person.roles[0], person.roles, status, pit.floor.table_dealt_by(person.name))


def _staff(pit: Snapshot) -> list[PersonLine]:
    people = sorted(pit.saved_states("staff/"), key=lambda person: (ROLES.index(person.roles[0]), key(person.name)))
    return [_person(pit, person) for person in people]


class ListStaff(Query[Report[StaffList]], frozen=True):
    cost = "tiny"

    def answer(self, pit: Snapshot) -> Report[StaffList]:
        return pit.report(StaffList(_staff(pit)))


class ReportStaff(Query[Report[StaffDuties]], frozen=True):
    roles = AUDIT

    def answer(self, pit: Snapshot) -> Report[StaffDuties]:
        return pit.report(StaffDuties(_staff(pit), [Duty(role, may) for role, may in DUTIES.items()]))


class ShowStaff(Query[Report[PersonView]], frozen=True):
    roles = AUDIT
    cost = "brief"
    name: str

    def answer(self, pit: Snapshot) -> Report[PersonView]:
        person = pit.person(self.name)
        may = " ".join(DUTIES[role] for role in person.roles)
        return pit.report(
            PersonView(**asdict(_person(pit, person)), may=may, history=history(pit, staff.stream(self.name)))
        )
