"""A review's findings in words, and the one sentence that goes on top."""

from collections.abc import Iterable, Iterator, Sequence

from engine.controls.findings import Finding
from engine.controls.signatures import a
from engine.pit import Pit
from engine.refusal import Facts
from engine.streams.day import Concern, Ground, day_of
from engine.table.state import label, shift_of, table_of
from ledger.api.results.report import Verdict
from ledger.api.results.sheets import (
    ConcernLine,
    ExplanationLine,
    FindingLine,
    InViewLine,
    Judged,
    MorningLine,
    SheetLine,
)
from ledger.narration.of_concerns import of_a_concern, of_a_ground
from ledger.narration.phrases import off_by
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


def _way_on(review: Sheets, finding: Finding) -> Facts:
    table, shift = table_of(finding.opening), shift_of(finding.opening)
    match finding.kind:
        case "tray-variance":
            return Facts(
                "explain-ordinary" if _is_ordinary(review, finding) else "explain-tray", table=table, shift=shift
            )
        case "opener-variance":
            return Facts("explain-opener", table=table, shift=shift)
        case "box-variance" | "coupon-variance":
            return Facts("explain-box", table=table, shift=shift)
        case "transit-variance":
            return Facts("explain-slip", serial=finding.serial)
        case "uncounted-box":
            return Facts("count-drop" if review.pit.opening(finding.opening).closer else "close-table", table=table)
        case "unfinished-slip":
            return Facts("finish-slip", serial=finding.serial)


def _so_many(review: Sheets, amounts: Sequence[int | None], thing: str) -> str:
    in_all = sum(abs(amount or 0) for amount in amounts)
    worth = f" ({review.pit.currency.show(in_all)})" if in_all else ""
    return f"{len(amounts)} {thing}{'s' if len(amounts) > 1 else ''}{worth}"


def _concerns_to_read(review: Sheets) -> str:
    """Several may be about the same money. Those signed off before concerns had grounds read as they did then."""
    amounts = [each.amount for each in review.concerns]
    if len(amounts) > 1 and any(amounts) and any(each.grounds for each in review.concerns):
        return f"{len(amounts)} concerns (up to {review.pit.currency.show(max(amounts))} each) to read."
    return f"{_so_many(review, amounts, 'concern')} to read."


def verdict(review: Sheets) -> Verdict:
    """It is green only when there is nothing to read."""
    found = [finding for its in review.findings.values() for finding in its]
    explained = [finding.amount for finding in found if finding.explanation]
    to_read = f" {_so_many(review, explained, 'variance')} explained." if explained else ""
    if review.concerns:
        to_read += f" {_concerns_to_read(review)}"
    if unfinished := _unfinished(review):
        return Verdict(unfinished.tone, unfinished.text + to_read)
    tolerated = [finding.amount for finding in found if not finding.explanation]
    said = "Reconciled." if found or to_read else "Reconciled: every count agrees with the log."
    said += to_read + _the_largest(review, [])
    if tolerated:
        said += f" {_so_many(review, tolerated, 'variance')} within the tolerance."
    if unlogged := sum(line.tray_variance is None for line in review.lines):
        said += f" {unlogged} of {len(review.tables)} trays had no hand log to be checked against."
    signed = [shift.signed_off.by for shift in review.shifts if shift.signed_off]
    if len(signed) == len(review.shifts):
        said += f" Signed off by {signed[-1]}."
    elif balances := [each.amount for each in review.in_view if each.kind != "grant"]:
        said += f" {_so_many(review, balances, 'balance')} still to be counted."
    return Verdict("warn" if to_read else "good", said)


def _unanswered(review: Sheets) -> list[Concern]:
    waiting = [each for each in review.concerns if not review.pit.shift(each.shift).signed_off]
    return [each for each in waiting if not review.pit.shift(each.shift).explanation(each.subject, each.amount)]


