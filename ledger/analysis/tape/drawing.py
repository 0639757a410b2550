"""The draw: without replacement, and with each window's chance in proportion to its weight."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from random import Random

from msgspec.structs import replace

from engine.commands.tape import sample_of
from engine.pit import Pit
from engine.streams.day import Shift
from engine.streams.sample import Lot, Window
from ledger.analysis.tape.windows import windows


def draw(pit: Pit, shifts: Sequence[Shift], size: int, boosts: Mapping[str, int], luck: Random) -> Lot:
    """Each window waits a random time, at the rate of its weight, and the first to arrive are drawn."""
    drawn = {check.window.key for check in sample_of(pit, shifts[0].name).checks.values()}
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
