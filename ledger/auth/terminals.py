"""What an enrolled terminal may do. A server checks its secret at the door, and its standing with each request."""

import hmac
from datetime import datetime

from engine.fold import fold
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from engine.streams import terminal
from engine.streams.terminal import Terminal
from ledger.api.credentials import digest


def not_enrolled() -> Refusal:
    return Refusal("not-enrolled", "This terminal is not enrolled, or it was revoked.", Facts("join"))


def as_logged(pit: Pit, name: str) -> Terminal | None:
    """From the entries. A secret that was slipped into a lookup would leave no trace."""
    stream = terminal.stream(name)
    found: Terminal | None = fold(stream, pit.entries(stream)) if name.isprintable() else None
    return found


def enrolled(pit: Pit, name: str) -> Terminal:
    found: Terminal | None = pit.state(terminal.stream(name))
    if found is None or found.secret is None:
        raise not_enrolled()
    return found


def has_the_secret(known: Terminal, secret: str) -> bool:
    return hmac.compare_digest(known.secret or "", digest(secret))


def check_it_writes(known: Terminal) -> None:
    if known.added.read_only:
        raise Refusal("read-only-terminal", f"Terminal {known.name} may only read. Key this at another.")


def check_it_takes_pins(known: Terminal, now: datetime) -> None:
    if known.locked_until and known.locked(now):
        minutes = -int((now - known.locked_until).total_seconds() // 60)
        raise Refusal(
            "terminal-locked",
            f"Terminal {known.name} takes no PIN for {minutes} more minutes, after too many wrong ones. Use another.",
        )