def _the_largest(review: Sheets, findings: Sequence[Finding]) -> str:
    """These findings and the concerns that wait, as one short list with the most money first."""
    currency = review.pit.currency
    matters = [(abs(each.amount or 0), _said(review, each)) for each in findings]
    matters += [(each.amount, of_a_ground(each.grounds[0], currency, each.shift)) for each in _unanswered(review)]
    matters.sort(key=lambda matter: -matter[0])
    said = "".join(f" {sentence}" for _, sentence in matters[:MOST_IN_A_VERDICT])
    return f"{said} And {len(matters) - MOST_IN_A_VERDICT} more." if len(matters) > MOST_IN_A_VERDICT else said


def _unfinished(review: Sheets) -> Verdict | None:
    outstanding = review.outstanding
    ordinary = [finding.amount for finding in outstanding if _is_ordinary(review, finding)]
    is_open = any(shift.closed is None for shift in review.shifts)
    shown = [each for each in outstanding if not _is_ordinary(review, each) and (each.amount or not is_open)]
    said = _the_largest(review, shown)
    if ordinary:
        said += f" Keying errors account for {_so_many(review, ordinary, 'ordinary variance')}, not yet explained."
    if any(finding.amount for finding in shown):
        return Verdict("bad", f"Does not reconcile.{said}")
    if is_open:
        return Verdict(
            "warn", f"Still open: these figures are so far.{said or ' No count has disagreed with the log.'}"
        )
    if not outstanding:
        return None
    headline = (
        "Provisional" if shown else "No variance to investigate" if _unanswered(review) else "Nothing to investigate"
    )
    return Verdict("warn", f"{headline}.{said}")


def judged(review: Sheets) -> Judged:
    return Judged(
        sorted(_worth_the_morning(review), key=lambda line: -line.amount),
        finding_lines(review),
        [concern_line(review.pit, concern) for concern in review.concerns],
        in_view_lines(review.pit, review.in_view),
        list(_earlier_explanations(review)),
        review.rounds_a_slip,
    )


def _worth_the_morning(review: Sheets) -> Iterator[MorningLine]:
    """Each matter once. A table's tray, its box and its concern are one line, because one cause may be behind all."""
    pit, matters = review.pit, dict[str, MorningLine]()

    def add(about: str, line: MorningLine) -> None:
        if before := matters.get(about):
            line = MorningLine(
                line.table, max(before.amount, line.amount), f"{before.detail} {line.detail}", before.lead
            )
        matters[about] = line

    for each in review.outstanding:
        if each.amount and not _is_ordinary(review, each):
            sheet = _line_of(review, each)
            lead = sheet.suspects[0] if sheet and sheet.suspects else None
            line = MorningLine(table_of(each.opening), pit.money(abs(each.amount)), _said(review, each), lead)
            add(each.opening if sheet else each.subject, line)
    for concern in review.concerns:
        if not (told := concern_line(pit, concern)).answer:
            about = concern.about if concern.grounds else concern.subject
            add(about, MorningLine(concern.table, told.amount, told.detail, None))
    yield from matters.values()


def concern_line(pit: Pit, concern: Concern) -> ConcernLine:
    answer = pit.shift(concern.shift).explanation(concern.subject, concern.amount)
    return ConcernLine(
        day_of(concern.shift),
        concern.shift,
        concern.kind,
        concern.table,
        pit.casino.currency.decimal(concern.amount),
        of_a_concern(concern, pit.casino.currency),
        answer.by if answer else None,
        answer.text if answer else None,
        concern.about,
        list(dict.fromkeys([concern.kind, *(each.kind for each in concern.grounds)])),
    )


def in_view_lines(pit: Pit, grounds: Iterable[Ground]) -> list[InViewLine]:
    currency = pit.casino.currency
    return [
        InViewLine(each.kind, each.table, currency.decimal(each.amount), of_a_ground(each, currency))
        for each in grounds
    ]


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


def _standing(finding: Finding) -> str:
    if finding.explanation:
        return f"Explained by {finding.explanation.by}: {finding.explanation.text}"
    return "Within the tolerance." if finding.tolerated else "Open."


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
            standing=_standing(finding),
            tolerated=finding.tolerated,
            way_on=None if finding.explanation or finding.tolerated else _way_on(review, finding),
        )
        for shift, found in review.findings.items()
        for finding in found
    ]
