"""Reads an ordinary `play` line without Typer, whose parser costs as much as recording the round."""

from collections.abc import Sequence
from typing import Any

from cli.app.registry import verb
from cli.app.verbs import Call

_SHARED = {"--as": "actor", "--db": "db", "--id": "key", "--happened": "happened"}


def parse(arguments: Sequence[str]) -> Call | None:
    """What follows `play`. None leaves it to Typer, which also words every mistake."""
    words: list[str] = []
    own: dict[str, Any] = {}
    shared: dict[str, Any] = {}
    rest = iter(arguments)
    for argument in rest:
        if not argument.startswith("-"):
            words.append(argument)
        elif argument == "--json":
            shared["as_json"] = True
        elif argument in ("--override", "--read"):
            own[argument.removeprefix("--")] = True
        elif (value := next(rest, None)) is None:
            return None
        elif argument in _SHARED:
            shared[_SHARED[argument]] = value
        elif argument == "--sign":
            shared.setdefault("signers", []).append(value)
        elif argument == "--reason":
            own["reason"] = value
        else:
            return None
    if len(words) < 2:
        return None
    return Call("pitbook play", verb("play"), own | {"table": words[0], "words": words[1:]}, shared)
