import json
from hashlib import sha256
from pathlib import Path
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from engine.refusal import Refusal
from ledger.audit.bundle import verify_bundle
from tests.floor import Floor


@pytest.fixture
def bundle(day, tmp_path):
    return Path(day(f"audit export 2026-06-12 --out {tmp_path / 'day.zip'}")["file"])


def contents(bundle):
    with ZipFile(bundle) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


def repack(bundle, files):
    with ZipFile(bundle, "w", ZIP_DEFLATED) as packed:
        for name, data in files.items():
            packed.writestr(name, data)


def verified(bundle, status):
    with Floor(str(bundle.with_name("none.db"))) as nowhere:
        return nowhere(f"audit verify --bundle {bundle}", status)


def test_a_bundle_verifies_with_no_database_and_holds_no_secret(bundle):
    assert verified(bundle, 0)["rounds"] == 3
    files = contents(bundle)
    assert {"FORMAT.md", "reports/day.html", "reports/shift-day.json"} < files.keys()
    assert not any(secret in data for data in files.values() for secret in (b"argon2", b"Example Patron"))


def test_a_bundle_can_be_checked_from_its_description_alone(bundle):
    files = contents(bundle)
    seal, manifest = json.loads(files.pop("seal.json")), files.pop("manifest.json")
    signed = "".join(f"{seal[name]}\n" for name in ("format", "casino", "position", "hash", "at", "contents"))
    Ed25519PublicKey.from_public_bytes(bytes.fromhex(seal["key"])).verify(
        bytes.fromhex(seal["signature"]), signed.encode()
    )
    assert seal["contents"] == sha256(manifest).hexdigest()
    assert json.loads(manifest)["files"] == {name: sha256(data).hexdigest() for name, data in files.items()}
    previous = json.loads(manifest)["follows"]["hash"]
    for entry in map(json.loads, files["entries.jsonl"].splitlines()):
        *columns, stated = entry.values()
        assert (entry["previous"], stated) == (
            previous,
            sha256("".join(f"{column}\n" for column in columns).encode()).hexdigest(),
        )
        previous = stated
    assert previous == seal["hash"]


@pytest.mark.parametrize(
    ("name", "old", "new", "kinds"),
    [
        ("entries.jsonl", rb"\"net\":10000", rb"\"net\":20000", {"altered-file", "altered-entry", "wrong-decision"}),
        ("reports/day.html", b"500.00", b"400.00", {"altered-file"}),
        ("manifest.json", b"2026-06-12", b"2026-06-13", {"altered-file"}),
        ("seal.json", b"Example", b"Another", {"bad-seal"}),
    ],
)
def test_any_change_to_a_bundle_is_a_finding(bundle, name, old, new, kinds):
    files = contents(bundle)
    repack(bundle, files | {name: files[name].replace(old, new)})
    assert {finding["kind"] for finding in verified(bundle, 4)["findings"]} == kinds


def test_a_day_that_does_not_verify_is_not_sealed(day, tamper, tmp_path):
    tamper("UPDATE entries SET signers = '' WHERE events LIKE '%TableClosed%'", rehash=True)
    assert day.refused(f"audit export --out {tmp_path / 'day.zip'}", status=4) == "damaged-entry"
    assert not list(tmp_path.glob("*.zip")) + list(tmp_path.glob("*.tmp"))


def test_a_bomb_is_refused_unopened(bundle):
    repack(bundle, contents(bundle) | {"entries.jsonl": bytes(30 * 2**20)})
    assert verified(bundle, 2)["error"]["code"] == "too-large"


def test_a_mangled_bundle_is_refused_or_has_findings(bundle):
    luck, whole, files = Random(1), bundle.read_bytes(), contents(bundle)

    def mangled(data):
        at = luck.randrange(len(data))
        return (
            data[:at]
            + luck.choice([b"", b"\0", b"9", b'"', b"\xff", b"{"])
            + data[at + luck.choice([1, 1, 9, 10**6]) :]
        )

    for turn in range(200):
        if turn % 2:
            name = luck.choice(["entries.jsonl", "entries.jsonl", "manifest.json", "seal.json"])
            repack(bundle, files | {name: mangled(files[name])})
        else:
            bundle.write_bytes(mangled(whole))
        try:
            found, seal, _ = verify_bundle(bundle)
        except Refusal as refusal:
            status = refusal.status
        else:
            status = 4 if found.findings else 0
        if status == 0:
            assert contents(bundle)["entries.jsonl"] == files["entries.jsonl"]
            assert seal.signature.encode() in files["seal.json"]
        assert status in (0, 2, 4)


def test_a_seal_never_writes_over_an_earlier_one_and_its_key_is_private(day, tmp_path):
    key, seal = tmp_path / "key.pem", tmp_path / "a.seal"
    first = day(f"audit seal --out {seal} --key {key}")
    assert (key.stat().st_mode & 0o777, len(first["warnings"])) == (0o600, 1)
    assert day.refused(f"audit seal --out {seal} --key {key}") == "already-exists"
    assert day(f"audit seal --out {tmp_path} --key {key}")["signer"] == first["signer"]
    assert day.refused(f"audit seal --out {tmp_path} --key {seal}", status=2) == "bad-key"
    assert day.refused(f"audit verify --seal {key}", status=2) == "bad-seal"


def test_nothing_is_saved_over_a_bundle_a_seal_or_a_key(day, tmp_path):
    bundle, seal, key = tmp_path / "day.zip", tmp_path / "seal.json", tmp_path / "key.txt"
    day(f"audit export 2026-06-12 --out {bundle} --key {key}")
    day(f"audit seal --out {seal} --key {key}")
    assert {path.stat().st_mode & 0o777 for path in (bundle, seal, key)} == {0o600}
    (tmp_path / "bundle.xlsx").write_bytes(bundle.read_bytes())
    (tmp_path / "edited.txt").write_text(seal.read_text(), encoding="utf-16")
    kept = {path: path.read_bytes() for path in (bundle, seal, key, tmp_path / "bundle.xlsx", tmp_path / "edited.txt")}

    assert day.refused(f"audit export 2026-06-12 --out {bundle}") == "already-exists"
    assert day.refused(f"audit seal --out {bundle}") == "already-exists"
    for path in kept.keys() - {bundle}:
        assert day.refused(f"report shift --out {path}", status=2) == "cannot-write"
    assert {path: path.read_bytes() for path in kept} == kept


def test_a_report_of_any_format_can_be_saved_again(day, tmp_path):
    for name in ("a.json", "a.txt", "a.xlsx") * 2:
        assert Path(day(f"report shift --out {tmp_path / name}")["file"]).stat().st_mode & 0o777 == 0o600
