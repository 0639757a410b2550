from msgspec import Struct


class Entrance(Struct, frozen=True):
    """Where a browser finds the server, and what it must trust."""

    url: str
    authority: str | None = None
    """The file to install, on the server's machine. None where the casino has a certificate of its own."""
    authority_fingerprint: str | None = None
    """Its SHA-256, as a tablet shows it."""
