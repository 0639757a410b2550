"""The bytes at a path, which may be a pipe."""

import os
import select
import stat
from pathlib import Path

from engine.refusal import Refusal, quoted
from ledger.api import live_files

WRITER_SECONDS = 2.0


def label(path: Path) -> str:
    return quoted(path.name or str(path), 80)


def read_bytes(path: Path, limit: int) -> bytes:
    live_files.check(path, "unreadable-file")
    try:
        mode = path.stat().st_mode
        if not (stat.S_ISREG(mode) or stat.S_ISFIFO(mode)):
            kind = "a folder" if stat.S_ISDIR(mode) else "a device"
            raise Refusal("unreadable-file", f"{label(path)} is {kind}. Name a file.")
        data = _read(path, limit + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "not a path"
        raise Refusal("unreadable-file", f"{quoted(str(path), 200)} cannot be read: {cause}. Check the path.") from None
    if len(data) > limit:
        raise Refusal("too-large", f"{label(path)} is past the limit of {limit:,} bytes. Split it.")
    return data


def _read(path: Path, most: int) -> bytes:
    # A plain open would wait for ever on a named pipe that has no writer.
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        ready, _, _ = select.select([descriptor], [], [], WRITER_SECONDS)
        os.set_blocking(descriptor, True)
        data = bytearray()
        while len(data) < most and (chunk := os.read(descriptor, min(most - len(data), 1 << 20))):
            data += chunk
    finally:
        os.close(descriptor)
    if not ready and not data:
        raise Refusal("unreadable-file", f"{label(path)} is a pipe that nothing writes to. Name a file.")
    return bytes(data)
