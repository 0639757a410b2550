"""Fills and credits."""

from collections.abc import Iterable
from datetime import date, datetime
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import asdict

from engine.commands.fields import Number
from engine.refusal import listed
from engine.streams import slip as slips
from engine.streams.day import day_of
from engine.streams.slip import Kind, Slip
from ledger.api.queries import AUDIT, Query
from ledger.api.results.report import Report, Verdict
from ledger.reports.history import HistoryLine, history
from ledger.reports.periods import reported
from ledger.state.snapshot import Snapshot


class SlipLine(Struct):
    serial: int
    kind: Kind
    table: str
    day: date
    shift: str
    raised: datetime
    chips: str
    amount: Decimal
    status: str
    signed: list[str]
    waits_for: str | None
    variance: Decimal | None
    void_reason: str | None


class SlipView(SlipLine):
    history: list[HistoryLine]


class SlipList(Struct):
    slips: list[SlipLine]


class SlipSeries(Struct):
    period: str
    gaps: list[int]
    slips: list[SlipLine]


def slip_line(pit: Snapshot, slip: Slip) -> SlipLine:
    awaits = slip.awaits[0] if slip.awaits else None
    return SlipLine(
        serial=slip.serial,
        kind=slip.kind,
        table=slip.table,
        day=day_of(slip.shift),
        shift=slip.shift,
        raised=pit.time(slip.raised),
        chips=pit.currency.spell_chips(slip.chips),
        amount=pit.money(slip.amount),
        status=slip.status,
        signed=list(slip.signed),
        waits_for=f"dealer {pit.table(slip.table).dealer}"
        if awaits == "dealer" and not (slip.closed_in and pit.table(slip.table).closer)
        else awaits,
        variance=pit.money(slip.variance),
        void_reason=slip.void,
    )


def slip_lines(pit: Snapshot, serials: Iterable[int]) -> list[SlipLine]:
    return [slip_line(pit, pit.slip(serial)) for serial in sorted(serials)]


class ListSlips(Query[Report[SlipList]], frozen=True):
    cost = "brief"
    everything: bool = False

    def answer(self, pit: Snapshot) -> Report[SlipList]:
        floor = pit.floor
        latest = range(max(floor.slips - 199, 1), floor.slips + 1) if self.everything else ()
        return pit.report(SlipList(slip_lines(pit, {*floor.unfinished, *latest})))


class ShowSlip(Query[Report[SlipView]], frozen=True):
    cost = "tiny"
    serial: Number

    def answer(self, pit: Snapshot) -> Report[SlipView]:
        return pit.report(
            SlipView(**asdict(slip_line(pit, pit.slip(self.serial))), history=history(pit, slips.stream(self.serial)))
        )


class ReportSlips(Query[Report[SlipSeries]], frozen=True):
    roles = AUDIT
    period: str | None = None

    def answer(self, pit: Snapshot) -> Report[SlipSeries]:
        pit, period = pit.over(self.period)
        serials = {serial for shift in period.shifts for serial in shift.slips}
        # The series is checked against the log itself: another shift's slips may lie between these.
        series = range(min(serials), max(serials) + 1) if serials else range(0)
        gaps = [serial for serial in series if not pit.last_position_of(slips.stream(serial))]
        pit.prefetch(list(map(slips.stream, serials)))
        lines = slip_lines(pit, serials - set(gaps))
        unfinished = [line.serial for line in lines if line.waits_for]
        if gaps:
            verdict = Verdict("bad", f"The series has a gap: the log has no slip {listed(gaps)}.")
        else:
            whole = f"Serials {series[0]} to {series[-1]} run without a gap." if serials else "No slips were raised."
            verdict = (
                Verdict("warn", f"{whole} Unfinished: {listed(unfinished)}.") if unfinished else Verdict("good", whole)
            )
        return reported(pit, period, SlipSeries(period.name, gaps, lines), verdict)
