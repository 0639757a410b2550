"""Each player's cash in over a gaming day. The pit sees only its own share, and files nothing."""

from collections import Counter
from datetime import date, timedelta

from engine.refusal import listed
from engine.table import events as e
from engine.table.players import ANYONE, is_guest
from engine.table.state import INTO_BOX, table_of
from engine.times import read_day
from ledger.api.results.books import CashLine, LargeCash
from ledger.api.results.report import Report, Verdict
from ledger.log.codec import to_entry
from ledger.state.snapshot import Snapshot

AFTERWARDS = timedelta(days=7)
"""How far on to look for what changes a day's cash: a late entry, a reversal, a guest who is identified."""


def large_cash(pit: Snapshot, typed: str | None, *, everyone: bool) -> Report[LargeCash]:
    """By default the latest day with cash, because a shift that stays open takes cash on days that have no shift."""
    since = pit.day_named(None).day if typed is None else read_day(typed)
    days = _cash_in(pit, since, date.max if typed is None else since)
    day, settings = max(days, default=since), pit.casino.settings
    lines = [
        CashLine(
            player=player,
            name=None if is_guest(player) else pit.details(player).name,
            cash_in=pit.money(tables.total()),
            tables=sorted(+tables),
            large=settings.is_large(tables.total()),
        )
        for player, tables in sorted(days.pop(day, {}).items(), key=lambda each: -each[1].total())
        if settings.is_large(tables.total()) or (everyone and tables.total())
    ]
    threshold = f"{settings.large_cash_when.replace('-', ' ')} {pit.currency.show(settings.large_cash)}"
    large = sum(line.large for line in lines)
    said = f"{large or 'No'} {'players' if large > 1 else 'player'} brought {threshold} in cash."
    earlier = [
        each for each, players in days.items() if any(settings.is_large(its.total()) for its in players.values())
    ]
    if earlier:
        said += f" There was large cash on {listed(sorted(earlier))}: name a day to see it."
    return pit.report(
        LargeCash(day, pit.money(settings.large_cash), lines), Verdict("warn" if large or earlier else "good", said)
    )


def _cash_in(pit: Snapshot, first: date, last: date) -> dict[date, dict[str, Counter[str]]]:
    """By day, by player and by table."""
    cash, known = Counter[tuple[date, str, str]](), {}
    for entry in map(to_entry, pit.rows(*_positions(pit, first, last), rounds=False, prefix="table/")):
        for event in entry.events:
            if isinstance(event, e.GuestIdentified):
                known[event.guest] = event.patron
            elif isinstance(event, e.Movement) and e.flow_of(event) in INTO_BOX:
                cash[entry.stamp.day, event.player, table_of(entry.stream)] += event.amount
            elif isinstance(event, e.EntryReversed) and event.flow in INTO_BOX:
                cash[event.day, event.player, table_of(entry.stream)] -= event.amount
    days: dict[date, dict[str, Counter[str]]] = {}
    for (day, player, table), amount in cash.items():
        if first <= day <= last and amount and player != ANYONE:
            days.setdefault(day, {}).setdefault(known.get(player, player), Counter())[table] += amount
    return days


def _positions(pit: Snapshot, first: date, last: date) -> tuple[int, int]:
    """Between which all that concerns these days lies. A shift that was keyed late marks no beginning."""
    began = pit.calendar.start_of(first)
    before = (shift for day in reversed(pit.days(last=first)) for shift in pit.day(day).shifts.values())
    start = next((shift.opened for shift in before if (entry := pit.entry(shift.opened)) and entry.stamp.at < began), 1)
    after = pit.days(last + AFTERWARDS)[:1] if last < date.max else []
    return start, min((shift.opened for day in after for shift in pit.day(day).shifts.values()), default=pit.position)
