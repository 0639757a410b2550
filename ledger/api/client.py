"""The service as a door sees it. Whatever is refused raises `Refusal`."""

from collections.abc import Iterator
from typing import Protocol, TypeVar

from ledger.api.credentials import Asker, Login, Pin, Ticket
from ledger.api.queries import Query, Subscription
from ledger.api.requests import Request
from ledger.api.results.receipts import Answer

R = TypeVar("R")


class Client(Protocol):
    @property
    def address(self) -> str:
        """Where the casino is, with no password in it."""

    @property
    def identity(self) -> str:
        """The same however the address was spelled."""

    def authenticate(self, credential: Pin | Login, terminal: str) -> Ticket:
        """Check a PIN or a login once, for the requests that follow from this terminal."""

    def execute(self, request: Request) -> Answer:
        """Record a command. A request whose key was used before gets its first answer, and needs no PIN for that."""

    def withdraw(self, key: str, terminal: str) -> bool:
        """Whether the request with this key was recorded. If not, this terminal's will be refused, should it come."""

    def preview(self, request: Request) -> Answer:
        """What `execute` would answer, less what a count would show. It records nothing, and needs no PIN."""

    def query(self, query: Query[R], terminal: str, asker: Asker = None) -> R:
        """Answer from one snapshot."""

    def subscribe(self, subscription: Subscription[R], terminal: str, asker: Asker = None) -> Iterator[R]:
        """Answer piece by piece."""

    def close(self) -> None:
        """Let go of the connections. The next call makes new ones."""
