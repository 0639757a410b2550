"""Ratings."""

from collections.abc import Sequence

from msgspec.structs import asdict

from cli.render.document import Column, Grid, Outline, columns, rows
from ledger.api.results.report import Report
from ledger.reports.ratings import Rating, Ratings, VisitRating

_NOBODY = "No patron played a logged round, or was rated with `pitbook rate`. Guests are not rated."
_RATED = columns("rounds", "average_bet", "result", theoretical="Theo. win", mistakes_cost="Mistakes", comps="Comps")
_ESTIMATED = (
    " An estimate is a boss's average bet, for the time at the table, at the game's pace and edge. Its result is "
    "unknown until `leave --with` gives the chips, and its theoretical win "
    "until `settings set --game` gives the game's terms."
)


def _rated(lines: Sequence[Rating]) -> list[Column]:
    return (columns(estimated="Estimate") if any(line.estimated for line in lines) else []) + _RATED


def visit_grid(visits: list[VisitRating], first: list[Column], note: str = "") -> Grid:
    return Grid("Visits", first + columns("minutes") + _rated(visits), rows(visits), note=note if visits else "")


def ratings(report: Report[Ratings]) -> Outline:
    rated = report.figures
    terms = (
        "Average bet is a round's main bets, over all of the patron's boxes. Result is the patron's gain. "
        "The theoretical win is what the house should take against basic strategy, side bets included. "
        "Mistakes is what departures from it, and insurance, add to that. "
        f"Comps are {rated.comp_percent}% of the theoretical win."
    )
    if any(visit.estimated for visit in rated.visits):
        terms += _ESTIMATED
    patrons = Grid(
        "Patrons",
        columns("patron", "visits") + _rated(rated.patrons),
        rows(rated.patrons),
        asdict(rated.total) | {"visits": len(rated.visits)} if rated.total else None,
        note=terms if rated.visits else "",
        empty=_NOBODY if rated.only is None else f"{rated.only} played no logged round, and was not rated.",
    )
    a_visit = f"A visit runs across tables and shifts, until {rated.absence_hours} hours pass without a bet."
    visits = visit_grid(rated.visits, columns("patron", "day", "began"), a_visit)
    return Outline(f"Player ratings, {rated.period}", [patrons, visits])
