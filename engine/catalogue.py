"""Every stored event and command, by its stored name. A module that is added to `commands` is found."""

from collections.abc import Iterator
from importlib import import_module
from pkgutil import iter_modules
from typing import get_args

from msgspec import Struct

from engine import commands
from engine.any_event import AnyEvent
from engine.commands.command import Command
from engine.event import Event

for module in iter_modules(commands.__path__):
    import_module(f"{commands.__name__}.{module.name}")


def _leaves(base: type[Command]) -> Iterator[type[Command]]:
    for kind in base.__subclasses__():
        yield from _leaves(kind) if kind.__subclasses__() else [kind]


def stored_name(kind: type[Struct]) -> str:
    return str(kind.__struct_config__.tag)


EVENTS: dict[str, type[Event]] = {stored_name(kind): kind for kind in get_args(AnyEvent)}
COMMANDS = {stored_name(kind): kind for kind in _leaves(Command)}
