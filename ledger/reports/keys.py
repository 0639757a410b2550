"""What became of a key, and those that an earlier run of a script has used."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from engine.streams.staff import ROLES
from ledger.api.errors import Failure
from ledger.api.queries import Query
from ledger.api.requests import MAX_KEY, gist
from ledger.state.present import Present
from ledger.state.snapshot import Snapshot


class KeptAnswer(Struct):
    """What any kept answer may have."""

    error: Failure | None = None
    position: int | None = None


class WasRecorded(Query[bool], frozen=True):
    """Whether the request with this key has gone through by now. /v1/withdrawals makes a no final."""

    cost = "tiny"
    key: Annotated[str, Meta(pattern=r"^[^\x00]*$", max_length=MAX_KEY)]

    def answer(self, pit: Present) -> bool:
        found = pit.kept_answer(self.key)
        return found is not None and msgspec.json.decode(found.answer, type=KeptAnswer).error is None


class UsedKey(Struct):
    key: str
    fingerprint: str
    position: int | None
    gist: str | None
    """Of the command that it recorded. None where that was refused, or had nothing to write."""


class ListKeys(Query[list[UsedKey]], frozen=True):
    """Those of one script. Its key must be known, so nobody can leaf through them all."""

    roles = ROLES
    cost = "brief"
    prefix: Annotated[str, Meta(pattern=r"^[^\x00]+:$", max_length=MAX_KEY + 1)]

    def answer(self, pit: Snapshot) -> list[UsedKey]:
        found = []
        for key, fingerprint, said in pit.kept_answers(self.prefix):
            position = msgspec.json.decode(said, type=KeptAnswer).position
            found.append(UsedKey(key, fingerprint, position, gist_at(pit, position)))
        return found


def gist_at(pit: Present, position: int | None) -> str | None:
    command = pit.command_at(position) if position else None
    return gist(command) if command else None
