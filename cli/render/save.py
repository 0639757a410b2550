"""A report as a file, in the format that its suffix names."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import IO

import msgspec

from cli.render.document import Document
from engine.refusal import Refusal, listed, quoted
from ledger.api import live_files

# Imported on use: Jinja2, typst and XlsxWriter would slow down every other command.
_RENDERERS = {".csv": "as_csv", ".xlsx": "as_xlsx", ".html": "as_html", ".pdf": "as_pdf", ".txt": "terminal"}
FORMATS = (".json", *_RENDERERS)

_WAYS_ON = {
    errno.ENOENT: ("its folder does not exist", "Make the folder, or name another."),
    errno.ENOSPC: ("the disk is full", "Free some space, or name a file on another disk."),
    errno.EEXIST: ("it is a database", "Name another file."),
    errno.EISDIR: ("it is a folder or a device", "Name a file."),
    errno.EACCES: ("you may not write there", "Name another file or folder, or change the permissions."),
}


def checked(suffix: str) -> str:
    """For a command to call before it builds a slow report."""
    if suffix.lower() not in FORMATS:
        cause = f"A report cannot be saved as {quoted(suffix)}" if suffix else "The file's name has no suffix"
        raise Refusal("usage", f"{cause}. End the name in {listed(FORMATS, 'or')}.")
    return suffix.lower()


def render(report: Document, suffix: str) -> bytes:
    suffix = checked(suffix)
    if suffix == ".json":
        return msgspec.json.encode(report.data)
    data: bytes = import_module(f"cli.render.{_RENDERERS[suffix]}").render(report)
    return data


def save(report: Document, path: Path) -> None:
    write_file(path, render(report, path.suffix))


def write_file(path: Path, data: bytes) -> None:
    with writing(path) as file:
        file.write(data)


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """All of it or nothing: a file that was there stays whole until the new one is on the disk."""
    live_files.check(path, "cannot-write")
    try:
        yield from _replace(Path(os.path.realpath(path)))
    except OSError as error:
        other = ((error.strerror or str(error)).lower(), "Name another file.")
        cause, way_on = _WAYS_ON.get(error.errno or 0, other)
        raise Refusal("cannot-write", f"Cannot write {quoted(str(path), 200)}: {cause}. {way_on}") from error


def _replace(target: Path) -> Iterator[IO[bytes]]:
    # A rename asks only the folder's leave, and would replace a device or a read-only file.
    if target.exists() and not target.is_file():
        raise OSError(errno.EISDIR, "not a file")
    if target.exists() and _is_a_database(target):
        raise OSError(errno.EEXIST, "a database")
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "read-only")
    draft = target.with_name(f".pitbook-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def _is_a_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"
