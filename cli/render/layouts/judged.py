"""The counts against the log: what deserves the morning, the likely causes and the concerns."""

from collections.abc import Iterable
from decimal import Decimal

from msgspec.structs import asdict

from cli.render.document import Cells, Column, Grid, Ranges, Section, Spread, columns, rows
from cli.render.ways_on import with_way_on
from ledger.api.results.sheets import ConcernLine, FindingLine, InViewLine, Judged, MorningLine, SheetLine, Suspect

TABLE = [Column("label", "Table")]
_FLOOR = " Where a table is run for its money only, the box is its drop, and need only hold what was keyed."
_NO_LEAD = Suspect("", "Nothing in the log explains this.", (), 0, ())


def as_percent(probability: float) -> str:
    return "over 99%" if probability > 0.99 else f"{probability:.0%}" if probability >= 0.01 else "under 1%"


def _tape(lead: Suspect) -> str:
    return ", ".join(f"{each.began:%H:%M}-{each.ended:%H:%M}" for each in lead.tape)


def morning_lines(found: Judged) -> list[Cells]:
    def told(line: MorningLine) -> str:
        if line.lead is None:
            return line.detail
        tape = f" Watch first: {_tape(line.lead)}." if line.lead.tape else ""
        return f"{line.detail} Likeliest ({as_percent(line.lead.probability)}): {line.lead.detail}{tape}"

    return [{"amount": line.amount or "", "what": told(line)} for line in found.morning]


def morning(found: Judged) -> list[Grid]:
    lines = morning_lines(found)
    return [Grid("For this morning", columns(amount="At stake", what="What"), lines)] if lines else []


def picture(found: Judged, tables: list[SheetLine]) -> list[Ranges]:
    spreads = [
        Spread(line.label, line.tray_variance, line.ordinary_range.high, line.assessment)
        for line in tables
        if line.tray_variance is not None and line.ordinary_range and line.assessment
    ]
    note = (
        "The bar is the ordinary range: what unseen keying errors alone would give, "
        f"at this floor's rate of about 1 in {found.rounds_a_slip:,} rounds."
    )
    return [Ranges("Each tray's variance", spreads, note)] if any(each.value for each in spreads) else []


def against_the_log(judged: Judged, tables: list[SheetLine], *, several_shifts: bool, ways_on: bool) -> list[Section]:
    """`ways_on` are commands, which have no place on paper that is signed."""
    counted = columns("tray_expected", "closer", "tray_variance", "box_expected", "box", "box_variance")
    found = (columns("shift") if several_shifts else []) + columns(
        detail="Finding", standing="Explanation, or what next" if ways_on else "Explanation"
    )
    concerns = Grid(
        "Concerns",
        columns("amount", detail="Concern", standing="Answer"),
        [asdict(each) | {"standing": _answer(each, ways_on=ways_on)} for each in judged.concerns],
        note="These reconcile, and should still be read. Each is also how a shortage could be covered up.",
    )
    earlier = Grid(
        "Explanations that no longer apply",
        columns("time", "by", "about", "amount", "note"),
        rows(judged.earlier_explanations),
        tab="Earlier explanations",
    )
    return [
        Grid(
            "Counts against the log",
            TABLE + counted,
            rows(tables),
            note="A minus is short. Variances are never netted."
            + (_FLOOR if any(line.money_only for line in tables) else ""),
        ),
        *(grid for grid in (_counters(tables), _corrected(tables), _placed(tables), _leads(tables)) if grid.rows),
        Grid("Findings", found, _with_ways_on(judged.findings) if ways_on else rows(judged.findings)),
        *(grid for grid in (concerns, in_view(judged.in_view), earlier) if grid.rows),
    ]


def in_view(lines: list[InViewLine]) -> Grid:
    note = "A balance stays here until it is counted or confirmed. The sign-off is the review of the grants."
    shown = [{"amount": line.amount or "", "detail": line.detail} for line in lines]
    return Grid("In view", columns("amount", detail="Balance or grant"), shown, note=note)


def _with_ways_on(findings: Iterable[FindingLine]) -> list[dict[str, object]]:
    return [asdict(each) | {"standing": with_way_on(each.standing, each.way_on)} for each in findings]


def _counters(tables: list[SheetLine]) -> Grid:
    boxes: dict[tuple[str, ...], list[str]] = {}
    for line in tables:
        boxes.setdefault(line.counted_by, []).append(line.label)
    lines = [{"by": by, "tables": labels} for by, labels in boxes.items() if by]
    return Grid("Who counted each box", columns(by="Counted by", tables="Boxes"), lines)


def variance_totals(findings: list[FindingLine]) -> Grid:
    kinds: dict[str, list[Decimal]] = {}
    for finding in findings:
        if finding.amount:
            kinds.setdefault(finding.kind, []).append(finding.amount)
    lines = [
        {
            "kind": kind,
            "number": len(its),
            "short": -sum(min(each, 0 * each) for each in its),
            "over": sum(max(each, 0 * each) for each in its),
        }
        for kind, its in kinds.items()
    ]
    return Grid("Variances", columns("kind", "number", "short", "over"), lines)


def _corrected(tables: list[SheetLine]) -> Grid:
    changed = [
        line
        for line in tables
        if (line.tray_variance_before, line.box_variance_before) != (line.tray_variance, line.box_variance)
    ]
    shown = columns(
        tray_variance_before="Tray, before",
        tray_variance="Tray, after",
        box_variance_before="Box, before",
        box_variance="Box, after",
    )
    return Grid("Variances before and after corrections", TABLE + shown, rows(changed), tab="Before corrections")


def _placed(tables: list[SheetLine]) -> Grid:
    stretches = [
        asdict(stretch)
        | {
            "label": line.label,
            "rounds": f"{stretch.first_round} to {stretch.last_round}" if stretch.first_round else "none",
        }
        for line in tables
        for stretch in line.stretches
        if stretch.variance and line.assessment != "ordinary"
    ]
    shown = TABLE + columns(began="From", ended="To") + columns("rounds", "dealers", "variance")
    return Grid("Between which counts", shown, stretches)


def _leads(tables: list[SheetLine]) -> Grid:
    leads = [
        asdict(suspect) | {"label": line.label, "chance": as_percent(suspect.probability) if suspect.kind else ""}
        for line in tables
        if line.assessment == "investigate"
        for suspect in line.suspects or [_NO_LEAD]
    ]
    note = "Best first. Each fits the figures: it is no proof, and accuses nobody."
    return Grid("Likely causes", TABLE + columns("kind", chance="Chance", detail="What would fit"), leads, note=note)


def _answer(concern: ConcernLine, *, ways_on: bool) -> str:
    if concern.answer:
        return f"Answered by {concern.answered_by}: {concern.answer}"
    if not ways_on:
        return "Open."
    table = f"{concern.table} " if concern.table else ""
    return f"To answer: pitbook audit explain {table}--concern {concern.kind} --shift {concern.shift} --note TEXT"
