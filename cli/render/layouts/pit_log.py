"""The pit log."""

from msgspec.structs import asdict

from cli.render.document import Grid, columns
from ledger.reports.pit_log import PitNoteLine


def pit_log(notes: list[PitNoteLine]) -> list[Grid]:
    """Nothing, where there are no notes."""
    lines = [
        asdict(note)
        | {"about": [each for each in (note.table, note.round and f"round {note.round}", note.patron) if each]}
        for note in notes
    ]
    return [Grid("Pit log", columns("time", "by", "about", "note"), lines)] if notes else []
