"""The servers that this user has joined on this machine, in a file that only they can read."""

from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from platformdirs import user_config_path

from engine.refusal import Refusal
from ledger.api import private_files


class Enrolment(Struct, frozen=True):
    terminal: str
    secret: str
    fingerprint: str
    servers: tuple[str, ...]
    """Each as HOST:PORT. At these no other key will do, and at any other this one may stand in."""
    default: str | None = None
    """Its address, if that is where commands go when nothing else is named."""

    def __repr__(self) -> str:
        return f"Enrolment({self.terminal!r})"


def path() -> Path:
    return user_config_path("pitbook") / "enrolments.json"


def read() -> list[Enrolment]:
    try:
        return msgspec.json.decode(path().read_bytes(), type=list[Enrolment])
    except FileNotFoundError:
        return []
    except (OSError, ValueError) as error:
        why = getattr(error, "strerror", None) or "it is damaged"
        raise Refusal("unreadable-file", f"{path()} cannot be read: {why}. Delete it, and join again.") from None


def default_server() -> str | None:
    """The last that was joined as the default."""
    return next((each.default for each in reversed(read()) if each.default), None)


def with_another(kept: list[Enrolment], new: Enrolment) -> list[Enrolment]:
    others = [each for each in kept if each.fingerprint != new.fingerprint]
    return [*(replace(each, servers=tuple(set(each.servers) - set(new.servers))) for each in others), new]


def write(enrolments: list[Enrolment]) -> None:
    try:
        path().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        private_files.write(path(), msgspec.json.format(msgspec.json.encode(enrolments)) + b"\n", replace=True)
    except OSError as error:
        raise Refusal("cannot-write", f"The secret cannot be kept in {path().parent}: {error.strerror}.") from None
