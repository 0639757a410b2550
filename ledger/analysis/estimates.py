"""Ratings by eye: a boss's average bet, for the time at the table, at the game's pace and edge."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from engine.blackjack import spots
from engine.streams.casino import GameTerms, Settings
from engine.table.positions import is_guest
from engine.table.sittings import Sitting
from engine.table.table_events import BLACKJACK
from ledger.analysis.odds import odds_of
from ledger.analysis.played import PlayedTable
from ledger.analysis.visits import Visit

USUAL_PACE = 70
"""Rounds an hour at a blackjack table with five players."""

RATING_LASTS = timedelta(hours=8)
"""From when a boss last gave it. A player whom nobody marked as gone earns no more than this."""
_HOUR = timedelta(hours=1)


def estimated(opening: PlayedTable, settings: Settings, now: datetime, patron: str | None = None) -> Iterator[Visit]:
    for sitting in opening.rated:
        if not is_guest(sitting.player) and patron in (None, sitting.player):
            yield _estimate(opening, sitting, settings, sitting.ended or max(now, sitting.began))


def _estimate(opening: PlayedTable, sitting: Sitting, settings: Settings, ended: datetime) -> Visit:
    """What the player's own logged rounds cover is measured, and is left out here."""
    logged = [each for each in opening.rounds if sitting.player in each.seats and sitting.holds(each.position)]
    won = sum(
        net
        for each in logged
        for spot, net in each.paid.items()
        if spots.seat_of(spot) in each.seats[sitting.player] and spots.RIDER_AT.get(spot) != "toke"
    )
    # Where others' hands were keyed and theirs were not, they did not play.
    was_keyed = logged or (opening.ratings_end and any(sitting.holds(each.position) for each in opening.rounds))
    windows = opening.unlogged if was_keyed else [(sitting.began, ended)]
    stints = [
        (max(min(until, last) - max(since, first), timedelta()), average)
        for since, until, average in _stints(opening, sitting, ended)
        for first, last in windows
    ]
    time, hourly = (
        sum((length for length, _ in stints), timedelta()),
        sum(bet * (length / _HOUR) for length, bet in stints),
    )
    pace, edge = _pace_and_edge(opening, settings)
    result = None if sitting.took is None else sitting.took - sitting.put_in - won
    return Visit(
        sitting.player,
        sitting.began,
        ended,
        [opening.table],
        time=time,
        rounds=(pace or USUAL_PACE) * (time / _HOUR),
        bet=(pace or USUAL_PACE) * hourly,
        result=0 if sitting.ending == "rolled" else result,
        theoretical=None if pace is None or edge is None else pace * hourly * edge,
        estimated=True,
        goes_on=sitting.ending in ("rolled", "moved"),
    )


def _stints(opening: PlayedTable, sitting: Sitting, ended: datetime) -> Iterator[tuple[datetime, datetime, int]]:
    rated = sorted(sitting.averages, key=lambda each: each[0])
    starts = [sitting.began, *(time for time, _ in rated[1:])]
    if sitting.rolled_in and sitting.player in opening.last_rated:
        rated[0] = opening.last_rated[sitting.player], rated[0][1]
    for since, until, (given, average) in zip(starts, [*starts[1:], ended], rated, strict=True):
        if average:
            yield since, min(until, ended, given + RATING_LASTS if opening.ratings_end else ended), average


def _pace_and_edge(opening: PlayedTable, settings: Settings) -> tuple[int | None, float | None]:
    terms = settings.terms_of(opening.game_name) or GameTerms(opening.game_name)
    edge = None if terms.edge is None else terms.edge / 100_000
    if opening.game_name != BLACKJACK:
        return terms.pace, edge
    return terms.pace or USUAL_PACE, odds_of(opening.game.rules).edge if edge is None else edge
