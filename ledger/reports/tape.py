"""The tape checks that wait, and what a period's checks prove."""

from collections.abc import Iterable, Iterator
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from engine.commands.tape import register
from engine.money import percent
from engine.streams import sample as samples
from engine.streams.sample import Check, Sample
from engine.table.state import shift_of, table_of
from ledger.analysis.tape.bound import CONFIDENCE, Proof
from ledger.analysis.tape.differences import Difference, differences
from ledger.api.queries import AUDIT, Query
from ledger.api.results.checks import CheckToMake
from ledger.api.results.report import Added, Report
from ledger.narration.phrases import because, counted
from ledger.state.clock import Calendar
from ledger.state.periods import Period
from ledger.state.snapshot import Snapshot


class TapeList(Struct):
    checks: list[CheckToMake]


class ListChecks(Query[Report[TapeList]], frozen=True):
    """Oldest first. It shows no result."""

    roles = (*AUDIT, "surveillance")
    cost = "brief"

    def answer(self, pit: Snapshot) -> Report[TapeList]:
        waiting = (check for day in register(pit).waiting for check in pit.state(samples.stream(day)).waiting)
        return pit.report(TapeList(to_make(waiting, pit.calendar)))


def to_make(checks: Iterable[Check], calendar: Calendar) -> list[CheckToMake]:
    return [
        CheckToMake(
            check.number,
            table_of(check.window.opening),
            shift_of(check.window.opening),
            check.window.round or None,
            calendar.local(check.window.start),
            calendar.local(check.window.end),
            check.window.place,
        )
        for check in sorted(checks, key=lambda check: (check.window.start, check.number))
    ]


class CheckedLine(Struct):
    """A check that found a difference, had no tape, or was keyed more than once."""

    check: int
    shift: str
    table: str
    round: int | None
    people: tuple[str, ...]
    keyed: Decimal
    on_tape: Decimal | None
    checked_by: tuple[str, ...]
    detail: str


class TapeProof(Struct):
    statement: str
    checks: int
    waiting: int
    no_tape: int
    differences: int
    exposure: Decimal
    misstated_at_most: Decimal
    bound_percent: Decimal | None
    not_sampled: list[str]
    """The shifts of which it says nothing."""
    lines: list[CheckedLine]


def tape_proof(pit: Snapshot, period: Period) -> TapeProof | None:
    """None where nothing was drawn."""
    proof, sampled, lines, checks, waiting = Proof(), set[str](), list[CheckedLine](), 0, 0
    for sample in _samples(pit, period):
        proof.add(sample)
        sampled.update(shift for drawing in sample.drawings for shift in drawing.exposure)
        found = {each.check.number: each for each in differences(pit, sample)}
        lines += [_line(pit, check, found.get(check.number)) for check in sample.checks.values() if _is_unusual(check)]
        checks, waiting = checks + len(sample.checks), waiting + len(sample.waiting)
    if not checks:
        return None
    bound = proof.bound()
    figures = TapeProof(
        statement="",
        checks=checks,
        waiting=waiting,
        no_tape=sum(line.on_tape is None for line in lines),
        differences=sum(line.on_tape not in (None, line.keyed) for line in lines),
        exposure=pit.money(bound.exposure),
        misstated_at_most=pit.money(bound.misstated),
        bound_percent=percent(bound.misstated, bound.exposure),
        not_sampled=[shift.name for shift in period.shifts if shift.name not in sampled],
        lines=lines,
    )
    return replace(figures, statement=" ".join(_in_words(figures)))


def _in_words(proof: TapeProof) -> Iterator[str]:
    checks = counted(proof.checks, "tape check")
    if proof.waiting == proof.checks:
        yield f"Nothing is proved yet, with {checks} still to be keyed."
        return
    share = min(proof.bound_percent or 0, 100)
    yield f"With {CONFIDENCE:.0%} confidence, at most {share:.1f}% of the keyed results is misstated."
    yield f"That is {proof.misstated_at_most:,} of the {proof.exposure:,} that the rounds could hide."
    yield f"{checks} found {counted(proof.differences, 'difference') if proof.differences else 'no difference'}."
    if proof.no_tape:
        yield f"{proof.no_tape} had no tape, which counts as wholly misstated."
    if proof.waiting:
        yield f"{proof.waiting} had not been keyed yet, which counts as wholly misstated until then."
    if proof.not_sampled:
        yield f"This leaves out {counted(len(proof.not_sampled), 'shift')} with no sample."


def _samples(pit: Snapshot, period: Period) -> Iterator[Sample]:
    return filter(None, (pit.load(samples.stream(day)).state for day in period.days))


def _is_unusual(check: Check) -> bool:
    return len(check.readings) > 1 or (bool(check.readings) and check.difference != 0)


def _line(pit: Snapshot, check: Check, difference: Difference | None) -> CheckedLine:
    window, last = check.window, check.readings[-1]
    return CheckedLine(
        check.number,
        shift_of(window.opening),
        table_of(window.opening),
        window.round or None,
        window.people,
        pit.money(check.keyed),
        pit.money(last.net),
        last.by,
        _detail(pit, check, difference),
    )


def _detail(pit: Snapshot, check: Check, difference: Difference | None) -> str:
    if difference:
        said = f"The log gives the players {pit.currency.show(abs(difference.amount))} "
        said += "more than the tape" if difference.amount > 0 else "less than the tape"
        said += ", and the tray is out to match." if difference.in_the_tray else ", and the tray does not show it."
    else:
        said = "There is no tape." if check.difference is None else "The tape agrees."
    for earlier, later in zip(check.readings, check.readings[1:], strict=False):
        was = "no tape" if earlier.net is None else pit.currency.signed(earlier.net)
        said += f" {earlier.by[0]} had keyed {was}.{because(later.reason)}"
    return said


def since_the_sign_off(pit: Snapshot, period: Period) -> list[Added]:
    """Of one day, whose own figures stay as they were signed: each later check to read, and what all now prove."""
    now = pit.present
    slot = now.slot(samples.stream(period.first))
    if (
        slot.position <= pit.position
        or not (proof := tape_proof(now, period))
        or not (last := now.entry(slot.position))
    ):
        return []
    added = [
        Added(period.first, its.position, now.time(its.at), its.by, "tape-check", None, f"{_place(line)} {line.detail}")
        for line in proof.lines
        if (its := slot.state.checks[line.check].readings[-1]).position > pit.position
    ]
    stamp = last.stamp
    return [*added, Added(period.first, last.position, now.time(stamp.at), stamp.people, "tape", None, proof.statement)]


def _place(line: CheckedLine) -> str:
    return f"Check {line.check}, {line.table}" + (f" round {line.round}." if line.round else ".")
