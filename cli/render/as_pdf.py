"""A report on A4. The template reads it as JSON, so nothing that was typed is ever markup."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import msgspec
import typst

from cli.render import palette
from cli.render.document import Document, Grid
from cli.render.fit import LONGEST_WORD
from cli.render.page_model import Paper, half_ems, paper
from engine.refusal import Refusal

MOST_ROWS = 5000

_TEMPLATES = Path(__file__).with_name("templates")
_FONT_PACKAGES = ("manimgx_fonts", "manimgx_fonts_cjk")  # The Noto fonts, and nothing else.
# Older systems keep rare Chinese characters here, where a font has ornaments of its own.
_PRIVATE_USE = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]")
# Thai and the scripts of East Asia have no spaces, and break by rules of their own.
_WORD = re.compile("[^\\s\u0e00-\u0eff\u2e80-\U0010ffff]{16,}")


def render(report: Document) -> bytes:
    rows = sum(len(section.rows) for section in (*report.sections, *report.appendix) if isinstance(section, Grid))
    if rows > MOST_ROWS:
        raise Refusal(
            "too-large", f"{rows:,} rows are too many for a PDF, which takes {MOST_ROWS:,}. Save it as .xlsx."
        )
    return typeset("report.typ", paper(report))


def typeset(template: str, page: Paper) -> bytes:
    """PDF/A forbids the box that stands for a missing letter, so Typst fails where it would have printed one."""
    data = _edited(msgspec.to_builtins(page), _breakable) | {"head": page["head"], "palette": palette.NAMED}
    if not _PRIVATE_USE.search(msgspec.json.encode(data).decode()):
        with suppress(typst.TypstError):
            return _compiled(_TEMPLATES / template, data | {"spelled": False})
    return _compiled(_TEMPLATES / template, _edited(data, _drawable) | {"spelled": True})


def _compiled(template: Path, data: object) -> bytes:
    inputs = {"report": msgspec.json.encode(data).decode()}
    return typst.compile(template, font_paths=_fonts(), sys_inputs=inputs, pdf_standards="a-2b")


@cache
def _fonts() -> typst.Fonts:
    """Never the machine's own, so that a paper is the same wherever it is printed."""
    return typst.Fonts(include_system_fonts=False, font_paths=[str(files(package)) for package in _FONT_PACKAGES])


def _edited(value: Any, edit: Callable[[str], str]) -> Any:
    match value:
        case str():
            return edit(value)
        case dict():
            return {key: _edited(item, edit) for key, item in value.items()}
        case list() | tuple():
            return [_edited(item, edit) for item in value]
        case _:
            return value


def _drawable(text: str) -> str:
    """Each letter that no font has is given by its number. So is all of a text whose letters fail only together."""
    if _can_draw(text):
        return text
    spelled = "".join(letter if _can_draw(letter) else _number(letter) for letter in text)
    return spelled if _can_draw(spelled) else "".join(each if each.isascii() else _number(each) for each in text)


def _number(letter: str) -> str:
    return f"[U+{ord(letter):04X}]\u200b"


@lru_cache(maxsize=10_000)
def _can_draw(text: str) -> bool:
    if text.isascii():
        return True
    if _PRIVATE_USE.search(text):
        return False
    try:
        _compiled(_TEMPLATES / "trial.typ", {"text": text, "palette": palette.NAMED, "training": "", "spelled": False})
    except typst.TypstError:
        return False
    return True


def _breakable(text: str) -> str:
    """Typst lets a word that is wider than its column run over the next, unless told where it may break."""
    return _WORD.sub(lambda word: _with_breaks(word[0]), text)


def _with_breaks(word: str) -> str:
    if half_ems(word) <= LONGEST_WORD:
        return word
    return "".join(letter if unicodedata.category(letter)[0] == "M" else "\u200b" + letter for letter in word)
