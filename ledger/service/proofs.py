"""The auditor's three jobs on the log as a whole: verify it, seal it, export a day of it."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import IO

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from engine.refusal import Refusal, quoted
from engine.streams import day as days
from engine.streams.day import Day
from ledger.audit.bundle import write_bundle
from ledger.audit.checks import Verification
from ledger.audit.seal import Seal, make_seal
from ledger.audit.verify import extent, verify
from ledger.log.chain import Head
from ledger.log.codec import damaged, to_entry
from ledger.service.writer import Ledger
from ledger.state.snapshot import Clerk
from ledger.store.store import LAST

Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]


def read_head(text: str) -> Head:
    match = re.fullmatch(r"([0-9]{1,18}):([0-9a-f]{64})", "".join(text.lower().split()))
    if not match:
        raise Refusal(
            "usage", f"{quoted(text)} is not a head. Copy it whole from a report: POSITION:HASH, with 64 digits."
        )
    return Head(int(match[1]), match[2])


def verify_log(
    ledger: Ledger,
    progress: Progress,
    *,
    shift: str | None,
    since: Seal | None,
    seals: Sequence[Seal],
    heads: Sequence[Head],
    signer: str | None,
) -> Verification:
    """Without --shift it reads no lookup to start, so it works however damaged they are."""
    store, seals = ledger.store, [*seals, *([since] if since else [])]
    objections = [objection for seal in seals if (objection := seal.objection(signer))]
    first, last = since.position + 1 if since and not objections else 1, LAST
    if shift is not None:
        with ledger.reading() as pit:
            opened, last = extent(store, [pit.shift(shift)])
            first = max(first, opened)
    with store.reading():
        store.backend.read_damaged_text(store.connection)
        head = store.tip().position
        # A seal beyond the end is a cut tail, and then nothing can be taken on trust.
        first = first if first <= head + 1 else 1
        with progress("Verifying", min(last, head) - first + 1) as done:
            kept = [*heads, *(seal.head for seal in seals)]
            found = verify(store, first=first, last=last, kept=kept, progress=lambda position: done(position - first))
    for objection in objections:
        found.find("bad-seal", objection)
    return found


def seal_log(clerk: Clerk, key: Ed25519PrivateKey) -> Seal:
    return make_seal(key, clerk.casino.name, _checked_head(clerk, clerk.pit.position), clerk.now)


def export_day(clerk: Clerk, day: Day, reports: Mapping[str, bytes], key: Ed25519PrivateKey, out: IO[bytes]) -> Seal:
    first, last = extent(clerk.store, list(day.shifts.values()), days.stream(day.day))
    found = verify(clerk.store, first=first, last=last)
    if found.findings:
        raise Refusal(
            "damaged-entry",
            f"{day.day} does not verify, so it is not sealed: {found.findings[0].detail} Run `pitbook audit verify`.",
        )
    follows, head = _checked_head(clerk, first - 1), _checked_head(clerk, last)
    rows = clerk.store.scan(first, last)
    return write_bundle(
        out,
        day.day,
        follows,
        rows,
        reports,
        lambda contents: make_seal(key, clerk.casino.name, head, clerk.now, contents),
    )


def _checked_head(clerk: Clerk, position: int) -> Head:
    row = clerk.store.row(position)
    if row is None:
        raise damaged(position, "is missing")
    return Head(to_entry(row).position, row.hash)
