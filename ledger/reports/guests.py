"""The guests whom the floor knows by a description."""

import re
from datetime import date, datetime, timedelta
from decimal import Decimal

from msgspec import Struct

from engine.streams import day as days
from engine.streams import patron
from engine.streams.patron import Patron
from engine.table.state import table_of
from engine.table.stays import ABSENCE
from engine.text import key
from ledger.api.queries import ON_THE_FLOOR, Query
from ledger.state.present import Present
from ledger.state.snapshot import Snapshot


class GuestLine(Struct):
    player: str
    description: str
    cash_in: Decimal
    """On this gaming day."""
    left: datetime | None
    table: str | None
    """When and where their last sitting ended."""


def described_guests(pit: Present, now: datetime, today: date) -> list[tuple[Patron, str]]:
    """Each with their description. It holds for the gaming day, and beyond it for as long as the visit goes on."""
    near = [pit.state(days.stream(day)) for day in (today - timedelta(days=1), today)]
    shifts = [*(shift for day in filter(None, near) for shift in day.shifts.values()), *map(pit.shift, pit.shifts.open)]
    recent = pit.saved_states("guest/", min((shift.opened for shift in shifts), default=pit.position))
    guests = [guest for guest in recent if guest.described and not guest.named and _is_here(pit, guest, now, today)]
    details = pit.details_of([patron.stream(guest.id) for guest in guests]) if guests else {}
    return [(guest, words) for guest in guests if (words := details[patron.stream(guest.id)].description)]


def _is_here(pit: Present, guest: Patron, now: datetime, today: date) -> bool:
    day, time = guest.last_seen or (date.min, now)
    return day == today or now - time <= ABSENCE or any(guest.id in each.seating.players for each in pit.open_tables())


def described_as(pit: Present, description: str, now: datetime, today: date) -> str | None:
    """The same words in any order or letter case, or the guest's own name."""
    wanted = _words(description)
    for guest, words in described_guests(pit, now, today):
        if _words(words) == wanted or key(description) in (key(guest.id), key(guest.id).partition(" ")[2]):
            return guest.id
    return None


def _words(description: str) -> list[str]:
    return sorted(re.findall(r"[^\s,.;]+", key(description)))


def guest_lines(pit: Snapshot) -> list[GuestLine]:
    today = pit.calendar.gaming_day(pit.now)
    return [
        GuestLine(
            guest.id,
            description,
            pit.money(guest.cash.get(today, 0)),
            pit.time(guest.sittings[-1].ended) if guest.sittings else None,
            table_of(guest.sittings[-1].opening) if guest.sittings else None,
        )
        for guest, description in described_guests(pit, pit.now, today)
    ]


class ListGuests(Query[list[GuestLine]], frozen=True):
    """Those whose description holds now."""

    roles = ON_THE_FLOOR
    cost = "brief"

    def answer(self, pit: Snapshot) -> list[GuestLine]:
        return guest_lines(pit) if pit.viewer.may_be(*ON_THE_FLOOR) else []
