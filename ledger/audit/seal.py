"""A seal: the head, signed with Ed25519, to be kept where the pit cannot reach it."""

from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec import Meta, Struct
from msgspec.structs import replace

from engine.refusal import Facts, Refusal
from ledger.api import live_files, private_files
from ledger.api.results.report import Head
from ledger.log.codec import instant

MAX_SEAL = 64 * 1024

Hex32 = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]
Line = Annotated[str, Meta(pattern=r"^[^\n]*\Z", max_length=1000)]


class Seal(Struct, frozen=True, forbid_unknown_fields=True):
    """`contents` is the SHA-256 of a bundle's manifest, and empty for a seal that stands alone."""

    format: Literal["pitbook-seal-1"]
    casino: Line
    position: Annotated[int, Meta(ge=1, le=2**62)]
    hash: Hex32
    at: Line
    contents: Line
    key: Hex32
    signature: Annotated[str, Meta(pattern=r"^[0-9a-f]{128}\Z")]

    @property
    def head(self) -> Head:
        return Head(self.position, self.hash)

    @property
    def signer(self) -> str:
        """The key's fingerprint. Anyone can make a key, so a seal is worth what this is known to be."""
        return _fingerprint(bytes.fromhex(self.key))

    @property
    def signed_bytes(self) -> bytes:
        fields = (self.format, self.casino, self.position, self.hash, self.at, self.contents)
        return "".join(f"{field}\n" for field in fields).encode()

    def objection(self, signer: str | None = None) -> str | None:
        try:
            Ed25519PublicKey.from_public_bytes(bytes.fromhex(self.key)).verify(
                bytes.fromhex(self.signature), self.signed_bytes
            )
        except (InvalidSignature, ValueError):
            return "The seal's signature does not hold: it was changed after it was signed."
        if signer is not None and signer.lower() != self.signer:
            return f"The seal is signed by the key {self.signer}, not by the one expected."
        return None

    def to_bytes(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"


def _fingerprint(public_key: bytes) -> str:
    return sha256(public_key).hexdigest()[:32]


def signer_of(key: Ed25519PrivateKey) -> str:
    return _fingerprint(key.public_key().public_bytes_raw())


def make_seal(key: Ed25519PrivateKey, casino: str, head: Head, at: datetime, contents: str = "") -> Seal:
    public = key.public_key().public_bytes_raw().hex()
    blank = Seal("pitbook-seal-1", casino, head.position, head.hash, instant(at), contents, public, "")
    return replace(blank, signature=key.sign(blank.signed_bytes).hex())


def read_seal(text: str | bytes, name: str) -> Seal:
    try:
        return msgspec.json.decode(text, type=Seal)
    except (ValueError, RecursionError) as error:
        raise Refusal("bad-seal", f"{name} is not a seal ({str(error)[:100]}).", Facts("name-seal")) from None


def signing_key(path: Path) -> tuple[Ed25519PrivateKey, bool]:
    """The key in this file, and whether it had to be made."""
    live_files.check(path, "bad-key")
    try:
        if not path.exists():
            return _new_key(path), True
        with path.open("rb") as file:
            key = serialization.load_pem_private_key(file.read(MAX_SEAL), None)
    except (OSError, ValueError, TypeError, UnsupportedAlgorithm) as error:
        why = error.strerror if isinstance(error, OSError) else "it is not a PEM key without a passphrase"
        raise Refusal("bad-key", f"The signing key {path} cannot be used: {why}.", Facts("name-key")) from None
    if not isinstance(key, Ed25519PrivateKey):
        raise Refusal("bad-key", f"{path} is not an Ed25519 key.", Facts("name-key"))
    return key, False


def _new_key(path: Path) -> Ed25519PrivateKey:
    key = Ed25519PrivateKey.generate()
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    pem = key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    private_files.write(path, pem, replace=False)
    return key
