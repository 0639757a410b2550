"""Files that are called .xls or .csv, and are something else."""

import re

from engine.refusal import Refusal

_SAVE_AS = "Open it in a spreadsheet, choose Save As, and save it as XLSX or CSV."
_EXPORT = "Ask for the list as XLSX or CSV."
_KINDS = [
    (rb"\W*<.*(?:office:spreadsheet|office:document)", "a spreadsheet in XML", _SAVE_AS),
    (rb"\W*<(?:!doctype html|.*?\b(?:html|table|meta|body|style|div)\b)", "a web page (HTML)", _SAVE_AS),
    (rb"\W*(?:[\w-]+:[^\n]*\n){0,5}MIME-Version:", "a web page in one file (MHTML), or an e-mail", _SAVE_AS),
    (rb"\W*<\?xml", "an XML file", _EXPORT),
    (rb"\W*[\[{]\s*\{?\s*\"[^\"\n]*\"\s*:", "a JSON file", _EXPORT),
    (rb"%PDF-", "a PDF", _EXPORT),
    (rb"\{\\rtf", "a word processor's document", _EXPORT),
    (rb"ID;P[^\n]*\n(?:[PFBO];|C;[XY]\d)", "a spreadsheet in the SYLK format", _SAVE_AS),
    (rb"TABLE\r?\n0,1\r?\n", "a spreadsheet in the DIF format", _SAVE_AS),
    (rb"\t[\x02\x04\x08]?[\x04\x06\x08\x10]", "a workbook in an early format of Excel", _SAVE_AS),
]


def check_not_an_impostor(data: bytes, file: str) -> None:
    start = data[:4096].replace(b"\0", b"")  # Without its zeros, UTF-16 starts like any other text.
    for pattern, kind, way_on in _KINDS:
        if re.match(pattern, start, re.IGNORECASE | re.DOTALL):
            raise Refusal("unreadable-file", f"{file} is {kind}, whatever its name says. {way_on}")
