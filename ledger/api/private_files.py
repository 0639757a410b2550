"""The one way in which Pitbook writes a file: for its owner's eyes only, and all of it or nothing."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkstemp
from typing import IO


def write(path: Path, data: bytes, *, replace: bool) -> None:
    with writing(path, replace=replace) as file:
        file.write(data)


@contextmanager
def writing(path: Path, *, replace: bool) -> Iterator[IO[bytes]]:
    """A file of mode 0600, which gets its name only once it is whole and on the disk.

    Without `replace`, a name that is taken raises FileExistsError, as early as that can be known. Any other failure is
    an OSError too, since the caller knows what the file is for and so what the way on is.
    """
    if not replace and os.path.lexists(path):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST))
    target = Path(os.path.realpath(path))
    # A rename asks only the folder's leave, and would replace a device or a read-only file.
    if target.exists() and not target.is_file():
        raise OSError(errno.EISDIR, "It is not a file")
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "It is read-only")
    descriptor, draft = mkstemp(prefix=".pitbook-", suffix=".tmp", dir=target.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        publish(Path(draft), target, replace=replace)
    finally:
        with suppress(OSError):
            Path(draft).unlink()


def publish(draft: Path, path: Path, *, replace: bool) -> None:
    """Give a finished file its name, so that the name survives a power cut. The draft's own name may stay."""
    if replace:
        draft.replace(path)
    else:
        _take_a_free_name(draft, path)
    # A folder for dropping things off can be written, but not opened.
    with suppress(PermissionError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _take_a_free_name(draft: Path, path: Path) -> None:
    try:
        os.link(draft, path)
    except OSError as error:
        if error.errno not in (errno.EPERM, errno.EOPNOTSUPP, errno.ENOSYS):
            raise
        # A memory stick has no hard links, and a rename alone would write over a file.
        path.touch(0o600, exist_ok=False)
        draft.replace(path)
