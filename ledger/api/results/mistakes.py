"""A mistake and its mend, in a form that any door can ask about and send."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from engine.catalogue import COMMANDS, stored_name
from engine.commands.command import Command
from engine.refusal import Refusal, Remedy

MistakeKind = Literal[
    "last-call", "stake", "card", "words", "payout", "misdeal", "doubt", "owed",
    "amount", "buyer", "other-table", "never-happened", "seat", "never-sat", "still-there", "chips-seen",
    "patron", "guest", "other-seat", "other-patron", "average", "rating",
    "game", "rules", "shoe", "limits", "miscount", "wrong-table", "box-miscount",
    "too-soon", "other-time", "received", "never-moved",
]  # fmt: skip

AnswerKind = Literal["choice", "text", "number", "seat", "amount", "net", "chips", "card", "rules", "description"]


class Choice(Struct):
    said: str
    given: dict[str, Any]
    """The command's fields that it settles."""


class Ask(Struct, omit_defaults=True):
    """Its answer is the command's `field`. A card goes after the one that the field already has.

    A description goes into the request's private details, under `a guest`, and its field is then true.
    """

    field: str
    question: str
    kind: AnswerKind
    choices: list[Choice] = []
    default: str | None = None
    only_for: Remedy | None = None
    """It is asked only if the command is refused with this remedy."""


class MendStep(Struct):
    """A command by its name, and the fields that are known."""

    command: str
    given: dict[str, Any]
    asks: list[Ask]

    def made_with(self, fields: dict[str, Any]) -> Command:
        """They are what is given, and the answers."""
        try:
            return msgspec.convert(msgspec.to_builtins(fields), COMMANDS[self.command])
        except (msgspec.ValidationError, KeyError):
            raise Refusal("too-large", "That figure is out of range.") from None


class Mistake(Struct):
    kind: MistakeKind
    said: str
    steps: list[MendStep]
    """Each is a command of its own. Where there are two, the second keys again what the first took out."""


def step(command: type[Command], *asks: Ask, **given: object) -> MendStep:
    return MendStep(stored_name(command), given, list(asks))


def mistake(kind: MistakeKind, said: str, first: MendStep, *then: MendStep) -> Mistake:
    """Its own words will do as the reason, unless someone has better."""
    if "reason" in COMMANDS[first.command].__struct_fields__:
        first.asks.append(Ask("reason", "What shall the log give as the reason?", "text", default=said))
    return Mistake(kind, said, [first, *then])
