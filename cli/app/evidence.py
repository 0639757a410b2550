"""Seals and bundles. They are made and checked at this terminal, so the auditor's key never leaves it."""

import os
import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from platformdirs import user_config_path

from cli.app.bundled import reports_of
from cli.app.reply import progress
from cli.client.session import Session
from cli.importers.file_text import read_text
from cli.render import save
from engine.commands.audit import RecordSealKey
from engine.refusal import Refusal, quoted
from ledger.api import queries as q
from ledger.api.results.log import Verification
from ledger.api.results.report import Head
from ledger.audit.bundle import verify_bundle, write_bundle
from ledger.audit.checks import find
from ledger.audit.seal import MAX_SEAL, Seal, make_seal, read_seal, signer_of, signing_key
from ledger.reports.proofs import CheckHead, DayExport


def read_head(text: str) -> Head:
    match = re.fullmatch(r"([0-9]{1,18}):([0-9a-f]{64})", "".join(text.lower().split()))
    if not match:
        raise Refusal(
            "usage", f"{quoted(text)} is not a head. Copy it whole from a report: POSITION:HASH, with 64 digits."
        )
    return Head(int(match[1]), match[2])


def verify_a_bundle(path: Path, signer: str | None, heads: Sequence[Head]) -> tuple[Verification, Seal, date]:
    return verify_bundle(path, signer, heads)


def verify_the_log(
    session: Session,
    shift: str | None,
    heads: Sequence[Head],
    files: Sequence[Path],
    since: Path | None,
    signer: str | None,
    known: Sequence[Head],
) -> tuple[Verification, list[str]]:
    """What was found, and who signed the seals."""
    seals = [_seal_in(path) for path in (*files, since) if path]
    objections = [objection for seal in seals if (objection := seal.objection(signer))]
    after = seals[-1].position if since and not objections else 0
    kept = (*heads, *(seal.head for seal in seals))
    steps = session.follow(q.Verify(shift=shift, after=after, kept=kept, known=tuple(known)))
    step = next(steps)
    with progress("Verifying", step.total) as done:
        while (found := step.outcome) is None:
            done(step.done)
            step = next(steps)
    signers = sorted({seal.signer for seal in seals})
    strangers = [each for each in signers if signer is None and each not in found.seal_keys]
    for objection in (*objections, *map(unvouched, strangers)):
        find(found, "bad-seal", objection)
    return found, [each for each in signers if each not in strangers]


def unvouched(signer: str) -> str:
    return (
        f"The seal by the key {signer} does not count, because anyone can make a key. If that is the fingerprint "
        "that was written down when the key was made, give it with --signer."
    )


def seal_the_head(session: Session, out: Path, key: Path | None, *, record: bool) -> tuple[Path, Head, str]:
    checked, signing = session.ask(CheckHead()), _key(session, key)
    if record:
        session.record(RecordSealKey(signer_of(signing)))
        checked = session.ask(CheckHead())
    seal = make_seal(signing, checked.casino, checked.head, checked.at)
    name = f"pitbook-{checked.at:%Y%m%dT%H%M%SZ}-{seal.position}.seal"
    path = out / name if os.path.isdir(out) else out  # noqa: PTH112 (never raises)
    save.write_file(path, seal.to_bytes(), replace=False)
    return path, seal.head, seal.signer


def export(session: Session, day: DayExport, path: Path, key: Path | None) -> tuple[Path, Head, str]:
    with save.writing(path, replace=False) as file:
        signing, last = _key(session, key), day.last
        reports = reports_of(session, day)
        entries = session.follow(q.ReadEntries(day.follows.position + 1, last.head.position))
        seal = write_bundle(
            file,
            day.days,
            day.follows,
            entries,
            reports,
            lambda contents: make_seal(signing, last.casino, last.head, last.at, contents),
        )
    return path, seal.head, seal.signer


def _seal_in(path: Path) -> Seal:
    return read_seal(read_text(path, limit=MAX_SEAL), path.name)


def _key(session: Session, named: Path | None) -> Ed25519PrivateKey:
    path = named or Path(os.environ.get("PITBOOK_SEAL_KEY") or user_config_path("pitbook") / "seal-key.pem")
    key, new = signing_key(path)
    if new:
        session.doing.warnings.append(
            f"A new signing key was made: {path}. Keep it from the pit, and note its fingerprint."
        )
    return key
