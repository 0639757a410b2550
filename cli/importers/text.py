"""Text in whatever encoding it was saved, with LF line ends."""

import codecs
import re
from pathlib import Path

from cli.importers.code_pages import guess_code_page
from cli.importers.source import label, read_bytes
from engine.refusal import Refusal, quoted

# UTF-32 comes first: its little-endian mark starts with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_BINARY = re.compile("[\x00-\x08\x0e-\x19\ud800-\udfff]")
_WAY_ON = "Save it as UTF-8, or name its encoding with --encoding, such as --encoding cp1250."


def read_text(path: Path, *, limit: int, encoding: str | None = None) -> str:
    text, _ = decode(read_bytes(path, limit), label(path), encoding)
    return text


def decode(data: bytes, file: str, encoding: str | None) -> tuple[str, str | None]:
    """The text, and the code page if one had to be guessed."""
    named = _known(encoding) if encoding else None
    marked = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    certain = marked or (named if named != "utf-16" else None) or _utf16(data) or named or _utf8(data)
    chosen = certain or guess_code_page(data)
    if chosen is None:
        raise Refusal("unreadable-file", f"{file} is not text in an encoding that can be told. {_WAY_ON}")
    try:
        text = data.decode(chosen)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Refusal("unreadable-file", f"Line {line} of {file} is not {chosen} text. {_WAY_ON}") from None
    # Files that were joined have a mark at each seam, and DOS programs end theirs with Ctrl-Z.
    text = text.replace("\ufeff", "").removesuffix("\x1a")
    text = re.sub(r"\r\r\n|\r\n?", "\n", text)
    if binary := _BINARY.search(text):
        line = text.count("\n", 0, binary.start()) + 1
        raise Refusal("unreadable-file", f"{file} is not text: line {line} has the character {binary[0]!a}. {_WAY_ON}")
    return text, None if certain else chosen


def _known(encoding: str) -> str:
    try:
        "a".encode(encoding)  # Unlike a look-up, this fails for codecs such as zlib that are not for text.
        return codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise Refusal(
            "unreadable-file",
            f"{quoted(encoding)} is not an encoding. Give --encoding one such as utf-8, utf-16 or cp1252.",
        ) from None


def _utf16(data: bytes) -> str | None:
    """Digits, delimiters and line ends put a zero in every other byte, whatever the script."""
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if len(data) % 2 or max(even, odd) * 8 <= len(data):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _utf8(data: bytes) -> str | None:
    """A file that is mostly UTF-8 is damaged UTF-8: a code page would garble its sound part."""
    text = data.decode("utf-8", "surrogateescape")
    broken = len(text) - len(data.decode("utf-8", "ignore"))
    sound = len(text) - len(text.encode("ascii", "ignore")) - broken
    return "utf-8" if sound >= broken else None
