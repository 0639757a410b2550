"""PINs and the recovery code. Neither is ever stored, logged or answered twice."""

import secrets
from functools import cache
from itertools import groupby
from string import ascii_lowercase, digits
from typing import TYPE_CHECKING, NamedTuple

from engine.refusal import Refusal

if TYPE_CHECKING:
    from argon2 import PasswordHasher

SHORTEST, LONGEST = 6, 64
SHORTEST_IN_TRAINING = 4
RECOVERY = "*recovery"
"""Its hash is kept among the PINs', under a name that nobody can have."""

_RUNS = (digits * 7, ascii_lowercase, "qwertyuiop", "asdfghjkl")
_UNMISTAKABLE = "ABCDEFGHJKMNPQRSTVWXYZ23456789"


class Strength(NamedTuple):
    """Of Argon2id. A hash names its own, so any can be checked."""

    passes: int
    kibibytes: int
    salt: bytes | None = None


STRONG = Strength(2, 19 * 1024)
PUBLISHED = Strength(1, 8, b"training casino")
"""For a training casino, whose one PIN is in the manual. With a fixed salt, one seed always gives one log."""


@cache
def _argon2id(strength: Strength) -> "PasswordHasher":
    from argon2 import PasswordHasher

    return PasswordHasher(time_cost=strength.passes, memory_cost=strength.kibibytes, parallelism=1)


def hash_pin(pin: str, strength: Strength) -> str:
    if not (SHORTEST_IN_TRAINING <= len(pin) <= LONGEST and pin.isprintable()):
        raise Refusal("bad-pin", f"A PIN has {SHORTEST} to {LONGEST} characters, and no control keys. Choose another.")
    return _argon2id(strength).hash(_bytes(pin), salt=strength.salt)


def is_easy(pin: str) -> bool:
    """Short, a repeat such as 111111 or 123123, or a run such as 654321, 567890 or 112233."""
    is_a_repeat = any(pin[period:] == pin[:-period] for period in range(1, len(pin) // 2 + 1))
    keys = "".join(key for key, _ in groupby(pin.lower()))
    return len(pin) < SHORTEST or is_a_repeat or len(keys) < 3 or any(keys in run or keys[::-1] in run for run in _RUNS)


def matches(hashed: str | None, pin: str) -> bool:
    from argon2.exceptions import InvalidHashError, VerificationError

    try:
        return hashed is not None and _argon2id(STRONG).verify(hashed, _bytes(pin))
    except (VerificationError, InvalidHashError):
        return False


def _bytes(pin: str) -> bytes:
    return pin.encode(errors="surrogateescape")


def new_recovery_code() -> str:
    return "-".join("".join(secrets.choice(_UNMISTAKABLE) for _ in range(5)) for _ in range(5))


def recovery_pin(code: str) -> str:
    """As it is hashed, so that case, dashes and spaces do not matter."""
    return "".join(filter(str.isalnum, code.upper()))
