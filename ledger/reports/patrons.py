"""The patrons."""

from datetime import date
from decimal import Decimal

from anyascii import anyascii
from msgspec import Struct
from msgspec.structs import asdict

from engine.blackjack import spots
from engine.refusal import Facts, Refusal, quoted
from engine.streams.patron import Patron, stream
from engine.text import key
from ledger.api.details import Details
from ledger.api.queries import PERSONAL, SEES_NAMES, Days, Query
from ledger.api.results.report import Report
from ledger.reports.markers import MarkerLine, marker_lines
from ledger.reports.pit_log import PitNoteLine, pit_notes
from ledger.reports.ratings import VisitRating, visits_of
from ledger.state.snapshot import Snapshot

MOST_FOUND = 10


class NamedPatron(Struct):
    patron: str
    name: str | None


class PatronLine(NamedPatron):
    credit: Decimal
    owed: Decimal
    excluded: bool
    exclusion_reason: str | None
    excluded_until: date | None
    erased: bool


class PatronView(PatronLine):
    born: date | None
    document: str | None
    credit_today: Decimal
    available: Decimal
    seated: list[str]
    markers: list[MarkerLine]
    visits: list[VisitRating]
    pit_log: list[PitNoteLine]


class PatronList(Struct):
    patrons: list[PatronLine]


def _patron(pit: Snapshot, patron: Patron, details: Details) -> PatronLine:
    return PatronLine(
        patron=patron.id,
        name=details.name,
        credit=pit.money(patron.credit),
        owed=pit.money(patron.owed),
        excluded=patron.excluded,
        exclusion_reason=details.exclusion,
        excluded_until=details.excluded_until,
        erased=patron.erased,
    )


class ListPatrons(Query[Report[PatronList]], frozen=True):
    roles = PERSONAL
    search: str | None = None
    excluded: bool = False

    def answer(self, pit: Snapshot) -> Report[PatronList]:
        details = pit.all_details("patron")
        lines = [
            _patron(pit, patron, details[stream(patron.id)])
            for patron in pit.saved_states("patron/")
            if patron.excluded or not self.excluded
        ]
        words = _plain(self.search or "").split()
        found = [line for line in lines if all(word in _plain(f"{line.patron} {line.name or ''}") for word in words)]
        return pit.report(PatronList(found))


class FindPatrons(Query[list[NamedPatron]], frozen=True):
    """To seat someone by name: the best few matches, with nothing but their ids and names.

    A dealer is given only an id, and only where one patron fits.
    """

    roles = SEES_NAMES
    cost = "brief"
    name: str

    def answer(self, pit: Snapshot) -> list[NamedPatron]:
        """An id, or a whole name, is preferred to a longer name that holds it."""
        found = ListPatrons(self.name).answer(pit).figures.patrons
        found = [line for line in found if key(self.name) in (key(line.patron), key(line.name or ""))] or found
        if pit.viewer.may_be(*PERSONAL):
            return [NamedPatron(line.patron, line.name) for line in found[:MOST_FOUND]]
        if len(found) > 1:
            raise Refusal("unknown-patron", f"{quoted(self.name)} could be more than one patron.", Facts("name-patron"))
        return [NamedPatron(line.patron, None) for line in found]


def _plain(text: str) -> str:
    """As it is typed on a keyboard that has no accents."""
    return anyascii(key(text)).lower()


class ShowPatron(Query[Report[PatronView]], frozen=True):
    roles = PERSONAL
    patron: str
    days: Days = 31

    def answer(self, pit: Snapshot) -> Report[PatronView]:
        shifts = pit.period(None, self.days).shifts if pit.shifts.newest else []
        patron, details = pit.patron(self.patron), pit.details(self.patron)
        credit = patron.credit_on(pit.calendar.gaming_day(pit.now))
        view = PatronView(
            **asdict(_patron(pit, patron, details)),
            born=details.born,
            document=details.document,
            credit_today=pit.money(credit),
            available=pit.money(max(credit - patron.owed, 0)),
            seated=[
                f"{table.name} seat {spots.name(seat)}"
                for table in pit.open_tables()
                for seat in table.seats_of(patron.id)
            ],
            markers=marker_lines(pit, ((patron, marker) for marker in patron.markers.values() if marker.owed)),
            visits=visits_of(pit, shifts, patron.id),
            pit_log=[note for note in pit_notes(pit, shifts) if note.patron == patron.id],
        )
        return pit.report(view)
