"""A report as a file, in the format that its suffix names."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import IO

import msgspec

from cli.render.document import Document
from engine.refusal import Refusal, listed, quoted
from ledger.api import live_files, private_files

# Imported on use: Jinja2, typst and XlsxWriter would slow down every other command.
_RENDERERS = {".csv": "as_csv", ".xlsx": "as_xlsx", ".html": "as_html", ".pdf": "as_pdf", ".txt": "as_text"}
FORMATS = (".json", *_RENDERERS)

_WAYS_ON = {
    errno.ENOENT: ("its folder does not exist", "Make the folder, or name another."),
    errno.ENOSPC: ("the disk is full", "Free some space, or name a file on another disk."),
    errno.EISDIR: ("it is a folder or a device", "Name a file."),
    errno.EACCES: ("you may not write there", "Name another file or folder, or change the permissions."),
}

# Told by how they start, whatever they are called. A report can be made again, and these cannot.
_NEVER_REPLACED = {
    "a database or a backup": rb"\ASQLite format 3",
    "a seal": rb'(?s)\A\W*\{.*"format"\s*:\s*"pitbook-seal-',
    "a sealed bundle": rb"(?s)\APK\x03\x04.{,26}(entries\.jsonl|manifest\.json|seal\.json|FORMAT\.md)",
    "a key or a certificate": rb"(?m)^-----BEGIN [A-Z ]+-----",
    "the list of a terminal's secrets": rb'\A\[\s*\{\s*"terminal"[^{}]*"secret"',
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


def write_file(path: Path, data: bytes, *, replace: bool = True) -> None:
    with writing(path, replace=replace) as file:
        file.write(data)


@contextmanager
def writing(path: Path, *, replace: bool = True) -> Iterator[IO[bytes]]:
    """The private write, for a file that the user named."""
    live_files.check(path, "cannot-write")
    name = quoted(str(path), 200)
    try:
        if replace and (kind := _irreplaceable(path)):
            raise Refusal("cannot-write", f"Cannot write {name}: it is {kind}. Name another file.")
        with private_files.writing(path, replace=replace) as file:
            yield file
    except FileExistsError:
        raise Refusal("already-exists", f"{name} is already there, and may be evidence. Name another file.") from None
    except OSError as error:
        other = ((error.strerror or str(error)).lower(), "Name another file.")
        cause, way_on = _WAYS_ON.get(error.errno or 0, other)
        raise Refusal("cannot-write", f"Cannot write {name}: {cause}. {way_on}") from error


def _irreplaceable(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        # Without its zeros, a seal that an editor saved as UTF-16 reads like any other.
        start = file.read(8192).replace(b"\0", b"")
    return next((kind for kind, pattern in _NEVER_REPLACED.items() if re.search(pattern, start)), None)
