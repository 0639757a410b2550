"""Every stored event and command, by its stored name."""

from collections.abc import Iterator
from typing import get_args

from msgspec import Struct

# Importing these defines every command.
from engine.commands import (  # noqa: F401
    adjustments,
    amendments,
    audit,
    casino,
    corrections,
    dealers,
    drop,
    markers,
    patrons,
    pit_log,
    play,
    players,
    printing,
    ratings,
    recounts,
    reversals,
    shifts,
    slips,
    staff,
    tables,
    terminals,
)
from engine.commands.command import Command
from engine.events import AnyEvent
from engine.log import Event


def _leaves(base: type[Command]) -> Iterator[type[Command]]:
    for kind in base.__subclasses__():
        yield from _leaves(kind) if kind.__subclasses__() else [kind]


def stored_name(kind: type[Struct]) -> str:
    return str(kind.__struct_config__.tag)


EVENTS: dict[str, type[Event]] = {stored_name(kind): kind for kind in get_args(AnyEvent)}
COMMANDS = {stored_name(kind): kind for kind in _leaves(Command)}
