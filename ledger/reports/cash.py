"""Each player's cash in over a gaming day. The pit sees only its own share, and files nothing."""

from collections import Counter
from datetime import timedelta

from engine.table import events as e
from engine.table.players import is_guest
from engine.table.state import INTO_BOX, table_of
from engine.text import key
from ledger.log.codec import to_entry
from ledger.reports.model import Grid, Report, Verdict, columns
from ledger.state.clock import read_day
from ledger.state.snapshot import Clerk

AFTERWARDS = timedelta(days=7)
"""How far on to look for what changes a day's cash: a late entry, a reversal, a guest who is identified."""


def cash_report(clerk: Clerk, typed: str | None, *, everyone: bool) -> Report:
    # A shift that runs past the day's start takes cash on a day on which no shift may have opened.
    day = clerk.day(None).day if typed is None else read_day(typed)
    before, after = clerk.days(last=day - timedelta(days=1))[-2:], clerk.days(day + AFTERWARDS)[:1]
    first, last = (
        min((shift.opened for each in near for shift in clerk.pit.day(each).shifts.values()), default=default)
        for near, default in ((before, 1), (after, clerk.pit.position))
    )
    cash, known = Counter[tuple[str, str]](), {}
    for entry in map(to_entry, clerk.store.scan(first, last, rounds=False, prefix="table/")):
        for event in entry.events:
            if isinstance(event, e.GuestIdentified):
                known[event.guest] = event.patron
            elif isinstance(event, e.Movement) and e.flow_of(event) in INTO_BOX and entry.stamp.day == day:
                cash[event.player, table_of(entry.stream)] += event.amount
            elif isinstance(event, e.EntryReversed) and event.flow in INTO_BOX and event.day == day:
                cash[event.player, table_of(entry.stream)] -= event.amount
    by_player: dict[str, Counter[str]] = {}
    for (player, table), amount in cash.items():
        by_player.setdefault(known.get(player, player), Counter())[table] += amount

    settings = clerk.casino.settings
    rows = [
        {
            "player": player,
            "name": None if is_guest(player) else clerk.store.details(key(player)).get(key(player), (None,))[0],
            "cash_in": clerk.money(tables.total()),
            "tables": sorted(+tables),
            "large": settings.is_large(tables.total()),
        }
        for player, tables in sorted(by_player.items(), key=lambda each: -each[1].total())
        if settings.is_large(tables.total()) or (everyone and tables.total())
    ]
    threshold = f"{settings.large_cash_when.replace('-', ' ')} {clerk.currency.show(settings.large_cash)}"
    large = sum(bool(row["large"]) for row in rows)
    verdict = Verdict(
        "warn" if large else "good",
        f"{large or 'No'} {'players' if large > 1 else 'player'} brought {threshold} in cash.",
    )
    note = "Buy-ins, and markers repaid in cash, at the tables only. Add the cage's figures before filing anything."
    grid = Grid("Cash in", columns("player", "name", "cash_in", "tables", "large"), rows, "players", note=note)
    return clerk.report(
        f"Large cash, {day}", [grid], {"day": day, "threshold": clerk.money(settings.large_cash)}, verdict
    )
