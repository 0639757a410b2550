"""The patrons."""

from datetime import date
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import asdict

from engine.blackjack import spots
from engine.refusal import Facts, Refusal, quoted
from engine.streams.patron import Patron, stream
from engine.table.positions import is_guest
from engine.text import key
from ledger.api.details import Details, words_of
from ledger.api.queries import PERSONAL, SEES_NAMES, Days, Query
from ledger.api.results.report import Report
from ledger.reports.markers import MarkerLine, marker_lines
from ledger.reports.pit_log import PitNoteLine, pit_notes
from ledger.reports.ratings import VisitRating, visits_of
from ledger.state.snapshot import Snapshot

MOST_FOUND = 10
_MOST_WORDS, _COMMON = 6, 200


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
        if self.search and self.search.strip():
            found = _search(pit, self.search, within=True)
        else:
            details = pit.all_details("patron")
            found = [_patron(pit, patron, details[stream(patron.id)]) for patron in pit.saved_states("patron/")]
        return pit.report(PatronList([line for line in found if line.excluded or not self.excluded]))


class FindPatrons(Query[list[NamedPatron]], frozen=True):
    """To seat someone by name: the best few matches, with nothing but their ids and names.

    A dealer is given only an id, and only where one patron fits.
    """

    roles = SEES_NAMES
    cost = "brief"
    name: str

    def answer(self, pit: Snapshot) -> list[NamedPatron]:
        """An id comes first, then a whole name, then the beginnings of words, and then any part of them."""
        found = _lines(pit, [stream(self.name.strip())])
        found = found or _search(pit, self.name, within=False) or _search(pit, self.name, within=True)
        found = [line for line in found if key(self.name) == key(line.name or "")] or found
        if pit.viewer.may_be(*PERSONAL):
            return [NamedPatron(line.patron, line.name) for line in found[:MOST_FOUND]]
        if len(found) > 1:
            raise Refusal("unknown-patron", f"{quoted(self.name)} could be more than one patron.", Facts("name-patron"))
        return [NamedPatron(line.patron, None) for line in found]


def _lines(pit: Snapshot, streams: list[str]) -> list[PatronLine]:
    pit.prefetch(streams)
    known = [name for name in streams if (found := pit.state(name)) and not is_guest(found.id)]
    details = pit.details_of(known)
    return [_patron(pit, pit.state(name), details[name]) for name in known]


def _search(pit: Snapshot, typed: str, *, within: bool) -> list[PatronLine]:
    """Only those who have its rarest word are read."""
    parts, words = [part for part in typed.split()[:_MOST_WORDS] if part.isprintable()], words_of(typed)
    if not parts or not words:
        return []
    rarest = min(parts, key=lambda part: len(pit.patrons_with(part, within=within, most=_COMMON)))

    def fits(line: PatronLine) -> bool:
        theirs = words_of(f"{line.patron} {line.name or ''}")
        return all(any(word in each if within else each.startswith(word) for each in theirs) for word in words)

    return list(filter(fits, _lines(pit, sorted(pit.patrons_with(rarest, within=within)))))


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
