"""What an enrolled terminal may do. A server checks its secret at the door, and its standing with each request."""

import hmac
from datetime import datetime
from itertools import takewhile

from engine.fold import fold
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from engine.streams import staff, terminal
from engine.streams.terminal import Terminal, TerminalJoined
from engine.times import minutes_left
from ledger.api.credentials import digest
from ledger.state.snapshot import Snapshot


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


def enrolment(pit: Pit, name: str) -> str:
    """What tells this joining of a terminal from any other under its name. Empty where it is not enrolled."""
    found: Terminal | None = pit.state(terminal.stream(name))
    return digest(f"{found.added.until.timestamp()} {found.secret}")[:16] if found and found.secret else ""


def has_the_login(pit: Snapshot, name: str, person: str, login: str) -> bool:
    """Whether it was made at this terminal, since it last joined."""
    joinings = (
        each for each in pit.entries_backwards(terminal.stream(name)) if isinstance(each.events[0], TerminalJoined)
    )
    since = next(joinings).position
    rows = takewhile(lambda row: row.position > since, pit.store.rows_backwards(staff.stream(person)))
    return any(row.terminal == name and login in row.events for row in rows)


def has_the_secret(known: Terminal, secret: str) -> bool:
    return hmac.compare_digest(known.secret or "", digest(secret))


def check_it_writes(known: Terminal) -> None:
    if known.added.read_only:
        raise Refusal("read-only-terminal", f"Terminal {known.name} may only read. Key this at another.")


def check_it_takes_pins(known: Terminal, now: datetime) -> None:
    if minutes := minutes_left(known.locked_until, now):
        raise Refusal(
            "terminal-locked",
            f"Terminal {known.name} takes no PIN for {minutes} more minutes, after too many wrong ones. Use another.",
        )
