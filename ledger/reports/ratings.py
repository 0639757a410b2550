"""Player ratings, from every bet and decision in place of a supervisor's guess."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta

from msgspec.structs import asdict

from ledger.analysis.openings import openings, period
from ledger.analysis.visits import ABSENCE, Visit, visits
from ledger.api.results.players import PatronRating, Rating, Ratings, VisitRating
from ledger.api.results.report import Report
from ledger.state.snapshot import Snapshot


def ratings(pit: Snapshot, typed: str | None, days: int, patron: str | None) -> Report[Ratings]:
    only = None if patron is None else pit.patron(patron).id
    name, shifts = period(pit, typed, days)
    share, by_patron = pit.casino.settings.comp_percent, defaultdict[str, list[Visit]](list)
    for visit in visits(openings(pit, shifts), only):
        by_patron[visit.patron].append(visit)
    ranked = sorted(by_patron.items(), key=lambda each: -sum(visit.theoretical for visit in each[1]))
    every = [visit for _, made in ranked for visit in made]
    figures = Ratings(
        period=name,
        comp_percent=share,
        patrons=[PatronRating(**asdict(_rating(pit, made)), patron=id, visits=len(made)) for id, made in ranked],
        visits=[_of_one_visit(pit, visit) for visit in every],
        total=_rating(pit, every) if every else None,
        only=only,
        absence_hours=ABSENCE // timedelta(hours=1),
    )
    return pit.report(figures)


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
    money, share, rounds = pit.money, pit.casino.settings.comp_percent, sum(visit.rounds for visit in made)
    return Rating(
        minutes=sum(round(visit.time / timedelta(minutes=1)) for visit in made),
        rounds=rounds,
        boxes=sum(visit.boxes for visit in made),
        average_bet=money(round(sum(visit.bet for visit in made) / rounds)),
        result=money(sum(visit.result for visit in made)),
        theoretical=money(sum(round(visit.theoretical) for visit in made)),
        mistakes=sum(visit.mistakes for visit in made),
        mistakes_cost=money(sum(round(visit.given_away) for visit in made)),
        comps=money(sum(max(round(visit.theoretical * share / 100), 0) for visit in made)),
    )
