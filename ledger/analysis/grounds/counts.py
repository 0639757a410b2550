"""Counts that agree in the end, and should not have: a shortage that came and went, or that a tolerance let by."""

from collections.abc import Iterator

from engine.accounting.reconcile import reconcile, spans
from engine.controls.findings import findings
from engine.streams.day import Ground
from engine.table.state import Table
from ledger.analysis.grounds.inquiry import Inquiry
from ledger.analysis.variances.judgement import judged


def grounds(inquiry: Inquiry) -> Iterator[Ground]:
    for table in inquiry.tables:
        yield from _cancelling(inquiry, table)
        if 10 * (gone := _vanished(table)) > inquiry.large:
            yield Ground("shortage-vanished", "", table.stream, gone, table.name)
    yield from _tolerated(inquiry)
    yield from _voided(inquiry)


def _voided(inquiry: Inquiry) -> Iterator[Ground]:
    """Slips whose chips had set out. A finished one is excused by another just like it, which stands."""
    slips = [slip for slip in map(inquiry.pit.slip, inquiry.shift.slips) if slip.shift == inquiry.shift.name]
    standing = {(slip.kind, slip.table, slip.amount) for slip in slips if not slip.void}
    doubted = [
        slip
        for slip in slips
        if slip.void and len(slip.signed) > 1
        if not (slip.first_received and (slip.kind, slip.table, slip.amount) in standing)
    ]
    are_many = sum(slip.amount for slip in doubted) > inquiry.limit
    for slip in doubted:
        if are_many or slip.amount >= inquiry.large:
            case = f"finished {slip.kind}" if slip.first_received else slip.kind
            yield Ground("voided-in-transit", case, str(slip.serial), slip.amount, slip.table)


def _cancelling(inquiry: Inquiry, table: Table) -> Iterator[Ground]:
    """Keying errors often go both ways, and seldom cancel to the chip. A count that missed one chip does."""
    swings, large = [span.swing for span in spans(table) if span.stretch.logged], inquiry.large
    hidden = min(sum(each for each in swings if each > 0), -sum(each for each in swings if each < 0))
    is_one_chip = hidden in inquiry.pit.casino.settings.chips
    if hidden > large or (not sum(swings) and 10 * hidden >= large and not is_one_chip):
        yield Ground("counts-cancel", "", table.stream, hidden, table.name)


def _vanished(table: Table) -> int:
    """How much shorter it would be but for recounts, late entries and rounds that were keyed again."""
    logged = [span for span in spans(table) if span.stretch.logged]
    first = sum(
        span.end.first - span.stretch.count.first - span.stretch.tray_change + span.stretch.afterthought
        for span in logged
    )
    gone = max(min(sum(span.swing for span in logged), 0) - first, 0)
    box, short = table.drop_box, reconcile(table).box_variance
    if box.cash is not None and short is not None and not table.money_only:
        gone += max(min(short, 0) - (short - box.cash + box.first), 0)
    return gone


def _tolerated(inquiry: Inquiry) -> Iterator[Ground]:
    for finding in findings(inquiry.pit, inquiry.shift):
        if finding.tolerated and not finding.explanation and finding.kind in ("tray-variance", "box-variance"):
            _, judgements = judged(inquiry.pit, inquiry.shift)
            if judgements[finding.opening].assessment == "investigate":
                place, table = finding.kind.removesuffix("-variance"), inquiry.pit.opening(finding.opening)
                yield Ground("within-tolerance", place, table.stream, abs(finding.amount or 0), table.name)
