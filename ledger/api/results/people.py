"""The staff, the patrons and the settings."""

from decimal import Decimal
from typing import Literal

from msgspec import Struct

from engine.streams.staff import Role
from ledger.api.results.notes import PitNoteLine
from ledger.api.results.paper import HistoryLine, MarkerLine
from ledger.api.results.players import VisitRating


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


class TerminalLine(Struct):
    name: str
    status: Literal["enrolled", "waiting", "expired", "locked", "revoked", "outdated"]
    """An outdated one pinned a key that the server no longer has."""
    read_only: bool
    added_by: str


class TerminalList(Struct):
    terminals: list[TerminalLine]
    fingerprint: str | None
    """Of the server's TLS key."""


class NamedPatron(Struct):
    patron: str
    name: str | None


class PatronLine(NamedPatron):
    credit: Decimal
    owed: Decimal
    excluded: bool
    exclusion_reason: str | None
    erased: bool


class PatronView(PatronLine):
    credit_today: Decimal
    available: Decimal
    seated: list[str]
    markers: list[MarkerLine]
    visits: list[VisitRating]
    pit_log: list[PitNoteLine]


class PatronList(Struct):
    patrons: list[PatronLine]


class ShownGame(Struct):
    game: str
    pace: int | None
    edge_percent: Decimal | None

    def __str__(self) -> str:
        parts = [f"{self.pace} an hour"] if self.pace else []
        parts += [] if self.edge_percent is None else [f"edge {self.edge_percent}%"]
        return f"{self.game} ({', '.join(parts)})"


class ShownSettings(Struct):
    """Those that a manager may change."""

    chips: list[Decimal]
    manager_above: Decimal
    large_cash: Decimal
    large_win: Decimal
    large_cash_when: str
    low_tray_percent: int
    comp_percent: int
    pin_tries: int
    lock_minutes: int
    login_minutes: int
    typo_seconds: int
    games: list[ShownGame]
    tolerance: Decimal
    controls: str
    accounts: list[str]
    """Each as NAME=CODE."""
    writers: str


class SettingsView(ShownSettings):
    decimals: int
    timezone: str
    day_starts: str
