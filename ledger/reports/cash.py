"""Each player's cash in over a gaming day. The pit sees only its own share, and files nothing."""

from collections import Counter
from datetime import timedelta

from engine.table import events as e
from engine.table.players import is_guest
from engine.table.state import INTO_BOX, table_of
from engine.times import read_day
from ledger.api.results.books import CashLine, LargeCash
from ledger.api.results.report import Report, Verdict
from ledger.log.codec import to_entry
from ledger.state.snapshot import Snapshot

AFTERWARDS = timedelta(days=7)
"""How far on to look for what changes a day's cash: a late entry, a reversal, a guest who is identified."""


def large_cash(pit: Snapshot, typed: str | None, *, everyone: bool) -> Report[LargeCash]:
    # A shift that runs past the day's start takes cash on a day on which no shift may have opened.
    day = pit.day_named(None).day if typed is None else read_day(typed)
    before, after = pit.days(last=day - timedelta(days=1))[-2:], pit.days(day + AFTERWARDS)[:1]
    first, last = (
        min((shift.opened for each in near for shift in pit.day(each).shifts.values()), default=default)
        for near, default in ((before, 1), (after, pit.position))
    )
    cash, known = Counter[tuple[str, str]](), {}
    for entry in map(to_entry, pit.rows(first, last, rounds=False, prefix="table/")):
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

    settings = pit.casino.settings
    lines = [
        CashLine(
            player=player,
            name=None if is_guest(player) else pit.details(player).name,
            cash_in=pit.money(tables.total()),
            tables=sorted(+tables),
            large=settings.is_large(tables.total()),
        )
        for player, tables in sorted(by_player.items(), key=lambda each: -each[1].total())
        if settings.is_large(tables.total()) or (everyone and tables.total())
    ]
    threshold = f"{settings.large_cash_when.replace('-', ' ')} {pit.currency.show(settings.large_cash)}"
    large = sum(line.large for line in lines)
    verdict = Verdict(
        "warn" if large else "good",
        f"{large or 'No'} {'players' if large > 1 else 'player'} brought {threshold} in cash.",
    )
    return pit.report(LargeCash(day, pit.money(settings.large_cash), lines), verdict)
