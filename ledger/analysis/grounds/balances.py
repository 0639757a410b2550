"""Balances age: money that nobody has counted stays in view until someone does."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta

from engine.streams.day import Ground, day_of
from engine.streams.floor import Settlement
from engine.table.state import table_of
from ledger.analysis.grounds.inquiry import Inquiry, answered
from ledger.state.snapshot import Snapshot

KIND = "uncounted-float"
LONGEST = timedelta(days=7)
"""That a closed table's chips may go uncounted before they are in view, and between two concerns about them."""


def in_view(pit: Snapshot) -> Iterator[Ground]:
    yield from _floats(pit)
    by_cashier = defaultdict[str, list[Settlement]](list)
    for settlement in pit.floor.unwitnessed.values():
        by_cashier[settlement.cashier].append(settlement)
    for cashier, its in by_cashier.items():
        since = str(pit.calendar.gaming_day(its[0].time))
        yield Ground("settlement", "", cashier, sum(each.amount for each in its), facts={"since": since})


def _floats(pit: Snapshot) -> Iterator[Ground]:
    for post in pit.floor.tables.values():
        holds = post.closer + post.float_moved
        if post.closed and holds and (post.float_moved > 0 or pit.now - post.closed >= LONGEST):
            name, since = table_of(post.opening), str(pit.calendar.gaming_day(post.closed))
            case = "filled" if post.float_moved > 0 else "idle"
            yield Ground(KIND, case, post.opening, holds, name, {"moved": post.float_moved}, {"since": since})


def grounds(inquiry: Inquiry) -> Iterator[Ground]:
    """Chips that were sent to a closed table, where they are many or have waited long."""
    pit = inquiry.pit
    recent = [shift for shift in inquiry.earlier if inquiry.day - day_of(shift.name) < LONGEST]
    seen = {(ground.about, ground.amount) for shift in recent for ground in answered(shift, KIND)}
    filled = {slip.table for slip in map(pit.slip, inquiry.shift.slips) if slip.closed_in}
    floats = list(_floats(pit))
    sent = sum(max(ground.sums["moved"], 0) for ground in floats if ground.table in filled)
    for ground in floats:
        moved, closed = ground.sums["moved"], pit.opening(ground.about).counts[-1].time
        is_overdue = moved >= inquiry.large and pit.now - closed >= LONGEST and pit.position in inquiry.positions
        is_new = moved > 0 and sent > inquiry.limit and ground.table in filled
        if (is_new or is_overdue) and (ground.about, ground.amount) not in seen:
            yield ground
