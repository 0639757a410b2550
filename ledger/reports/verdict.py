"""A review's findings in words, and the one sentence that goes on top."""

from engine.accounting.findings import Finding
from engine.commands.command import a
from engine.table.state import label, shift_of, table_of
from ledger.api.results.report import Verdict
from ledger.api.results.review import FindingLine
from ledger.narration.phrases import off_by
from ledger.reports.review import Review

MOST_IN_A_VERDICT = 3


def _said(review: Review, finding: Finding) -> str:
    pit, table = review.pit, label(finding.opening)
    off = off_by(finding.amount, pit.currency) if finding.amount else ""
    match finding.kind:
        case "tray-variance" | "box-variance":
            return f"{table}'s {finding.kind.removesuffix('-variance')} is {off}."
        case "coupon-variance":
            return f"{table}'s coupons are {off}."
        case "transit-variance":
            return f"Slip {finding.serial} arrived {off}."
        case "uncounted-box":
            return (
                f"{table}'s box is not counted." if pit.opening(finding.opening).closer else f"{table} is still open."
            )
        case "unfinished-slip":
            return f"Slip {finding.serial} waits for {a(review.slips[finding.serial or 0].awaits[0])}."


def _way_on(review: Review, finding: Finding) -> str:
    table, shift = table_of(finding.opening), shift_of(finding.opening)
    match finding.kind:
        case "tray-variance" | "box-variance" | "coupon-variance":
            place = "tray" if finding.kind == "tray-variance" else "box"
            recount = "table recount" if place == "tray" else "drop recount"
            return (
                f"audit explain {table} --{place} --shift {shift} --note TEXT --as NAME, or for a miscount, {recount}"
            )
        case "transit-variance":
            return f"audit explain --slip {finding.serial} --note TEXT --as NAME, or slip recount"
        case "uncounted-box":
            return f"drop count {table}" if review.pit.opening(finding.opening).closer else f"table close {table}"
        case "unfinished-slip":
            return f"slip sign {finding.serial}, or slip void {finding.serial}"


def verdict(review: Review) -> Verdict:
    outstanding = sorted(review.outstanding, key=lambda finding: -abs(finding.amount or 0))
    variances = [finding for finding in outstanding if finding.amount]
    is_open = any(shift.closed is None for shift in review.shifts)
    if is_open and not variances:
        return Verdict("warn", "Still open: these figures are so far. No count has disagreed with the log.")
    if outstanding:
        shown = variances if is_open else outstanding
        more = f" And {len(shown) - MOST_IN_A_VERDICT} more." if len(shown) > MOST_IN_A_VERDICT else ""
        said = " ".join(_said(review, finding) for finding in shown[:MOST_IN_A_VERDICT]) + more
        return Verdict("bad", f"Does not reconcile. {said}") if variances else Verdict("warn", f"Provisional. {said}")
    explained = sum(map(len, review.findings.values()))
    unlogged = sum(line.tray_variance is None and not line.money_only for line in review.lines)
    said = "Reconciled: every count agrees with the log."
    if explained:
        said = f"Reconciled, with {explained} {'variances' if explained > 1 else 'variance'} explained."
    if unlogged:
        said += f" {unlogged} of {len(review.tables)} tables had no hand log to check the tray against."
    signed = [shift.signed_off.by for shift in review.shifts if shift.signed_off]
    if len(signed) == len(review.shifts):
        said += f" Signed off by {signed[-1]}."
    return Verdict("good", said)


def finding_lines(review: Review) -> list[FindingLine]:
    return [
        FindingLine(
            shift=shift,
            kind=finding.kind,
            table=table_of(finding.opening),
            serial=finding.serial,
            amount=review.pit.money(finding.amount),
            detail=_said(review, finding),
            explained_by=finding.explanation.by if finding.explanation else None,
            explanation=finding.explanation.text if finding.explanation else None,
            standing=f"Explained by {finding.explanation.by}: {finding.explanation.text}"
            if finding.explanation
            else f"Open. Next: pitbook {_way_on(review, finding)}",
        )
        for shift, found in review.findings.items()
        for finding in found
    ]
