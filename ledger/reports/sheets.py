"""Shifts' lines of the master game sheet, their findings and their concerns."""

from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import asdict

from engine.accounting.reconcile import reconcile, spans
from engine.controls.findings import Finding, findings, opener_variance
from engine.money import percent
from engine.streams import day as days
from engine.streams import slip as slips
from engine.streams.day import Concern, Ground, Shift
from engine.streams.slip import Slip
from engine.table.state import Table, label, label_in_a_day, opening_of
from ledger.api.results.sheets import HandLog, Range, SheetLine, StretchLine, Suspect, Tape
from ledger.reports.shifts import ShiftLine, shift_line
from ledger.state.snapshot import Snapshot

# The analysis is imported where it is used, because NumPy would slow every start.
if TYPE_CHECKING:
    from ledger.analysis.variances.judgement import Judged
    from ledger.analysis.variances.weighing import Lead

MOST_TAPE = 3
_BEFORE, _AFTER = timedelta(minutes=2), timedelta(minutes=1)


class Sheets:
    """What the tables' saved states say, with no hand replayed. Each part is worked out when it is first asked for."""

    def __init__(self, pit: Snapshot, shifts: Sequence[Shift]) -> None:
        self.pit, self.shifts = pit, list(shifts)

    @cached_property
    def tables(self) -> list[Table]:
        openings = [each for shift in self.shifts for each in shift.openings]
        self.pit.prefetch(openings)
        return list(map(self.pit.opening, openings))

    @cached_property
    def slips(self) -> dict[int, Slip]:
        serials = [each for shift in self.shifts for each in shift.slips]
        self.pit.prefetch(list(map(slips.stream, serials)))
        return {serial: self.pit.slip(serial) for serial in serials}

    @cached_property
    def line_at(self) -> dict[str, SheetLine]:
        in_transit = [slip for slip in self.slips.values() if slip.in_transit and not slip.closed_in]
        return {
            table.stream: self._line(table, [slip for slip in in_transit if slip.opening == table.stream])
            for table in self.tables
        }

    @property
    def lines(self) -> list[SheetLine]:
        return list(self.line_at.values())

    @cached_property
    def findings(self) -> dict[str, list[Finding]]:
        return {shift.name: findings(self.pit, shift) for shift in self.shifts}

    @cached_property
    def concerns(self) -> list[Concern]:
        from ledger.analysis.concerns import concerns

        return [concern for shift in self.shifts for concern in concerns(self.pit, shift)]

    @cached_property
    def in_view(self) -> tuple[Ground, ...]:
        from ledger.analysis.concerns import in_view

        return in_view(self.pit, self.shifts)

    @property
    def reviews_through(self) -> int | None:
        from ledger.analysis.concerns import reviews_through

        return None if all(shift.signed_off for shift in self.shifts) else reviews_through(self.pit, self.shifts)

    @property
    def rounds_a_slip(self) -> int:
        from ledger.analysis.variances.weighing import about

        return about(1 / self._judged(self.shifts[-1])[0].slips)

    def _judged(self, shift: Shift) -> "Judged":
        from ledger.analysis.variances.judgement import judged

        return judged(self.pit, shift)

    def hand_log(self, table: Table, logged: Decimal | None) -> HandLog | None:
        """It takes a replay."""
        return None

    def theoretical(self, table: Table) -> int | None:
        """It takes the odds of each rule set."""
        return None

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
        judgement = self._judged(pit.shift(table.opened.shift))[1].get(table.stream)
        reach = judgement.reach if judgement else None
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
            label=label_in_a_day(table.stream) if len(self.shifts) > 1 else label(table.stream),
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
            hand_log=self.hand_log(table, logged),
            theoretical=pit.money(self.theoretical(table)),
            opener_variance=pit.money(opener_variance(pit, table)),
            counted_by=table.drop_box.counted_by,
            assessment=judgement.assessment if judgement else None,
            ordinary_range=None if reach is None else Range(pit.money(-reach), pit.money(reach)),
            stretches=stretches,
            suspects=list(map(self._suspect, judgement.leads)) if judgement else [],
        )

    def _logged(self, table: Table) -> Decimal | None:
        """The share of the time that the table was open."""
        times = [count.time for count in table.counts] + [self.pit.now]
        lasted = [
            (max(int((end - start).total_seconds() * 1000), 1), stretch.logged)
            for stretch, start, end in zip(table.stretches, times, times[1:], strict=False)
        ]
        return percent(sum(length for length, logged in lasted if logged), sum(length for length, _ in lasted))
