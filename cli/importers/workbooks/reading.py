"""Workbooks are read in a process of their own: on a damaged file, calamine can abort where no handler catches it."""

import json
import subprocess
import sys
from pathlib import Path

import msgspec

from cli.importers.sheet_cells import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, Grid
from cli.importers.workbooks.look import SAVE_AGAIN, Limits
from engine.refusal import Refusal, listed, quoted

MAX_UNPACKED = 100 * 2**20
MAX_MEMORY = 2**30


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(data: bytes, file: str, sheet: str | None) -> list[Grid]:
    """The sheet of that name, or else all that are not hidden."""
    request = json.dumps([sheet, Limits(MAX_UNPACKED, MAX_MEMORY, MAX_ROWS, MAX_COLUMNS, MAX_CELLS)])
    command = [sys.executable, "-m", "cli.importers.workbooks.isolated", request]
    root = Path(__file__).parents[3]  # Python imports from the current folder, which must not be the user's.
    try:
        done = subprocess.run(command, input=data, cwd=root, capture_output=True, check=False)
    except OSError as error:
        raise Refusal("unreadable-file", f"{file} cannot be opened: {error.strerror}. Save it as CSV.") from None
    if any(sign in done.stderr for sign in (b"MemoryError", b"memory allocation", b"limit exceeded")):
        raise _too_large(file)
    if done.returncode:
        cause = done.stdout.decode(errors="replace").strip() or f"stopped the library that reads it. {SAVE_AGAIN}"
        raise Refusal("unreadable-file", f"{file} {cause}")
    names, grids = msgspec.json.decode(done.stdout, type=tuple[list[str], list[Grid]])
    if sheet is not None and not grids:
        choices = listed(map(quoted, names[:20]), "or")
        raise Refusal("bad-sheet", f"{file} has no sheet {quoted(sheet)}. Give --sheet {choices}.")
    return grids


def _too_large(file: str) -> Refusal:
    return Refusal(
        "too-large",
        f"{file} is past the limits of a workbook: {MAX_ROWS:,} rows and {MAX_COLUMNS} columns a sheet, "
        f"{MAX_CELLS:,} cells, {MAX_UNPACKED // 2**20} MiB unpacked. "
        "Delete stray cells far from the data, name one sheet with --sheet, or save it as CSV.",
    )
