"""A shift, or a day's shifts, read once from the log: all that their reports are made from."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from typing import TYPE_CHECKING

from msgspec.structs import asdict

from engine.accounting.concerns import concerns
from engine.accounting.findings import Finding, findings, opener_variance
from engine.accounting.money import percent
from engine.accounting.reconcile import reconcile, spans, unlogged
from engine.log import Entry
from engine.streams import day as days
from engine.streams import slip as slips
from engine.streams.day import Shift
from engine.streams.slip import Slip
from engine.table import events as e
from engine.table.history import History, histories
from engine.table.state import Table, label, opening_of
from ledger.api.results.floor import ShiftLine
from ledger.api.results.review import HandLog, Point, Range, SheetLine, StretchLine, Suspect, Tape
from ledger.reports.exceptions import Exceptions
from ledger.reports.floor import shift_line
from ledger.state.snapshot import Snapshot

if TYPE_CHECKING:
    from ledger.analysis.variances.judgement import Judgement
    from ledger.analysis.variances.weighing import Lead

MOST_POINTS = 300
MOST_TAPE = 3
_BEFORE, _AFTER = timedelta(minutes=2), timedelta(minutes=1)


class Review:
    """One table's entries are in memory at a time. `also` is shown each table and its rounds."""

    def __init__(
        self, pit: Snapshot, shifts: Sequence[Shift], also: Callable[[Table, list[History]], None] | None = None
    ) -> None:
        self.pit, self.also = pit, also
        day, _ = pit.replayed(days.stream(shifts[0].name))
        self.shifts: list[Shift] = [day.shifts[shift.name] for shift in shifts]
        self.tables: list[Table] = []
        self.lines: list[SheetLine] = []
        self.slips: dict[int, Slip] = {}
        self.markers: set[tuple[str, int]] = set()
        self.exceptions = Exceptions(pit)
        self.rounds_a_slip = 0
        self._won_by_minute = Counter[datetime]()
        for shift in self.shifts:
            self._read(shift)
        self.exceptions.add_overdue_markers(self.shifts)
        self.findings: dict[str, list[Finding]] = {shift.name: findings(pit, shift) for shift in self.shifts}
        self.concerns = [concern for shift in self.shifts for concern in concerns(pit, shift)]

    def line_of(self, shift: Shift) -> ShiftLine:
        return shift_line(self.pit, shift, self.findings[shift.name])

    @property
    def outstanding(self) -> list[Finding]:
        return [finding for found in self.findings.values() for finding in found if finding.is_open]

    def _read(self, shift: Shift) -> None:
        # NumPy would slow every start.
        from ledger.analysis.variances.judgement import judged
        from ledger.analysis.variances.weighing import about

        pit = self.pit
        for serial in shift.slips:
            if serial not in self.slips:
                self.slips[serial], entries = pit.replayed(slips.stream(serial))
                self.exceptions.add_slip(self.slips[serial], entries)
        rate, judgements = judged(pit, shift)
        self.rounds_a_slip = about(1 / rate.slips)
        for stream in shift.openings:
            table, entries = pit.replayed(stream)
            rounds = list(histories(entries).values())
            self.tables.append(table)
            self.lines.append(self._line(table, rounds, judgements.get(stream)))
            self.exceptions.add_table(table, entries, rounds)
            self._note_markers(entries)
            for time, won in _wins(table, entries, rounds):
                self._won_by_minute[time.replace(second=0, microsecond=0)] += won
            if self.also:
                self.also(table, rounds)
        for entry in pit.elsewhere(shift, "casino", "staff", "patron", "day", "paper"):
            self.exceptions.add_entry(entry)

    def _note_markers(self, entries: Sequence[Entry]) -> None:
        for event in (event for entry in entries if not entry.round for event in entry.events):
            if isinstance(event, e.MarkerIssued):
                self.markers.add((event.player, event.serial))
            elif isinstance(event, e.MarkerRepaid):
                self.markers.update((event.player, serial) for serial, _ in event.markers)

    def _line(self, table: Table, rounds: Sequence[History], judged: "Judgement | None") -> SheetLine:
        pit, sheet, logged = self.pit, reconcile(table), self._logged(table)
        reach = judged.reach if judged else None
        paper = [slip for slip in self.slips.values() if slip.opening == table.stream and not slip.closed_in]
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
            table=table.name,
            opening=opening_of(table.stream),
            label=label(table.stream) + (f" {days.name_of(table.opening.shift)}" if len(self.shifts) > 1 else ""),
            shift=table.opening.shift,
            game=table.opening.game_name,
            money_only=table.money_only,
            rounds=table.rounds,
            **{name: pit.money(amount) for name, amount in asdict(sheet).items()},
            hold_percent=sheet.hold_percent,
            fills_in_transit=pit.money(sum(slip.in_transit for slip in paper if slip.kind == "fill")),
            credits_in_transit=pit.money(sum(slip.in_transit for slip in paper if slip.kind == "credit")),
            tokes=pit.money(table.flow("tokes")),
            promotions=pit.money(sheet.coupon_wins + sheet.goodwill),
            logged_percent=logged,
            hand_log=_hand_log(table, rounds, logged or Decimal("0.00")),
            opener_variance=pit.money(opener_variance(pit, table)),
            counted_by=table.counted_by,
            assessment=judged.assessment if judged else None,
            ordinary_range=None if reach is None else Range(pit.money(-reach), pit.money(reach)),
            stretches=stretches,
            suspects=[self._suspect(lead) for lead in judged.leads] if judged else [],
        )

    def _suspect(self, lead: "Lead") -> Suspect:
        """A thing is keyed just after it happens, so most of its tape comes before."""
        tape: list[Tape] = []
        for moment in sorted(map(self.pit.calendar.local, lead.story.moments[:MOST_TAPE])):
            began = tape.pop().began if tape and moment - _BEFORE <= tape[-1].ended else moment - _BEFORE
            tape.append(Tape(began=began, ended=moment + _AFTER))
        probability = round(min(lead.probability, 0.999), 3)
        return Suspect(lead.kind, lead.story.detail, lead.story.rounds, probability, tuple(tape))

    def _logged(self, table: Table) -> Decimal | None:
        """The share of the time that the table was open."""
        times = [count.time for count in table.counts] + [self.pit.now]
        lasted = [
            (max(int((end - start).total_seconds() * 1000), 1), stretch.logged)
            for stretch, start, end in zip(table.stretches, times, times[1:], strict=False)
        ]
        return percent(sum(length for length, logged in lasted if logged), sum(length for length, _ in lasted))

    def win_through_time(self) -> list[Point]:
        if not self._won_by_minute:
            return []
        won, points = 0, [(min(self.shifts[0].opened_at, *self._won_by_minute), 0)]
        for minute, amount in sorted(self._won_by_minute.items()):
            won += amount
            points.append((minute, won))
        thinned = [*points[: -1 : 1 + len(points) // MOST_POINTS], points[-1]]
        return [Point(self.pit.time(time), self.pit.money(amount)) for time, amount in thinned]


def _wins(table: Table, entries: Sequence[Entry], rounds: Sequence[History]) -> Iterator[tuple[datetime, int]]:
    for history in rounds:
        if history.settled:
            yield history.calls[-1].stamp.time, -sum(history.paid.values())
    for entry in () if table.money_only else entries:
        if isinstance(paid := entry.events[0], e.PlayerPaid) and entry.position not in table.reversed:
            yield entry.stamp.time, -paid.amount
    for span in unlogged(table):
        yield span.end.time, span.swing


def _hand_log(table: Table, rounds: Sequence[History], logged: Decimal) -> HandLog:
    by_result = sum(history.by_result for history in rounds if history.settled and not history.void)
    share = (logged * by_result / (table.rounds or 1)).quantize(logged)
    return HandLog(table.rounds - by_result, by_result, logged - share, share, 100 - logged)
