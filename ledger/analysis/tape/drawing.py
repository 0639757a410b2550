"""The draw: without replacement, and with each window's chance in proportion to its weight."""

import heapq
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from random import Random

from msgspec.structs import replace

from engine.commands.tape import sample_of
from engine.streams import sample
from engine.streams.day import Shift, day_of
from engine.streams.sample import Lot, Window
from ledger.analysis.tape.differences import Records
from ledger.analysis.tape.windows import windows
from ledger.state.snapshot import Snapshot

_LOOKS_BACK = timedelta(days=30)
_MOST_BOOST = 6
"""Any more would leave the rest of the floor too thinly sampled."""


def draw(pit: Snapshot, shifts: Sequence[Shift], size: int, luck: Random) -> Lot:
    """Each window waits a random time, at the rate of its weight, and the first to arrive are drawn."""
    drawn = {check.window.key for check in sample_of(pit, shifts[0].name).checks.values()}
    boosts = _boosts(pit, day_of(shifts[0].name))
    exposure, weight = dict.fromkeys((shift.name for shift in shifts), 0), 0

    def candidates() -> Iterator[Window]:
        nonlocal weight
        for shift in shifts:
            for stream in shift.openings:
                for window in windows(pit.opening(stream), pit.entries(stream)):
                    boost = max((boosts.get(name, 1) for name in window.people), default=1)
                    exposure[shift.name] += window.exposure
                    weight += window.exposure * boost
                    if window.key not in drawn:
                        yield replace(window, boost=boost)

    picked = heapq.nsmallest(size, candidates(), key=lambda window: luck.expovariate(window.exposure * window.boost))
    return Lot(tuple(sorted(picked, key=lambda window: (window.start, window.key))), exposure, weight)


def _boosts(pit: Snapshot, day: date) -> dict[str, int]:
    records = Records()
    for each in pit.days(day - _LOOKS_BACK, day + _LOOKS_BACK):
        if found := pit.load(sample.stream(each)).state:
            records.add(pit, found)
    return {name: min(max(round(e_value), 1), _MOST_BOOST) for name, e_value in records.e_values().items()}
