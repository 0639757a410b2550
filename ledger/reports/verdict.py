"""A review's findings in words, and the one sentence that goes on top."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from engine.controls.findings import Finding
from engine.controls.signatures import a
from engine.pit import Pit
from engine.streams.day import Concern, day_of
from engine.table.state import label, shift_of, table_of
from ledger.api.results.report import Verdict
from ledger.api.results.sheets import ConcernLine, ExplanationLine, FindingLine, Judged, MorningLine, SheetLine
from ledger.narration.phrases import off_by, worded
from ledger.reports.review import Review
from ledger.reports.sheets import Sheets

MOST_IN_A_VERDICT = 3


def _said(review: Sheets, finding: Finding) -> str:
    pit, table = review.pit, label(finding.opening)
    off = off_by(finding.amount, pit.currency) if finding.amount else ""
    match finding.kind:
        case "tray-variance" | "box-variance":
            return f"{table}'s {finding.kind.removesuffix('-variance')} is {off}."
        case "opener-variance":
            return (
                f"{table} opened {off} of its last closer."
                if (finding.amount or 0) < 0
                else f"{table} opened {off} its last closer."
            )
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


def _line_of(review: Sheets, finding: Finding) -> SheetLine | None:
    """The table's, for a variance that its assessment covers."""
    return review.line_at.get(finding.opening) if finding.kind in ("tray-variance", "box-variance") else None


def _is_ordinary(review: Sheets, finding: Finding) -> bool:
    line = _line_of(review, finding)
    return line is not None and line.assessment == "ordinary"


def _way_on(review: Sheets, finding: Finding) -> str:
    table, shift = table_of(finding.opening), shift_of(finding.opening)
    match finding.kind:
        case "tray-variance" if _is_ordinary(review, finding):
            return f"audit explain --ordinary --shift {shift} --as NAME"
        case "opener-variance":
            return f"audit explain {table} --tray --shift {shift} --note TEXT --as NAME, or table recount --opener"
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


def _so_many(review: Sheets, amounts: Sequence[int | None], thing: str) -> str:
    in_all = sum(abs(amount or 0) for amount in amounts)
    worth = f" ({review.pit.currency.show(in_all)})" if in_all else ""
    return f"{len(amounts)} {thing}{'s' if len(amounts) > 1 else ''}{worth}"


def verdict(review: Sheets) -> Verdict:
    """It is green only when there is nothing to read."""
    found = [finding for its in review.findings.values() for finding in its]
    explained = [finding.amount for finding in found if finding.explanation]
    to_read = f" {_so_many(review, explained, 'variance')} explained." if explained else ""
    if review.concerns:
        to_read += f" {_so_many(review, [each.amount for each in review.concerns], 'concern')} to read."
    if unfinished := _unfinished(review):
        return Verdict(unfinished.tone, unfinished.text + to_read)
    tolerated = [finding.amount for finding in found if not finding.explanation]
    said = "Reconciled." if found or to_read else "Reconciled: every count agrees with the log."
    said += to_read + (f" {_so_many(review, tolerated, 'variance')} within the tolerance." if tolerated else "")
    if unlogged := sum(line.tray_variance is None for line in review.lines):
        said += f" {unlogged} of {len(review.tables)} trays had no hand log to be checked against."
    signed = [shift.signed_off.by for shift in review.shifts if shift.signed_off]
    if len(signed) == len(review.shifts):
        said += f" Signed off by {signed[-1]}."
    return Verdict("warn" if to_read else "good", said)


def _unfinished(review: Sheets) -> Verdict | None:
    outstanding = sorted(review.outstanding, key=lambda finding: -abs(finding.amount or 0))
    ordinary = [finding.amount for finding in outstanding if _is_ordinary(review, finding)]
    is_open = any(shift.closed is None for shift in review.shifts)
    shown = [each for each in outstanding if not _is_ordinary(review, each) and (each.amount or not is_open)]
    said = "".join(f" {_said(review, finding)}" for finding in shown[:MOST_IN_A_VERDICT])
    if len(shown) > MOST_IN_A_VERDICT:
        said += f" And {len(shown) - MOST_IN_A_VERDICT} more."
    if ordinary:
        said += f" Keying errors account for {_so_many(review, ordinary, 'ordinary variance')}, not yet explained."
    if any(finding.amount for finding in shown):
        return Verdict("bad", f"Does not reconcile.{said}")
    if is_open:
        return Verdict(
            "warn", f"Still open: these figures are so far.{said or ' No count has disagreed with the log.'}"
        )
    return Verdict("warn", f"{'Provisional' if shown else 'Nothing to investigate'}.{said}") if outstanding else None


def judged(review: Review) -> Judged:
    concerns = [concern_line(review.pit, concern) for concern in review.concerns]
    morning = [
        *_worth_the_morning(review),
        *(MorningLine(each.table, each.amount, each.detail, None) for each in concerns if not each.answer),
    ]
    morning.sort(key=lambda line: -line.amount)
    return Judged(morning, finding_lines(review), concerns, list(_earlier_explanations(review)), review.rounds_a_slip)


def _worth_the_morning(review: Sheets) -> Iterator[MorningLine]:
    """A table's tray and box are one line, because one cause may have put both off."""
    variances = [each for each in review.outstanding if each.amount and not _is_ordinary(review, each)]
    for _, together in groupby(variances, key=lambda each: each.opening if _line_of(review, each) else each.subject):
        its = list(together)
        line = _line_of(review, its[0])
        yield MorningLine(
            table_of(its[0].opening),
            review.pit.money(max(abs(finding.amount or 0) for finding in its)),
            " ".join(_said(review, finding) for finding in its),
            next((each for each in line.suspects if each.kind != "keying-slips"), None) if line else None,
        )


def concern_line(pit: Pit, concern: Concern) -> ConcernLine:
    answer = pit.shift(concern.shift).explanation(concern.subject, concern.amount)
    return ConcernLine(
        day_of(concern.shift),
        concern.shift,
        concern.kind,
        concern.table,
        pit.casino.currency.decimal(concern.amount),
        worded(concern, pit.casino.currency),
        answer.by if answer else None,
        answer.text if answer else None,
    )


def _earlier_explanations(review: Sheets) -> Iterator[ExplanationLine]:
    pit = review.pit
    for shift in review.shifts:
        standing = [finding.explanation for finding in review.findings[shift.name]]
        standing += [shift.explanation(concern.subject, concern.amount) for concern in review.concerns]
        for remark in shift.explanations:
            if remark not in standing:
                kind, _, place = remark.subject.partition(" ")
                about = f"{kind}, {label(place) if place.startswith('table/') else place.replace('/', ' ')}"
                yield ExplanationLine(
                    shift.name, pit.time(remark.at), remark.by, about, pit.money(remark.amount), remark.text
                )


def _standing(review: Sheets, finding: Finding) -> str:
    if finding.explanation:
        return f"Explained by {finding.explanation.by}: {finding.explanation.text}"
    return "Within the tolerance." if finding.tolerated else f"Open. Next: pitbook {_way_on(review, finding)}"


def finding_lines(review: Sheets) -> list[FindingLine]:
    return [
        FindingLine(
            day=day_of(shift),
            shift=shift,
            kind=finding.kind,
            table=table_of(finding.opening),
            serial=finding.serial,
            amount=review.pit.money(finding.amount),
            detail=_said(review, finding),
            explained_by=finding.explanation.by if finding.explanation else None,
            explanation=finding.explanation.text if finding.explanation else None,
            standing=_standing(review, finding),
            tolerated=finding.tolerated,
        )
        for shift, found in review.findings.items()
        for finding in found
    ]
