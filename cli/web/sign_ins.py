"""Who holds each device. Their ticket stays here, so the browser keeps nothing that could act for them elsewhere."""

import secrets
import time
from collections.abc import Callable

from msgspec import Struct

from engine.streams.staff import Role
from ledger.api.credentials import Ticket, digest, new_secret

IDLE_SECONDS = 300


class Flash(Struct, frozen=True):
    """What the next page says of the last form."""

    tone: str
    text: str


class SignedIn(Struct):
    ticket: Ticket
    roles: tuple[Role, ...]
    training: bool
    secret: str
    """Its digest."""
    touched: float
    flashes: list[Flash] = []


class SignIns:
    """One person to a device, so there are never more than there are devices."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._at = clock, dict[str, SignedIn]()

    def begin(self, terminal: str, ticket: Ticket, roles: tuple[Role, ...], *, training: bool) -> str:
        secret = new_secret()
        self._at[terminal] = SignedIn(ticket, roles, training, digest(secret), self._clock())
        return secret

    def end(self, terminal: str) -> None:
        self._at.pop(terminal, None)

    def find(self, terminal: str, secret: str, *, is_a_touch: bool) -> SignedIn | None:
        """A page that refreshes itself is no touch, or a device that is left alone would never lock."""
        found = self._at.get(terminal)
        if found is None or not secrets.compare_digest(found.secret, digest(secret)):
            return None
        if self._clock() - found.touched > IDLE_SECONDS:
            self.end(terminal)
            return None
        if is_a_touch:
            found.touched = self._clock()
        return found
