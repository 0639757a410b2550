"""What a person offers to show who they are. None of these is a claim that anything was checked."""

import secrets
from hashlib import sha256
from typing import Self

from msgspec import Struct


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
        return cls(name, secrets.token_urlsafe(32))

    @property
    def id(self) -> str:
        return sha256(self.token.encode()).hexdigest()


class Ticket(_Offered, frozen=True):
    """The service's own word that it checked a PIN or a login. It holds at one terminal, until either ends."""

    pin_set: int
    login: str | None
    signature: str


Credential = Name | Pin | RecoveryCode | Login | Ticket
