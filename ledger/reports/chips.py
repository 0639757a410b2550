"""Large chips: how many left each tray, and who is known to have taken them."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from msgspec import Struct

from engine.money import value
from engine.streams.day import Shift
from engine.table.state import Table, label
from ledger.api.queries import AUDIT, Query
from ledger.api.results.report import Report
from ledger.reports.periods import reported
from ledger.state.snapshot import Snapshot


class ChipsTaken(Struct):
    shift: str
    table: str
    player: str
    name: str | None
    chips: str
    amount: Decimal


class ChipsOut(Struct):
    """Counts of one denomination. `out` is negative where more came in, and null until the table has closed."""

    shift: str
    table: str
    chip: Decimal
    out: int | None
    coloured_up: int
    unaccounted: int | None
    unaccounted_value: Decimal | None


class LargeChips(Struct):
    period: str
    taken: list[ChipsTaken]
    trays: list[ChipsOut]


class ReportChips(Query[Report[LargeChips]], frozen=True):
    roles = AUDIT
    period: str | None = None

    def answer(self, pit: Snapshot) -> Report[LargeChips]:
        pit, period = pit.over(self.period)
        tables = [(shift, pit.opening(stream)) for shift in period.shifts for stream in shift.openings]
        taken = [line for _, table in tables for line in _taken(pit, table)]
        trays = [line for shift, table in tables for line in _out(pit, shift, table)]
        return reported(pit, period, LargeChips(period.name, sorted(taken, key=lambda line: -line.amount), trays))


def _taken(pit: Snapshot, table: Table) -> Iterator[ChipsTaken]:
    for stay in table.stays.every:
        if chips := pit.casino.settings.large_among(stay.totals.coloured):
            player = pit.known_as(stay.player)
            name = pit.details(player).called
            spelled, amount = pit.currency.spell_chips(chips), pit.money(value(chips))
            yield ChipsTaken(table.opened.shift, label(table.stream), player, name, spelled, amount)


def _out(pit: Snapshot, shift: Shift, table: Table) -> Iterator[ChipsOut]:
    out, coloured = _left_the_tray(pit, shift, table), Counter[int]()
    for stay in table.stays.every:
        coloured.update(dict(stay.totals.coloured))
    for chip, _ in pit.casino.settings.large_among(tuple((chip, 1) for chip in sorted({*out, *coloured})[::-1])):
        if out[chip] or coloured[chip]:
            gone, rest = (out[chip], out[chip] - coloured[chip]) if table.closer else (None, None)
            worth = None if rest is None else pit.money(rest * chip)
            yield ChipsOut(shift.name, label(table.stream), pit.money(chip), gone, coloured[chip], rest, worth)


def _left_the_tray(pit: Snapshot, shift: Shift, table: Table) -> Counter[int]:
    """To players: the opener and the fills, less the credits and the closer."""
    if table.closer is None:
        return Counter()
    out = Counter(dict(table.counts[0].chips))
    out.subtract(dict(table.closer.chips))
    before = [pit.shift(pit.opening(table.opened.previous).opened.shift)] if table.opened.previous else []
    # A fill may have been raised before the table rolled.
    for slip in map(pit.slip, {serial for each in (*before, shift) for serial in each.slips}):
        if slip.opening == table.stream and not slip.closed_in and not slip.void:
            if slip.kind == "fill":
                out.update(dict(slip.received or ()))
            elif slip.in_transit or slip.received:
                out.subtract(dict(slip.chips))
    return out
