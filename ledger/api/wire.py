"""What the server and its clients agree on. docs/api.md describes it."""

import json
from base64 import b64encode
from hashlib import sha256
from typing import Annotated, Any, Generic, Self, TypeVar, get_args, get_origin

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict

from engine.commands.terminals import ReplaceServerKeys
from engine.refusal import Facts, Refusal
from ledger.api.credentials import Credential, Ticket
from ledger.api.requests import PUBLIC_COMMANDS, Private, Provided
from ledger.api.results.report import Heading, Report

C = TypeVar("C")

RELEASE = "1.2.0"
PORT = 8443
ROUTED_COMMANDS = PUBLIC_COMMANDS - {ReplaceServerKeys}

KEY, TICKET, CLIENT = "Idempotency-Key", "Pitbook-Ticket", "Pitbook-Release"
"""Headers."""
LATE_REFUSAL = b"!"
"""It stands before a problem that comes after the status was sent, which happens only to Pitbook's own client."""

Secret = Annotated[str, Meta(pattern="^[A-Za-z0-9_-]+$", min_length=32, max_length=128)]


class Call(Struct, Generic[C], frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A command and its people. The terminal is the one that is enrolled, and the key is a header."""

    command: C
    actor: Credential
    signers: Annotated[tuple[Credential, ...], Meta(max_length=32)] = ()
    happened: str | None = None
    temporary: bool = False
    resumes: bool = False
    private: Private = Private()
    provided: Provided | None = None


class Join(Struct, frozen=True, forbid_unknown_fields=True):
    """The terminal chooses its own `secret`, at random, so that a join can be repeated."""

    token: Annotated[str, Meta(max_length=400)]
    secret: Secret

    def __repr__(self) -> str:
        return "Join(...)"


class Withdrawal(Struct, frozen=True, forbid_unknown_fields=True):
    key: str


class Joined(Struct, frozen=True):
    terminal: str
    casino: str
    read_only: bool
    position: int | None


class Health(Struct, frozen=True):
    status: str
    release: str


class Problem(Struct, frozen=True):
    """A refusal as RFC 9457 has it. `code` is the refusal's, and `exit_status` what the command line ends with."""

    type: str
    title: str
    status: int
    detail: str
    code: str
    exit_status: int
    facts: Facts

    def refusal(self) -> Refusal:
        return Refusal(self.code, self.detail, self.facts)


class Token(Struct, frozen=True):
    """What a manager hands to a new terminal."""

    terminal: str
    fingerprint: str
    secret: str

    def __str__(self) -> str:
        return f"{self.terminal}:{self.fingerprint}:{self.secret}"

    @classmethod
    def read(cls, typed: str) -> Self:
        parts = "".join(typed.split()).split(":")
        if len(parts) != 3 or len(parts[1]) != 44 or not typed.strip().replace("\n", "").isprintable():
            raise Refusal("bad-token", "That is not a whole token. Copy all three of its parts.", Facts("add-terminal"))
        return cls(*parts)


def for_a_header(ticket: Ticket) -> str:
    """JSON in ASCII alone, which every HTTP library can send back as it is."""
    return json.dumps(msgspec.to_builtins(ticket), separators=(",", ":"))


def fingerprint(certificate: bytes) -> str:
    """Of the public key of a certificate in DER, so that it outlasts a renewal. curl spells it the same way."""
    from cryptography import x509
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    key = x509.load_der_x509_certificate(certificate).public_key()
    return b64encode(sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)).digest()).decode()


def encode(result: object) -> bytes:
    return msgspec.json.encode(result.flat() if isinstance(result, Report) else result)


def decode(text: bytes, kind: Any) -> Any:
    if get_origin(kind) is not Report:
        return msgspec.json.decode(text, type=kind)
    heading = msgspec.json.decode(text, type=Heading)
    return Report(figures=msgspec.json.decode(text, type=get_args(kind)[0]), **asdict(heading))


def is_a_server(address: str) -> bool:
    return address.lower().startswith(("https://", "http://"))
