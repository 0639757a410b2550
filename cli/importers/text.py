"""A user's file as text, with LF line ends."""

import codecs
import re
from pathlib import Path

from charset_normalizer import from_bytes

from cli.importers.source import label, read_bytes
from engine.refusal import Refusal, quoted

_UNICODE = ["utf_8", "utf_16", "utf_32"]
# Each further code page takes short western files for its own more often than it reads one rightly.
_GUESSED = ["utf_16_le", "utf_16_be", "cp1252", "cp1250", "cp1251", "cp1253"]
_BINARY = re.compile("[\x00-\x08\x0e-\x19]")
_WAY_ON = "Save it as UTF-8, or name its encoding with --encoding, such as --encoding cp1250."


def read_text(path: Path, warnings: list[str], *, limit: int, encoding: str | None = None) -> str:
    return decode(read_bytes(path, limit), label(path), warnings, encoding)


def decode(data: bytes, file: str, warnings: list[str], encoding: str | None) -> str:
    candidates = _UNICODE + ([_known(encoding)] if encoding else _GUESSED)
    readings = from_bytes(data, cp_isolation=candidates, threshold=10, language_threshold=1, preemptive_behaviour=False)
    # The library ranks by how tidy the text looks, and would put sound UTF-8 second for a no-break space.
    sound = [each for each in readings if not _BINARY.search(str(each))]
    reading = min(sound, key=lambda each: each.encoding != "utf_8", default=None)
    if reading is None:
        raise Refusal("unreadable-file", f"{file} is not text in {encoding or 'a known encoding'}. {_WAY_ON}")
    if not encoding and reading.encoding not in _UNICODE:
        warnings.append(
            f"The file is not UTF-8, and was read as {reading.encoding}. If letters look wrong, give --encoding."
        )
    # Files that were joined have a mark at each seam, and DOS programs end theirs with Ctrl-Z.
    return re.sub(r"\r\r\n|\r\n?", "\n", str(reading).replace("\ufeff", "").removesuffix("\x1a"))


def _known(encoding: str) -> str:
    try:
        "a".encode(encoding)  # Unlike a look-up, this fails for codecs such as zlib that are not for text.
        return codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise Refusal(
            "unreadable-file",
            f"{quoted(encoding)} is not an encoding. Give --encoding one such as utf-8, utf-16 or cp1252.",
        ) from None
