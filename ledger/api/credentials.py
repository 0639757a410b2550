"""What a person offers to show who they are. None of these is a claim that anything was checked."""

import secrets
from hashlib import sha256
from typing import Self

from msgspec import Struct


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def digest(secret: str) -> str:
    """For the log. A secret is random and long, so this gives nothing away."""
    return sha256(secret.encode()).hexdigest()


class _Offered(Struct, frozen=True, tag=True, forbid_unknown_fields=True):
    name: str

    def __repr__(self) -> str:
        """No secret reaches a traceback or a log by way of this."""
        return f"{type(self).__name__}({self.name!r})"


class Name(_Offered, frozen=True):
    """It proves nothing. It is enough for a preview, and to get a key's first answer again."""


class Pin(_Offered, frozen=True):
    pin: str


class RecoveryCode(_Offered, frozen=True):
    code: str


class Login(_Offered, frozen=True):
    """A token that a terminal keeps. The log has only its `id`."""

    token: str

    @classmethod
    def new(cls, name: str) -> Self:
        return cls(name, new_secret())

    @property
    def id(self) -> str:
        return digest(self.token)


class Ticket(_Offered, frozen=True):
    """The service's own word that it checked a PIN or a login. It holds at one terminal, until either ends.

    One from a server also ends by itself, at `until`, which is in seconds since 1970.
    """

    pin_set: int
    login: str | None
    until: int | None
    signature: str
    unbound: str | None = None
    """The digest of the hash that the PIN matched, where the log has none yet."""


Credential = Name | Pin | RecoveryCode | Login | Ticket
Asker = Ticket | Name | None
"""Who asks a query. A name counts only on a file, whose reader needs no PIN."""
