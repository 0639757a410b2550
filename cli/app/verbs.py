"""A command is a function of the session and its own arguments. Typer parses a line into a call of one."""

from collections.abc import Callable, Sequence
from functools import cache
from types import MethodType
from typing import Any, cast

import typer
from msgspec import Struct
from typer.core import TyperCommand, TyperGroup

from cli.app import natural
from cli.app.options import PLAIN, every_option
from cli.app.reply import Reply
from cli.client.session import Session

Function = Callable[..., Reply]


class Verb(Struct, frozen=True):
    function: Function
    examples: tuple[str, ...]
    takes: tuple[str, ...]
    """Which of the shared options."""

    @property
    def signed(self) -> bool:
        return "signers" in self.takes

    def command(self, name: str, panel: str | None) -> "Command":
        """Built only when it is asked for: building them all would slow every start."""
        epilog = "Example:\n\n" + "\n\n".join(f"pitbook {example}" for example in self.examples)
        # As a method it has only the parameters that are typed, and not the session.
        command = _built(MethodType(self.function, Session), name=name, epilog=epilog, rich_help_panel=panel)
        command.params += [option for option in _shared_options() if option.name in self.takes]
        # Typer keeps a docstring's own line ends, and then wraps each line again.
        paragraphs = (command.help or "").split("\n\n")
        command.help = "\n\n".join(each if each.startswith("\b") else each.replace("\n", " ") for each in paragraphs)
        command.verb = self
        return command


def verb(*examples: str, takes: tuple[str, ...] = PLAIN) -> Callable[[Function], Verb]:
    return lambda function: Verb(function, examples, takes)


class Call(Struct, frozen=True):
    """A line that has been parsed."""

    path: str
    verb: Verb
    own: dict[str, Any]
    shared: dict[str, Any]
    doubts: Sequence[natural.Doubt] = ()


def _without_types(parameters: list[Any]) -> None:
    """Typer would print `<str>` beside each argument and `<bool>` beside its own flags, and has no setting for it."""
    for parameter in parameters:
        if parameter.param_type_name == "argument" or parameter.is_flag:
            parameter.display_type_rich = lambda ctx: None


class Command(TyperCommand):
    verb: Verb

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if ctx.resilient_parsing:
            return super().parse_args(ctx, args)
        reading = natural.read(self.params, args, records=self.verb.signed)
        # Typer converts and checks a default as it does a word that was typed.
        ctx.default_map, ctx.meta["doubts"] = reading.values, reading.doubts
        return super().parse_args(ctx, reading.words)

    def invoke(self, ctx: Any) -> Call:
        own = {name: value for name, value in ctx.params.items() if name not in self.verb.takes}
        shared = {name: ctx.params[name] for name in self.verb.takes}
        return Call(ctx.command_path, self.verb, own, shared, ctx.meta["doubts"])

    def format_help(self, ctx: Any, formatter: Any) -> None:
        _without_types(self.get_params(ctx))
        super().format_help(ctx, formatter)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [piece.removesuffix("...").strip("{}") for piece in super().collect_usage_pieces(ctx)]


class CommandGroup(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _without_types(self.get_params(ctx))
        super().format_help(ctx, formatter)


def _built(function: Callable[..., object], **settings: Any) -> Command:
    app = typer.Typer(add_completion=False)
    app.command(cls=Command, **settings)(function)
    return cast(Command, typer.main.get_command(app))


@cache
def _shared_options() -> list[Any]:
    return _built(every_option).params
