"""Variances across shifts."""

from msgspec.structs import asdict

from cli.render.document import Grid, Outline, Section, columns
from cli.render.layouts.judged import as_percent
from ledger.api.results.report import Report
from ledger.reports.variances import Variances


def variances(report: Report[Variances]) -> Outline:
    found = report.figures
    shown = columns("name", "role", "rounds", win="Win by the log", counts="Counts", short_counts="Short")
    shown += columns("shortages", "overages", "corrections", chance="Probability", flagged="Flagged")
    note = (
        "Counts are those of trays that the person dealt at, or as a boss signed for, so one shortage is in several "
        "rows. Probability is that shortages follow this person, after keying errors at about 1 in "
        f"{found.rounds_a_slip:,} rounds and the others at those tables. Poor paying would look the same as theft."
    )
    people = [asdict(person) | {"chance": as_percent(person.probability)} for person in found.people]
    listed = columns("shift", "table", "kind", variance="Amount", dealers="Dealers", explanation="Explanation")
    lines = [
        asdict(line) | {"variance": line.amount, "explanation": line.explanation or ""} for line in found.variances
    ]
    sections: list[Section] = [Grid("People", shown, people, note=note), Grid("Variances", listed, lines)]
    return Outline(f"Variances, {found.period}", sections, ("Auditor",))
