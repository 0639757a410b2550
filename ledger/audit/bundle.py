"""Gaming days for a regulator: a ZIP of their entries, their reports and a seal, which verifies with no database."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import IO, Literal
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import msgspec
from msgspec import Struct

from engine.blackjack.virtual import as_recorded
from engine.commands.play import Play
from engine.fold import fold
from engine.log import Entry, stream_kind
from engine.refusal import Facts, Refusal, quoted
from engine.revisions import REVISIONS
from engine.table.state import Table
from engine.table.table_events import BoxCounted, RoundSettled
from ledger.api import live_files
from ledger.api.results.log import Verification
from ledger.api.results.report import Head
from ledger.audit.checks import BROKEN_STATE, Chain, difference, find
from ledger.audit.seal import MAX_SEAL, Seal, read_seal
from ledger.log.chain import StoredEntry
from ledger.log.codec import to_command

ENTRIES, MANIFEST, SEAL, DESCRIPTION = "entries.jsonl", "manifest.json", "seal.json", "FORMAT.md"
MAX_UNPACKED = 16 * 2**30
MAX_MANIFEST = 4 * 2**20
MAX_ENTRY = 32 * 2**20
MAX_SQUEEZE = 100
"""Entries pack about sixfold. A file that packs a hundredfold is not made of them."""

_Stored = msgspec.defstruct("_Stored", list(StoredEntry.__annotations__.items()), forbid_unknown_fields=True)


class Manifest(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    format: Literal["pitbook-bundle-1"]
    day: date
    follows: Head
    """The entry before the first."""
    files: dict[str, str]
    last_day: date | None = None


def write_bundle(
    out: IO[bytes],
    days: Sequence[date],
    follows: Head,
    lines: Iterable[str],
    reports: Mapping[str, bytes],
    seal: Callable[[str], Seal],
) -> Seal:
    """`seal` is given the manifest's hash, so one signature covers the reports as well as the chain."""
    documents = {DESCRIPTION: (files("ledger.audit") / DESCRIPTION).read_bytes(), **reports}
    hashed = sha256()
    with ZipFile(out, "w", ZIP_DEFLATED) as bundle:
        with bundle.open(ENTRIES, "w", force_zip64=True) as entries:
            for text in lines:
                line = f"{text}\n".encode()
                hashed.update(line)
                entries.write(line)
        hashes = {ENTRIES: hashed.hexdigest()} | {name: sha256(data).hexdigest() for name, data in documents.items()}
        listed = Manifest("pitbook-bundle-1", days[0], follows, hashes, days[-1] if len(days) > 1 else None)
        manifest = msgspec.json.format(msgspec.json.encode(listed))
        sealed = seal(sha256(manifest).hexdigest())
        for name, data in (documents | {MANIFEST: manifest, SEAL: sealed.to_bytes()}).items():
            bundle.writestr(name, data)
    return sealed


def verify_bundle(path: Path, signer: str | None = None, kept: Iterable[Head] = ()) -> tuple[Verification, Seal, date]:
    live_files.check(path, "bad-bundle")
    try:
        if not path.is_file():
            raise FileNotFoundError("there is no such file")
        with ZipFile(path) as bundle:
            return _verify(bundle, signer, kept)
    except (OSError, BadZipFile, KeyError, ValueError, EOFError, RuntimeError, zlib.error) as error:
        raise Refusal(
            "bad-bundle", f"{quoted(path.name)} is not a whole bundle ({str(error)[:100]}).", Facts("name-bundle")
        ) from None


def _verify(bundle: ZipFile, signer: str | None, kept: Iterable[Head]) -> tuple[Verification, Seal, date]:
    members = bundle.infolist()
    unpacked, packed = sum(each.file_size for each in members), Path(str(bundle.filename)).stat().st_size
    if unpacked > min(MAX_UNPACKED, MAX_SQUEEZE * packed):
        raise Refusal(
            "too-large",
            f"A bundle may unpack to {MAX_UNPACKED // 2**30} GiB, and {MAX_SQUEEZE} times its size, at most.",
        )
    if any(each.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for each in members):
        raise BadZipFile("it is packed in another way")
    with bundle.open(SEAL) as sealed, bundle.open(MANIFEST) as listed:
        seal, text = read_seal(sealed.read(MAX_SEAL), "The bundle's seal"), listed.read(MAX_MANIFEST)
    manifest = msgspec.json.decode(text, type=Manifest)

    found = Verification(manifest.follows.position + 1)
    if objection := seal.objection(signer):
        find(found, "bad-seal", objection)
    if sha256(text).hexdigest() != seal.contents:
        find(found, "altered-file", f"{MANIFEST} is not the one that was sealed.")
    hashes = {
        each.filename: _hash(bundle, each)
        for each in members
        if each.filename not in (SEAL, MANIFEST) and not each.filename.endswith("/")
    }
    for name in sorted(hashes.keys() | manifest.files.keys()):
        if hashes.get(name) != manifest.files.get(name):
            find(found, "altered-file", f"{quoted(name)} was changed, added or removed after the bundle was sealed.")
    if len({each.filename for each in members}) < len(members):
        find(found, "altered-file", "The bundle has two files of one name.")

    chain = Chain(found, manifest.follows, [seal.head, *kept])
    tables: dict[str, Table] = {}
    for row in _rows(bundle, found):
        if (entry := chain.follow(row)) and stream_kind(row.stream) == "table":
            _replay(found, tables, row, entry)
    chain.finish()
    return found, seal, manifest.day


def _hash(bundle: ZipFile, member: ZipInfo) -> str:
    hashed = sha256()
    with bundle.open(member) as file:
        while block := file.read(2**20):
            hashed.update(block)
    return hashed.hexdigest()


def _rows(bundle: ZipFile, found: Verification) -> Iterator[StoredEntry]:
    with bundle.open(ENTRIES) as lines:
        for number, line in enumerate(iter(lambda: lines.readline(MAX_ENTRY), b""), 1):
            try:
                yield StoredEntry(*msgspec.structs.astuple(msgspec.json.decode(line, type=_Stored)))
            except (ValueError, RecursionError):
                find(found, "unreadable-entry", f"Line {number} of {ENTRIES} is not an entry.")


def _replay(found: Verification, tables: dict[str, Table], row: StoredEntry, entry: Entry) -> None:
    """A round needs only its own table, so it can be decided again wherever the bundle has the opening."""
    table = tables.get(row.stream)
    if table is None and row.version != 1:
        return
    try:
        command = to_command(row.command) if table and row.round and row.command else None
        if table and isinstance(command, Play):
            found.commands += 1
            found.rounds += isinstance(entry.events[-1], RoundSettled)
            if wrong := difference([entry], command.on(table, as_recorded(entry.events), REVISIONS[row.format])):
                find(found, "wrong-decision", wrong, row)
        tables[row.stream] = fold(row.stream, [entry], table)
    except (Refusal, *BROKEN_STATE) as error:
        find(found, "unreplayable", f"The table cannot be replayed from here on: {str(error)[:200]}", row)
        tables.pop(row.stream, None)
    # A close may be taken back until the box is counted.
    if isinstance(entry.events[-1], BoxCounted):
        tables.pop(row.stream, None)
