"""What every report on a period says of it: which days are not signed off, and what was added to those that are."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeVar

from msgspec.structs import replace

from engine.commands.recounts import stretch_of
from engine.money import value
from engine.streams.casino import Adjusted
from engine.streams.day import Shift, day_of
from engine.table.state import is_of
from ledger.api.results.report import Added, Report, Verdict
from ledger.narration.telling import tell
from ledger.state.periods import Period
from ledger.state.snapshot import Snapshot

F = TypeVar("F")


def reported(
    pit: Snapshot, period: Period, figures: F, verdict: Verdict | None = None, more: Sequence[Added] = ()
) -> Report[F]:
    waiting = sorted({day_of(shift.name) for shift in period.shifts if not shift.signed_off})
    added = sorted([*_added(pit.present, period), *more], key=lambda each: each.position)
    return replace(
        pit.report(figures, verdict), covers=(period.first, period.last), not_signed_off=waiting, added=added
    )


def by_day(pit: Snapshot, period: Period) -> Iterator[tuple[Snapshot, list[Shift]]]:
    """Each day's shifts, with the pit as that day's own reports see it."""
    for day in period.days:
        if shifts := [shift for shift in period.shifts if day_of(shift.name) == day]:
            then = pit.as_signed(shifts)
            yield then, [then.day(day).shifts[shift.name] for shift in shifts]


def _added(pit: Snapshot, period: Period) -> Iterator[Added]:
    for each in pit.casino.adjustments:
        if period.first <= each.said.day <= period.last:
            amount, told = pit.money(each.said.amount), tell(each.said, pit.casino)
            yield Added(each.said.day, each.position, pit.time(each.at), each.by, "adjustment", amount, told)
    for shift in (pit.day(day_of(each.name)).shifts[each.name] for each in period.shifts if each.signed_off):
        for note in shift.pit_log:
            if note.position > (shift.signed_off_at or 0):
                paid, told = pit.money(-note.said.paid or None), tell(note.said, pit.casino)
                yield Added(day_of(shift.name), note.position, pit.time(note.at), (note.by,), "pit-note", paid, told)


def adjustments(pit: Snapshot, period: Period) -> list[tuple[str, Adjusted]]:
    """Those that change a table's win, each with its opening. A shortage that is made good was still a shortage.

    A signed-off day's own reports never change, so they have only those that came before its sign-off.
    """
    found, now = [], pit if period.first == period.last else pit.present
    for said in (each.said for each in now.casino.adjustments):
        if said.serial:
            found.append((now.slip(said.serial).opening, said))
        elif said.kind == "box":
            openings = [
                each for shift in now.shifts_of(said.day, said.day) if shift.signed_off for each in shift.openings
            ]
            found.append(([each for each in openings if is_of(each, said.table or "")][-1], said))
    return found


def doubled_slips(pit: Snapshot, period: Period) -> Counter[tuple[str, int]]:
    """By opening and stretch, what slips that were cancelled after the sign-off had put the tray out by."""
    found = Counter[tuple[str, int]]()
    for opening, said in adjustments(pit, period):
        if said.serial:
            paper = pit.present.slip(said.serial)
            into_the_tray = value(paper.received or ()) if paper.kind == "fill" else -paper.amount
            found[opening, stretch_of(pit.present, paper)] -= into_the_tray
    return found
