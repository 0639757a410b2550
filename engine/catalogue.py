"""Every stored event and command, by its stored name."""

from collections.abc import Iterator
from typing import get_args

from msgspec import Struct

from engine.any_event import AnyEvent

# Importing these defines every command.
from engine.commands import (
    adjustments,  # noqa: F401
    amendments,  # noqa: F401
    audit,  # noqa: F401
    casino,  # noqa: F401
    corrections,  # noqa: F401
    dealers,  # noqa: F401
    drop,  # noqa: F401
    markers,  # noqa: F401
    patrons,  # noqa: F401
    pit_log,  # noqa: F401
    play,  # noqa: F401
    printing,  # noqa: F401
    ratings,  # noqa: F401
    recounts,  # noqa: F401
    reversals,  # noqa: F401
    seating,  # noqa: F401
    shifts,  # noqa: F401
    slips,  # noqa: F401
    staff,  # noqa: F401
    tables,  # noqa: F401
    tape,  # noqa: F401
    terminals,  # noqa: F401
)
from engine.commands.command import Command
from engine.event import Event


def _leaves(base: type[Command]) -> Iterator[type[Command]]:
    for kind in base.__subclasses__():
        yield from _leaves(kind) if kind.__subclasses__() else [kind]


def stored_name(kind: type[Struct]) -> str:
    return str(kind.__struct_config__.tag)


EVENTS: dict[str, type[Event]] = {stored_name(kind): kind for kind in get_args(AnyEvent)}
COMMANDS = {stored_name(kind): kind for kind in _leaves(Command)}
