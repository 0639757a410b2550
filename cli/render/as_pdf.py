"""A report on A4. The template reads it as JSON, so nothing that was typed is ever markup."""

import re
import unicodedata
from pathlib import Path
from typing import Any

import msgspec
import typst

from cli.render import palette
from cli.render.document import Document, Grid
from cli.render.fit import LONGEST_WORD
from cli.render.paper import Paper, half_ems, paper
from engine.refusal import Refusal

MOST_ROWS = 5000

_TEMPLATES = Path(__file__).with_name("templates")
# Thai and the scripts of East Asia have no spaces, and break by rules of their own.
_WORD = re.compile("[^\\s\u0e00-\u0eff\u2e80-\U0010ffff]{16,}")


def render(report: Document) -> bytes:
    rows = sum(len(section.rows) for section in report.sections if isinstance(section, Grid))
    if rows > MOST_ROWS:
        raise Refusal(
            "too-large", f"{rows:,} rows are too many for a PDF, which takes {MOST_ROWS:,}. Save it as .xlsx."
        )
    return typeset("report.typ", paper(report))


def typeset(template: str, page: Paper) -> bytes:
    data = _breakable(msgspec.to_builtins(page)) | {"head": page["head"], "palette": palette.NAMED}
    return typst.compile(_TEMPLATES / template, sys_inputs={"report": msgspec.json.encode(data).decode()})


def _breakable(value: Any) -> Any:
    """Typst lets a word that is wider than its column run over the next, unless told where it may break."""
    match value:
        case str():
            return _WORD.sub(lambda word: _with_breaks(word[0]), value)
        case dict():
            return {key: _breakable(item) for key, item in value.items()}
        case list() | tuple():
            return [_breakable(item) for item in value]
        case _:
            return value


def _with_breaks(word: str) -> str:
    if half_ems(word) <= LONGEST_WORD:
        return word
    return "".join(letter if unicodedata.category(letter)[0] == "M" else "\u200b" + letter for letter in word)
