"""XLSX and ODS are both zip files of XML."""

import io
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element, iterparse

Parts = dict[str, bytes]


def unpacked(data: bytes, limit: int) -> Parts:
    source = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in source.infolist()) > limit:
        raise MemoryError
    return {member.filename: source.open(member).read(member.file_size) for member in source.infolist()}


def packed(parts: Parts) -> bytes:
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as target:
        for name, part in parts.items():
            target.writestr(name, part)
    return copy.getvalue()


def elements(part: bytes, *names: str) -> Iterator[tuple[str, Element]]:
    """Those of these names, in any namespace. Each is emptied after use, so a large sheet takes little memory."""
    for _, element in iterparse(io.BytesIO(part)):
        if (name := element.tag.rpartition("}")[2]) in names:
            yield name, element
            element.clear()
