"""Tape checks: those to make, and what the others prove."""

from collections.abc import Sequence

from msgspec.structs import asdict

from cli.render.document import Grid, Outline, columns, rows
from ledger.api.results.checks import CheckToMake
from ledger.api.results.report import Report
from ledger.reports.tape import TapeList, TapeProof

_HOW = (
    "Add up what the players won and lost in every round that ended in the window. "
    "Key it with `pitbook tape check N --net AMOUNT`."
)
_PLACES = " Where rounds were keyed all at once, count them off on the tape. The last takes in any that follow."


def tape_list(report: Report[TapeList]) -> Outline:
    return Outline("Tape checks", [checks_to_make(report.figures.checks)])


def checks_to_make(checks: Sequence[CheckToMake]) -> Grid:
    lines = [
        asdict(each)
        | {
            "check": str(each.check),
            "round": str(each.round or "none keyed"),
            "date": each.start.date(),
            "window": f"{each.start:%H:%M:%S}-{each.end:%H:%M:%S}",
            "which": "{} of {}".format(*each.place) if each.place else "",
        }
        for each in checks
    ]
    shown, note = columns("check", "table", "round", "date", "window"), _HOW if checks else ""
    if any(each.place for each in checks):
        shown, note = shown + columns(which="Round in it"), note + _PLACES
    return Grid("Tape checks to make", shown, lines, note=note, empty="No check waits.")


def what_the_tape_proves(proof: TapeProof | None) -> list[Grid]:
    if proof is None:
        return []
    shown = columns("check", "table", "round", people="Staff", checked_by="Checked by", detail="Finding")
    if not proof.lines:
        return [Grid("The tape", shown, [], empty=proof.statement)]
    return [Grid("The tape", shown, rows(proof.lines), note=proof.statement)]
