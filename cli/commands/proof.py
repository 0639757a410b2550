import os
from pathlib import Path
from typing import Annotated, Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec.structs import asdict, replace
from platformdirs import user_config_path

from cli.app.arguments import DayName, ShiftOption, option
from cli.app.options import reads
from cli.app.reply import Reply, progress
from cli.app.showing import sections
from cli.client.session import Podium
from cli.importers.text import read_text
from cli.render import save
from engine.refusal import Refusal, Status
from engine.streams.day import name_of
from ledger.audit.bundle import verify_bundle
from ledger.audit.checks import Verification
from ledger.audit.seal import MAX_SEAL, Seal, read_seal, signing_key
from ledger.reports.model import Grid, columns
from ledger.reports.shift import day_report, shift_report
from ledger.service import proofs as desk

Key = Annotated[
    Path | None, option("--key", "FILE", "The signing key, made on first use. Default: PITBOOK_SEAL_KEY, or your own.")
]


def _seal_in(path: Path) -> Seal:
    return read_seal(read_text(path, limit=MAX_SEAL), path.name)


def _key(named: Path | None) -> tuple[Ed25519PrivateKey, list[str]]:
    path = named or Path(os.environ.get("PITBOOK_SEAL_KEY") or user_config_path("pitbook") / "seal-key.pem")
    key, new = signing_key(path)
    return key, [f"A new signing key was made: {path}. Keep it from the pit, and note its fingerprint."] if new else []


def _sealed(seal: Seal, path: Path, warnings: list[str]) -> Reply:
    data = {"file": str(path), "head": seal.head, "signer": seal.signer, "warnings": warnings}
    return Reply(data, f"Saved {path}\nHead   {seal.head}\nSigner {seal.signer}")


@reads("audit verify", "audit verify --since seals/pitbook-812.seal", "audit verify --bundle 2026-12-25.zip")
def verify(
    podium: Podium,
    head: Annotated[
        list[str] | None, option("--head", "POSITION:HASH", "A head from a signed report, which must still be there.")
    ] = None,
    seal: Annotated[list[Path] | None, option("--seal", "FILE", "The same, from a seal.")] = None,
    since: Annotated[
        Path | None, option("--since", "FILE", "Check a seal, and verify only what came after it.")
    ] = None,
    shift: ShiftOption = None,
    bundle: Annotated[Path | None, option("--bundle", "FILE", "Verify an export, with no database.")] = None,
    signer: Annotated[str | None, option("--signer", "FINGERPRINT", "The key that must have signed the seals.")] = None,
) -> Reply:
    """Prove the log: its chain, every command decided again, the books, the lookups and the guards.

    Only a head or a seal kept elsewhere can show a cut-off tail or a wholly rewritten log. Status 4 on any finding.
    """
    heads, seals = [desk.read_head(each) for each in head or ()], [_seal_in(path) for path in seal or ()]
    if bundle and (shift or since or seals):
        raise Refusal("usage", "A bundle is verified whole, against its own seal. It takes only --head and --signer.")
    if signer and not (bundle or seals or since):
        raise Refusal("usage", "--signer goes with --seal, --since or --bundle.")
    if bundle:
        found, sealed, day = verify_bundle(bundle, signer, heads)
        return _verified(found, [sealed], {"day": day})
    start = _seal_in(since) if since else None
    found = desk.verify_log(podium.ledger, progress, shift=shift, since=start, seals=seals, heads=heads, signer=signer)
    return _verified(found, [*seals, *([start] if start else [])], {})


def _verified(found: Verification, seals: list[Seal], facts: dict[str, Any]) -> Reply:
    data: dict[str, Any] = (
        facts | asdict(found) | {"verified": not found.findings, "signers": sorted({seal.signer for seal in seals})}
    )
    count = len(found.findings) + found.unlisted
    lines = [
        f"Not verified: {count:,} {'findings' if count > 1 else 'finding'}." if count else "Verified: no findings.",
        f"{found.entries:,} entries from position {found.first}; "
        f"{found.commands:,} commands and {found.rounds:,} rounds decided again.",
        *(f"Sealed by the key {signer}" for signer in data["signers"]),
        f"Head {found.head}",
    ]
    if not count:
        return Reply(data, "\n".join(lines))
    note = f"And {found.unlisted:,} more." if found.unlisted else ""
    grid = Grid(
        "Findings",
        columns(position="Entry", table="Table", round="Round", kind="Kind", detail="Detail"),
        list(map(asdict, found.findings)),
        note=note,
    )
    return replace(sections(data, [grid]), text="\n".join(lines) + "\n", status=Status.FINDING)


@reads("audit seal --out /mnt/offsite/seals")
def seal(
    podium: Podium,
    out: Annotated[Path, option("--out", "FILE|FOLDER", "Where to save it.")] = Path(),
    key: Key = None,
) -> Reply:
    """Sign the head into a file to keep elsewhere. `audit verify --seal` then finds any rewriting up to here."""
    with podium.clerk() as clerk:
        signing, warnings = _key(key)
        made = desk.seal_log(clerk, signing)
    name = f"pitbook-{clerk.now:%Y%m%dT%H%M%SZ}-{made.position}.seal"
    path = out / name if os.path.isdir(out) else out  # noqa: PTH112 (never raises)
    if os.path.lexists(path):
        raise Refusal("already-exists", f"{path} is already there, and an earlier seal is evidence. Name another file.")
    save.write_file(path, made.to_bytes())
    return _sealed(made, path, warnings)


@reads("audit export 2026-12-25 --out 2026-12-25.zip")
def export(
    podium: Podium,
    day: DayName = None,
    out: Annotated[Path | None, option("--out", "FILE.zip", "Default: pitbook-DAY.zip.")] = None,
    key: Key = None,
) -> Reply:
    """Write a sealed bundle of a gaming day for a regulator: entries, reports and the format's description.

    It has no PIN hash and no patron's name, and `audit verify --bundle` checks it with no database.
    """
    if out and out.suffix.lower() != ".zip":
        raise Refusal("usage", "A bundle is a ZIP file. End the name in .zip.")
    with podium.clerk() as clerk:
        found = clerk.day(day)
        signing, warnings = _key(key)
        reports = {"day": day_report(clerk, str(found.day))} | {
            f"shift-{name_of(name)}": shift_report(clerk, name) for name in found.shifts
        }
        files = {
            f"reports/{name}{suffix}": save.render(report, suffix)
            for name, report in reports.items()
            for suffix in (".html", ".json")
        }
        path = out or Path(f"pitbook-{found.day}.zip")
        with save.writing(path) as file:
            made = desk.export_day(clerk, found, files, signing, file)
    return _sealed(made, path, warnings + ([] if found.signed_off else [f"{found.day} is not signed off."]))
