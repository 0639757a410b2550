"""Shifts' lines of the master game sheet, their findings and their concerns."""

from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal
from typing import TYPE_CHECKING

from msgspec.structs import asdict

from engine.accounting.reconcile import reconcile, spans
from engine.controls.findings import Finding, findings, opener_variance
from engine.money import percent
from engine.streams import day as days
from engine.streams import slip as slips
from engine.streams.day import Shift
from engine.streams.slip import Slip
from engine.table.state import Table, label, opening_of
from ledger.analysis.concerns import concerns
from ledger.api.results.sheets import Range, SheetLine, StretchLine, Suspect, Tape
from ledger.reports.shifts import ShiftLine, shift_line
from ledger.state.snapshot import Snapshot

if TYPE_CHECKING:
    from ledger.analysis.variances.weighing import Lead

MOST_TAPE = 3
_BEFORE, _AFTER = timedelta(minutes=2), timedelta(minutes=1)


class Sheets:
    """What the tables' saved states say, with no hand replayed."""

    def __init__(self, pit: Snapshot, shifts: Sequence[Shift]) -> None:
        self.pit, self.shifts = pit, list(shifts)
        self.rounds_a_slip = 0
        openings = [each for shift in shifts for each in shift.openings]
        serials = [each for shift in shifts for each in shift.slips]
        pit.prefetch([*openings, *map(slips.stream, serials)])
        self.tables = list(map(pit.opening, openings))
        self.slips = {serial: pit.slip(serial) for serial in serials}
        in_transit = [slip for slip in self.slips.values() if slip.in_transit and not slip.closed_in]
        self.lines = [
            self._line(table, [slip for slip in in_transit if slip.opening == table.stream]) for table in self.tables
        ]
        self.line_at = dict(zip(openings, self.lines, strict=True))
        self.findings: dict[str, list[Finding]] = {shift.name: findings(pit, shift) for shift in shifts}
        self.concerns = [concern for shift in shifts for concern in concerns(pit, shift)]

    def judge(self) -> None:
        # NumPy would slow every start.
        from ledger.analysis.variances.judgement import judged
        from ledger.analysis.variances.weighing import about

        for shift in self.shifts:
            rate, judgements = judged(self.pit, shift)
            self.rounds_a_slip = about(1 / rate.slips)
            for stream, judgement in judgements.items():
                line, reach = self.line_at[stream], judgement.reach
                line.assessment, line.suspects = judgement.assessment, list(map(self._suspect, judgement.leads))
                line.ordinary_range = None if reach is None else Range(self.pit.money(-reach), self.pit.money(reach))

    def _suspect(self, lead: "Lead") -> Suspect:
        """A thing is keyed just after it happens, so most of its tape comes before."""
        tape: list[Tape] = []
        for moment in sorted(map(self.pit.calendar.local, lead.story.moments[:MOST_TAPE])):
            began = tape.pop().began if tape and moment - _BEFORE <= tape[-1].ended else moment - _BEFORE
            tape.append(Tape(began=began, ended=moment + _AFTER))
        probability = round(min(lead.probability, 0.999), 3)
        return Suspect(lead.kind, lead.story.detail, lead.story.rounds, probability, tuple(tape))

    def line_of(self, shift: Shift) -> ShiftLine:
        return shift_line(self.pit, shift, self.findings[shift.name])

    @property
    def outstanding(self) -> list[Finding]:
        return [finding for found in self.findings.values() for finding in found if finding.is_open]

    def _line(self, table: Table, paper: Sequence[Slip]) -> SheetLine:
        pit, sheet, logged = self.pit, reconcile(table), self._logged(table)
        stretches = [
            StretchLine(
                began=pit.time(span.stretch.count.time),
                ended=pit.time(span.end.time),
                first_round=span.stretch.first_round or None,
                last_round=span.stretch.last_round or None,
                dealers=span.stretch.dealers,
                logged=span.stretch.logged,
                variance=pit.money(span.swing if span.stretch.logged else None),
            )
            for span in spans(table)
        ]
        return SheetLine(
            day=days.day_of(table.opened.shift),
            table=table.name,
            opening=opening_of(table.stream),
            label=label(table.stream) + (f" {days.name_of(table.opened.shift)}" if len(self.shifts) > 1 else ""),
            shift=table.opened.shift,
            game=table.opened.game_name,
            money_only=table.money_only,
            rounds=table.rounds,
            **{name: pit.money(amount) for name, amount in asdict(sheet).items()},
            hold_percent=sheet.hold_percent,
            fills_in_transit=pit.money(sum(slip.in_transit for slip in paper if slip.kind == "fill")),
            credits_in_transit=pit.money(sum(slip.in_transit for slip in paper if slip.kind == "credit")),
            tokes=pit.money(table.flow("tokes")),
            promotions=pit.money(sheet.coupon_wins + sheet.goodwill),
            logged_percent=logged,
            hand_log=None,
            opener_variance=pit.money(opener_variance(pit, table)),
            counted_by=table.drop_box.counted_by,
            assessment=None,
            ordinary_range=None,
            stretches=stretches,
            suspects=[],
        )

    def _logged(self, table: Table) -> Decimal | None:
        """The share of the time that the table was open."""
        times = [count.time for count in table.counts] + [self.pit.now]
        lasted = [
            (max(int((end - start).total_seconds() * 1000), 1), stretch.logged)
            for stretch, start, end in zip(table.stretches, times, times[1:], strict=False)
        ]
        return percent(sum(length for length, logged in lasted if logged), sum(length for length, _ in lasted))
