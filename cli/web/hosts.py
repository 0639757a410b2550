"""What the pages stand on: a client, and a way to tell which device is asking. A server is the other host."""

import secrets
from typing import Protocol

from engine.refusal import Refusal
from ledger.api.client import Client
from ledger.api.credentials import digest, new_secret


class Host(Protocol):
    @property
    def client(self) -> Client: ...

    @property
    def recent(self) -> Client:
        """For a page that refreshes itself. It may give the answer that another was given a moment ago."""

    @property
    def scheme(self) -> str: ...

    def is_called(self, name: str) -> bool:
        """Whether this host name or address is its own."""

    async def join(self, token: str, peer: str) -> str:
        """Uses a link up, and answers with the secret that the device shows from then on."""

    async def terminal(self, secret: str, peer: str) -> str:
        """The device's name, while it is let in."""


class OneBrowser:
    """On loopback, for whichever browser opens the link first."""

    scheme = "http"

    def __init__(self, client: Client, terminal: str) -> None:
        self.client = self.recent = client
        self.token, self._terminal = new_secret(), terminal
        self._joined: str | None = None

    def is_called(self, name: str) -> bool:
        return name in ("localhost", "::1") or (name.startswith("127.") and name.replace(".", "").isdigit())

    async def join(self, token: str, peer: str) -> str:
        if self._joined or not secrets.compare_digest(digest(token), digest(self.token)):
            raise Refusal("bad-token", "This link has been used, or is wrong. Start `pitbook web` again for another.")
        self._joined = digest(secret := new_secret())
        return secret

    async def terminal(self, secret: str, peer: str) -> str:
        if not secrets.compare_digest(digest(secret), self._joined or ""):
            raise Refusal("not-enrolled", "Open the link that `pitbook web` printed.")
        return self._terminal
