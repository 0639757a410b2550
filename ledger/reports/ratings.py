"""Player ratings, from every bet and decision in place of a supervisor's guess."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta

from ledger.analysis.record import openings, period
from ledger.analysis.visits import ABSENCE, Visit, visits
from ledger.reports.model import Grid, Report, Row, columns
from ledger.state.snapshot import Clerk

_NOBODY = "No patron played a logged round. Guests, and tables with no hand log, are not rated."
_SHOWN = {"average_bet": "Average bet", "result": "Result", "theoretical": "Theo", "mistakes_cost": "Mistakes"}


def ratings_report(clerk: Clerk, typed: str | None, days: int = 1, patron: str | None = None) -> Report:
    only = None if patron is None else clerk.pit.patron(patron).id
    name, shifts = period(clerk, typed, days)
    share, by_patron = clerk.casino.settings.comp_percent, defaultdict[str, list[Visit]](list)
    for visit in visits(openings(clerk, shifts), only):
        by_patron[visit.patron].append(visit)
    ranked = sorted(by_patron.items(), key=lambda each: -sum(visit.theoretical for visit in each[1]))
    every = [visit for _, made in ranked for visit in made]

    patrons = Grid(
        "Patrons",
        columns("patron", "visits", "rounds", **_SHOWN, comps="Comps"),
        [{"patron": id, "visits": len(made)} | _figures(clerk, made) for id, made in ranked],
        "patrons",
        {"visits": len(every)} | _figures(clerk, every) if every else None,
        note=bool(every)
        * (
            "Average bet is a round's main bets, over all of the patron's boxes. Result is the patron's gain. "
            "Theo is what the house should win against basic strategy, side bets included. Mistakes is what "
            f"departures from it, and insurance, add to that. Comps are {share}% of theo."
        ),
        empty=_NOBODY if only is None else f"{only} played no logged round.",
    )
    each_visit = Grid(
        "Visits",
        columns("patron", "day" if days > 1 else "began", "minutes", "rounds", **_SHOWN, comps="Comps"),
        [_particulars(clerk, visit) | _figures(clerk, [visit]) for visit in every],
        "visits",
        note=f"A visit runs across tables and shifts, until {ABSENCE // timedelta(hours=1)} hours pass without a bet."
        * bool(every),
    )
    facts = {"period": name, "comp_percent": share}
    return clerk.report(f"Player ratings, {name}", [patrons, each_visit], facts)


def _particulars(clerk: Clerk, visit: Visit) -> Row:
    return {
        "patron": visit.patron,
        "day": clerk.calendar.gaming_day(visit.began),
        "began": clerk.time(visit.began),
        "ended": clerk.time(visit.ended),
        "tables": visit.tables,
    }


def _figures(clerk: Clerk, made: Sequence[Visit]) -> Row:
    """Each visit is rounded once, so that every total is the sum of its lines."""
    money, share, rounds = clerk.money, clerk.casino.settings.comp_percent, sum(visit.rounds for visit in made)
    return {
        "minutes": sum(round(visit.time / timedelta(minutes=1)) for visit in made),
        "rounds": rounds,
        "boxes": sum(visit.boxes for visit in made),
        "average_bet": money(round(sum(visit.bet for visit in made) / rounds)),
        "result": money(sum(visit.result for visit in made)),
        "theoretical": money(sum(round(visit.theoretical) for visit in made)),
        "mistakes": sum(visit.mistakes for visit in made),
        "mistakes_cost": money(sum(round(visit.given_away) for visit in made)),
        "comps": money(sum(max(round(visit.theoretical * share / 100), 0) for visit in made)),
    }
