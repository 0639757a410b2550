"""This terminal: its name, the secrets typed on it, and who is logged in on it."""

import json
import os
import re
import unicodedata
from hashlib import sha256
from pathlib import Path

from engine.refusal import Refusal
from ledger.api import private_files
from ledger.api.credentials import Login


def _device() -> str | None:
    return next((os.ttyname(stream) for stream in (0, 2, 1) if os.isatty(stream)), None)


def terminal_name() -> str:
    """As it is written on each entry."""
    named = (
        os.environ.get("PITBOOK_TERMINAL") or f"{os.uname().nodename}:{(_device() or 'script').removeprefix('/dev/')}"
    )
    return re.sub(r"[^\w.:/@ -]", "_", named)[:64]


def pin_variable(person: str) -> str:
    """A shell can export only ASCII names, so any other character may be spelled as _ and its code point."""
    variable = f"PITBOOK_PIN_{unicodedata.normalize('NFC', person).upper()}"
    if variable in os.environ:
        return variable
    return "".join(each if each.isascii() else f"_{ord(each):04X}" for each in variable)


def can_ask() -> bool:
    """Without a terminal, getpass would read standard input, which may be a script."""
    try:
        os.close(os.open("/dev/tty", os.O_RDWR | os.O_NOCTTY))
    except OSError:
        return False
    return True


def ask_secret(what: str, variable: str) -> str:
    if not can_ask():
        raise Refusal("pin-needed", f"{what} is needed, and there is no terminal to ask on. Set {variable}.")
    from getpass import getpass

    try:
        return getpass(f"{what}: ")
    except (EOFError, UnicodeError):
        raise Refusal("pin-needed", f"{what} was not given.") from None


def default_database() -> str:
    from platformdirs import user_data_path

    return str(user_data_path("pitbook") / "pitbook.db")


class LoginFile:
    """A token in a file that only this user can read. A new window on the same device is another terminal."""

    def __init__(self, database: str) -> None:
        from platformdirs import user_state_path

        place = f"{database}\n{terminal_name()}\n{os.getsid(0) if _device() else ''}"
        self.path: Path = user_state_path("pitbook") / "logins" / sha256(place.encode()).hexdigest()

    def read(self) -> Login | None:
        try:
            person, token = json.loads(self.path.read_bytes())
        except (OSError, ValueError, TypeError):
            return None
        return Login(str(person), str(token))

    def write(self, login: Login) -> None:
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            private_files.write(self.path, json.dumps([login.name, login.token]).encode(), replace=True)
        except OSError as error:
            raise Refusal(
                "cannot-write", f"The login cannot be kept in {self.path.parent}: {error.strerror}."
            ) from None

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
