"""Player ratings, measured from every bet and decision where hands are keyed, and estimated where they are not."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import asdict, replace

from engine.money import total
from engine.streams.day import Shift
from engine.table.stays import ABSENCE
from ledger.analysis.estimates import estimated
from ledger.analysis.played import openings
from ledger.analysis.visits import Visit, joined, measured
from ledger.api.queries import AUDIT, Days, Query
from ledger.api.results.report import Report
from ledger.reports.periods import reported
from ledger.state.snapshot import Snapshot


class Rating(Struct):
    """An estimate has no result until the chips that left are known, and no theoretical without its game's terms."""

    estimated: bool
    minutes: int
    rounds: int
    boxes: int
    average_bet: Decimal
    result: Decimal | None
    theoretical: Decimal | None
    mistakes: int
    mistakes_cost: Decimal
    comps: Decimal | None


class PatronRating(Rating):
    patron: str
    visits: int


class VisitRating(Rating):
    patron: str
    day: date
    began: datetime
    ended: datetime
    tables: list[str]


class Ratings(Struct):
    period: str
    comp_percent: int
    patrons: list[PatronRating]
    visits: list[VisitRating]
    total: Rating | None
    only: str | None
    absence_hours: int
    """How long without a bet ends a visit."""


class ReportRatings(Query[Report[Ratings]], frozen=True):
    roles = AUDIT
    period: str | None = None
    days: Days = 1
    patron: str | None = None

    def answer(self, pit: Snapshot) -> Report[Ratings]:
        only = None if self.patron is None else pit.patron(self.patron).id
        pit, period = pit.over(self.period, self.days)
        share, by_patron = pit.casino.settings.comp_percent, defaultdict[str, list[Visit]](list)
        for visit in _visits(pit, period.shifts, only):
            by_patron[visit.patron].append(visit)
        ranked = sorted(by_patron.items(), key=lambda each: -sum(visit.theoretical or 0 for visit in each[1]))
        every = [visit for _, made in ranked for visit in made]
        figures = Ratings(
            period=period.name,
            comp_percent=share,
            patrons=[PatronRating(**asdict(_rating(pit, made)), patron=id, visits=len(made)) for id, made in ranked],
            visits=[_of_one_visit(pit, visit) for visit in every],
            total=_rating(pit, every) if every else None,
            only=only,
            absence_hours=ABSENCE // timedelta(hours=1),
        )
        return reported(pit, period, figures)


def visits_of(pit: Snapshot, shifts: Sequence[Shift], patron: str) -> list[VisitRating]:
    return [_of_one_visit(pit, visit) for visit in _visits(pit, shifts, patron)]


def _visits(pit: Snapshot, shifts: Sequence[Shift], patron: str | None) -> list[Visit]:
    by_the_log, by_eye = list[Visit](), list[Visit]()
    for opening in openings(pit, shifts, patron):
        settings = opening.settings or pit.casino.settings
        for parts, more in (
            (by_the_log, measured(opening, patron)),
            (by_eye, estimated(opening, settings, pit.now, patron)),
        ):
            parts += (replace(part, comps=(part.theoretical or 0) * settings.comp_percent / 100) for part in more)
    made = [*joined(by_the_log), *(visit for visit in joined(by_eye) if visit.time)]
    return sorted(made, key=lambda visit: (visit.patron, visit.began))


def _of_one_visit(pit: Snapshot, visit: Visit) -> VisitRating:
    return VisitRating(
        **asdict(_rating(pit, [visit])),
        patron=visit.patron,
        day=pit.calendar.gaming_day(visit.began),
        began=pit.time(visit.began),
        ended=pit.time(visit.ended),
        tables=visit.tables,
    )


def _rating(pit: Snapshot, made: Sequence[Visit]) -> Rating:
    """Each visit is rounded once, so that every total is the sum of its lines."""
    money = pit.money
    theoreticals = [visit.theoretical for visit in made]
    return Rating(
        estimated=any(visit.estimated for visit in made),
        minutes=sum(round(visit.time / timedelta(minutes=1)) for visit in made),
        rounds=sum(round(visit.rounds) for visit in made),
        boxes=sum(visit.boxes for visit in made),
        average_bet=money(round(sum(visit.bet for visit in made) / sum(visit.rounds for visit in made))),
        result=money(total(None if visit.goes_on else visit.result for visit in made)),
        theoretical=money(total(each if each is None else round(each) for each in theoreticals)),
        mistakes=sum(visit.mistakes for visit in made),
        mistakes_cost=money(sum(round(visit.given_away) for visit in made)),
        comps=money(total(None if visit.theoretical is None else max(round(visit.comps), 0) for visit in made)),
    )
