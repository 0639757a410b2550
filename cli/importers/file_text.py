"""A user's file as text, with LF line ends. Its code page is never guessed."""

import codecs
import re
from collections.abc import Callable
from pathlib import Path

from charset_normalizer import from_bytes

from cli.importers.file_bytes import label, read_bytes
from engine.refusal import Refusal, quoted

Meaning = Callable[[str], object]
"""What would be stored if a text were the right reading."""

# Each code page costs a copy of the text to show, and a whole reading of it to compare.
MAX_SHOWN = 10 * 2**20
MAX_COMPARED = 2**19

_UNICODE = ["utf_8", "utf_16", "utf_32"]
_OTHERS = {
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gbk": "Chinese",
    "cp950": "Chinese, Big5",
    "iso8859_15": "Western, Unix",
    "mac_roman": "Western, Mac",
    "cp850": "Western, DOS",
    "cp866": "Cyrillic, DOS",
    "utf_16_le": "UTF-16",
    "utf_16_be": "UTF-16",
}
_BINARY = re.compile("[\x00-\x08\x0e-\x19]")
# What a word processor makes of spaces and quotation marks.
AS_TYPED = str.maketrans({"\xa0": " ", "“": '"', "”": '"', "„": '"', "‘": "'", "’": "'"})


class Misread(Refusal):
    """The text makes no sense. Unlike another refusal, this rules a reading out."""


def read_text(path: Path, *, limit: int, encoding: str | None = None, meaning: Meaning = str) -> str:
    return decode(read_bytes(path, limit), label(path), encoding, meaning)


def decode(data: bytes, file: str, encoding: str | None, meaning: Meaning) -> str:
    """Unicode proves itself. Any other file is read only if every code page that fits gives it the same meaning."""
    others = list(_OTHERS) if len(data) <= MAX_SHOWN else []
    names = _UNICODE + ([_known(encoding)] if encoding else others)
    # The thresholds turn off the library's judgement of what looks like language, which fails on lists of names.
    matches = from_bytes(data, cp_isolation=names, threshold=10, language_threshold=1, preemptive_behaviour=False)
    found = {name: match for match in matches for name in match.could_be_from_charset}
    readings: dict[str, str] = {}
    for name in sorted(found, key=lambda name: names.index(name) if name in names else len(names)):
        # Files that were joined have a mark at each seam, and DOS programs end theirs with Ctrl-Z.
        text = re.sub(r"\r\r\n|\r\n?", "\n", str(found[name]).replace("\ufeff", "").removesuffix("\x1a"))
        if _BINARY.search(text):
            continue
        if name in _UNICODE or encoding:
            return text
        # Any bytes make Chinese as UTF-16, but every file that Pitbook reads has a word in ASCII.
        if re.search("[ -~]{2}", text):
            readings.setdefault(text, name)
    if not readings:
        raise Refusal(
            "unreadable-file",
            f"{file} is not text in {encoding or 'a known encoding'}. "
            "Save it as UTF-8, or name its encoding with --encoding, such as --encoding cp1250.",
        )
    if len(readings) > 1 and len(data) > MAX_COMPARED:
        raise _in_doubt(readings, file)
    return _agreed(readings, file, meaning)


def _agreed(readings: dict[str, str], file: str, meaning: Meaning) -> str:
    first = None
    for text in readings:
        try:
            meant = meaning(text)
        except Misread:
            continue
        except Refusal as refusal:
            if refusal.code == "too-large":
                raise
            meant = refusal.message
        first = first or (text, meant)
        if meant != first[1]:
            raise _in_doubt(readings, file)
    return first[0] if first else next(iter(readings))


def _in_doubt(readings: dict[str, str], file: str) -> Refusal:
    """Shows as many of the file's lines as it takes to tell all the readings apart."""
    shown: list[tuple[str, ...]] = [()] * len(readings)
    for lines in zip(*(re.finditer(".+", text) for text in readings), strict=False):
        longer = [(*before, line[0]) for before, line in zip(shown, lines, strict=True)]
        if len(set(longer)) > len(set(shown)):
            shown = longer
        if len(set(shown)) == len(readings):
            break
    choices = [
        f"  --encoding {name:<10} {_OTHERS[name]:<16}  {_foreign_cells(lines)}"
        for name, lines in zip(readings.values(), shown, strict=True)
    ]
    cause = f"{file} is not UTF-8, and does not say which code page it is in. Give the option that reads it rightly:"
    return Refusal("unreadable-file", "\n".join([cause, *choices, "If none does, save the file as UTF-8."]))


def _foreign_cells(lines: tuple[str, ...]) -> str:
    cells = re.split('[,;\t|"\n]', "\n".join(lines))
    return ", ".join([quoted(cell.strip(" "), 60) for cell in cells if not cell.isascii()][:6])


def _known(encoding: str) -> str:
    try:
        "a".encode(encoding)  # Unlike a look-up, this fails for codecs such as zlib that are not for text.
        return codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise Refusal(
            "unreadable-file",
            f"{quoted(encoding)} is not an encoding. Give --encoding one such as utf-8, utf-16 or cp1252.",
        ) from None
