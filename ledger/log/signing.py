"""The server's signature on the head. Each entry's hash covers the one before, so one signature vouches for all."""

from typing import TYPE_CHECKING, NamedTuple

from ledger.api.results.report import Head

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey


class SignedHead(NamedTuple):
    """`since` is where the server became the only writer. It wrote, or has recorded, all from there to this head."""

    since: int
    position: int
    hash: str
    signature: str

    @property
    def signed_bytes(self) -> bytes:
        return f"pitbook-head-1\n{self.since}\n{self.position}\n{self.hash}\n".encode()

    def is_by(self, public_key: str) -> bool:
        from cryptography.exceptions import InvalidSignature
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

        try:
            key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(public_key))
            key.verify(bytes.fromhex(self.signature), self.signed_bytes)
        except (InvalidSignature, ValueError, TypeError):
            return False
        return True


def sign(key: "Ed25519PrivateKey", since: int, head: Head) -> SignedHead:
    blank = SignedHead(since, head.position, head.hash, "")
    return blank._replace(signature=key.sign(blank.signed_bytes).hex())
