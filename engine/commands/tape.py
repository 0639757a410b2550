"""Sampling the surveillance tape: the draw, and each check of it."""

from typing import Annotated

from msgspec import Meta

from engine import text
from engine.commands.audit import shift_under_audit
from engine.commands.command import Command
from engine.commands.fields import Number, SignedAmount
from engine.controls.independence import check_established, who_worked_at
from engine.controls.signatures import need_apart, signed_as
from engine.log import Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal, listed
from engine.streams import sample, tape
from engine.streams.day import Shift, day_of
from engine.streams.sample import Check, Sample, Window
from engine.table.state import shift_of, table_of
from engine.times import is_of_days, read_day

MOST_CHECKS = 500


def register(pit: Pit) -> tape.Register:
    return pit.state(tape.STREAM) or tape.Register()


def sample_of(pit: Pit, shift: str) -> Sample:
    """That of its gaming day."""
    return pit.state(sample.stream(shift)) or Sample(day_of(shift))


def find_check(pit: Pit, number: int) -> tuple[Sample, Check]:
    if not 0 < number <= register(pit).checks:
        raise Refusal("unknown-check", f"There is no tape check {number}.", Facts("list-checks"))
    samples: list[Sample] = [pit.state(sample.stream(day)) for day in register(pit).waiting]
    found = next((each for each in samples if number in each.checks), None)
    if found is None:
        listings = (entry.events[0] for entry in pit.entries(tape.STREAM))
        found = pit.state(sample.stream(next(each.day for each in listings if each.checks >= number)))
    return found, found.checks[number]


class SampleTape(Command, frozen=True, tag="SampleTape"):
    """`period` is a gaming day or a shift. By default, it is the day of the shift that closed last."""

    roles = ("auditor",)
    size: Annotated[int, Meta(ge=1, le=MOST_CHECKS)]
    period: str | None = None

    def shifts(self, pit: Pit) -> list[Shift]:
        """Only those that have closed, because nothing can be added to their rounds."""
        if self.period is None:
            named = list(pit.day(day_of(shift_under_audit(pit, None).name)).shifts.values())
        elif is_of_days(self.period):
            named = list(pit.day(read_day(self.period)).shifts.values())
        else:
            named = [pit.shift(self.period)]
        if closed := [shift for shift in named if shift.closed]:
            return closed
        raise Refusal(
            "shift-open", f"{named[0].name} is still open, and only a closed shift is sampled.", Facts("close-shift")
        )

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        names, lot = [shift.name for shift in self.shifts(pit)], pit.givens.lot
        so_far = sample_of(pit, names[0])
        if waiting := sorted({shift_of(check.window.opening) for check in so_far.waiting}.intersection(names)):
            raise Refusal(
                "checks-waiting",
                f"Checks of {listed(waiting)} still wait, and no more are drawn until they are keyed.",
                Facts("list-checks"),
            )
        drawn = {check.window.key for check in so_far.checks.values()}
        if lot is None or list(lot.exposure) != names or any(window.key in drawn for window in lot.windows):
            raise Refusal("database-busy", "These shifts changed while the sample was being drawn. Try again.")
        if not lot.windows:
            raise Refusal("nothing-to-sample", f"No logged round of {listed(names)} is left to draw.")
        before, keyed = register(pit).checks, tuple(_keyed(pit, window) for window in lot.windows)
        return [
            Write(tape.STREAM, [tape.SampleListed(so_far.day, True, before + len(keyed))]),
            Write(sample.stream(so_far.day), [sample.SampleDrawn(so_far.day, before + 1, lot, keyed)]),
        ]


def _keyed(pit: Pit, window: Window) -> int:
    history = pit.history(pit.opening(window.opening), window.round) if window.round else None
    return sum(history.paid.values()) if history else 0


class CheckTape(Command, frozen=True, tag="CheckTape"):
    """With no `net`, there is no tape of the window. A check that is already keyed needs a `reason`, and two people."""

    roles = ("auditor", "surveillance")
    check: Number
    net: SignedAmount | None
    reason: str | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        its_sample, check = find_check(pit, self.check)
        table, shift = table_of(check.window.opening), pit.shift(shift_of(check.window.opening))
        if worked := sorted(who_worked_at(pit.openings(table, shift)).intersection(stamp.people)):
            raise Refusal(
                "not-permitted",
                f"{listed(worked)} worked {table} in {shift.name}, and may not check its tape.",
                Facts("another-checker"),
            )
        if check.readings:
            self._check_a_later_reading(pit, stamp, check)
        elif self.reason is not None:
            raise Refusal("usage", f"Check {check.number} has not been keyed yet, so it takes no reason.")
        read = sample.TapeRead(check.number, self.net, text.reason(self.reason) if check.readings else None)
        writes = [Write(sample.stream(its_sample.day), [read])]
        if its_sample.waiting == [check]:
            writes.insert(0, Write(tape.STREAM, [tape.SampleListed(its_sample.day, False, register(pit).checks)]))
        return writes

    def _check_a_later_reading(self, pit: Pit, stamp: Stamp, check: Check) -> None:
        """It could take a finding away, so nobody makes one alone."""
        if self.reason is None:
            by = listed(check.readings[-1].by)
            raise Refusal("check-keyed", f"Check {check.number} was already keyed, by {by}.", Facts("read-again"))
        need_apart(pit, stamp, ("auditor",), ("auditor", "manager", "surveillance"))
        for auditor in signed_as(pit, stamp, "auditor"):
            check_established(pit, stamp, auditor)
