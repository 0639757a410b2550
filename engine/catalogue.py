"""Every stored event and command, by its stored name."""

from collections.abc import Iterator
from typing import TypeVar

from msgspec import Struct

# Importing these defines every command, and with them every event.
from engine.commands import (  # noqa: F401
    casino,
    corrections,
    drop,
    markers,
    patrons,
    play,
    players,
    recounts,
    reversals,
    shifts,
    slips,
    staff,
    tables,
)
from engine.commands.command import Command
from engine.log import Event

T = TypeVar("T", bound=Struct)


def _leaves(base: type[T]) -> Iterator[type[T]]:
    for kind in base.__subclasses__():
        yield from _leaves(kind) if kind.__subclasses__() else [kind]


def stored_name(kind: type[Struct]) -> str:
    return str(kind.__struct_config__.tag)


EVENTS = {stored_name(kind): kind for kind in _leaves(Event)}
COMMANDS = {stored_name(kind): kind for kind in _leaves(Command)}
