"""From a typed line to a command line. All that it knows of a command, it reads from that command's verb."""

from collections.abc import Callable, Sequence
from inspect import signature
from typing import Any, Literal

from cli.app import natural
from cli.app.arguments import ChipsOption
from cli.app.dispatch import commands
from cli.app.registry import paths, verb
from engine.blackjack.turn import MOVES
from engine.blackjack.words import RESULTS
from engine.refusal import Refusal, did_you_mean, quoted
from engine.text import key

OWN = ("floor", "quick", "lock", "take-over", "help", "quit")
"""What the console does by itself."""

Named = Literal["table", "staff", "patron"]

_PATHS = paths()
_WORDS = (*MOVES, "follow", "decline", "same", "go", "clear", "shuffle", "burn", *RESULTS[1:])
_NAMED: dict[str, Named] = {
    "--sign": "staff",
    "--as": "staff",
    "--dealer": "staff",
    "--patron": "patron",
    "--to": "table",
}


def is_command(word: str) -> bool:
    """No word of a round is a command's name: `dealer=19` and `dealer rotate` differ in their first word."""
    return word.lower() in commands().listed or word in ("--help", "--version")


def command_line(typed: Sequence[str], table: str | None, tables: Sequence[str]) -> list[str]:
    if not is_command(typed[0]):
        return list(typed) if table is None else ["play", table, *typed]
    path = _path(typed)
    rest = typed[len(path) :]
    implied = [table] if table and path and _lacks_its_table(path, rest, tables) else []
    return [*path, *implied, *rest]


def lacks_chips(arguments: Sequence[str]) -> bool:
    path = _path(arguments)
    if not path or any(word.partition("=")[0] in ("--chips", "--help") for word in arguments):
        return False
    parameters = signature(verb(" ".join(path)).function).parameters
    return "chips" in parameters and parameters["chips"].annotation is ChipsOption


def title(arguments: Sequence[str]) -> str:
    """The command and its table, without its options."""
    path = _path(arguments)
    return " ".join([*path, *natural.sorted_words(_parameters(path), arguments[len(path) :]).bare[:1]])


def as_a_misspelt_command(refusal: Refusal, first_word: str) -> Refusal:
    """A misspelt command is taken for a word of a round, and the engine knows no commands to suggest."""
    if refusal.facts.unknown_word == first_word and (hint := did_you_mean(first_word, [*commands().listed, *OWN])):
        return Refusal("usage", f"{quoted(first_word)} is neither a word of a round nor a command.{hint}")
    return refusal


def _path(words: Sequence[str]) -> list[str]:
    lowered = [word.lower() for word in words[:2]]
    return next((path for path in (lowered, lowered[:1]) if " ".join(path) in _PATHS), [])


def _parameters(path: Sequence[str]) -> list[Any]:
    command = commands()[path[0]]
    return list((command.commands[path[1]] if path[1:] else command).params)


def _lacks_its_table(path: Sequence[str], rest: Sequence[str], tables: Sequence[str]) -> bool:
    """By counting where that is possible, because a table may be called 3, as a seat is."""
    parameters = _parameters(path)
    line = natural.sorted_words(parameters, rest)
    wanted = natural.places(parameters, line, records=verb(" ".join(path)).signed)
    if not wanted or wanted[0].name != "table":
        return False
    given, own = line.bare, [each for each in wanted if each.param_type_name == "argument"]
    is_a_table = bool(given) and key(given[0]) in map(key, tables)
    if wanted[-1].nargs == -1 and len(given) >= sum(each.required for each in wanted):
        return not is_a_table
    if len(given) >= len(wanted):
        return False
    if not is_a_table:
        return True
    if not given[0].isdigit() or len(given) <= len(own):
        return given[0].isdigit() and len(given) < len(own)
    raise Refusal("ambiguous-line", f"{given[0]} could be a table or a seat. Type `--table` or `--seat` before it.")


def completions(before: str, names: Callable[[Named], Sequence[str]], *, at_a_table: bool) -> list[str]:
    """For the last word of `before`, which may be empty."""
    *words, last = [*before.split(), ""] if not before or before[-1] == " " else before.split()
    return sorted({each for each in _candidates(words, last, names, at_a_table) if key(each).startswith(key(last))})


def _candidates(
    words: list[str], last: str, names: Callable[[Named], Sequence[str]], at_a_table: bool
) -> Sequence[str]:
    if not words:
        return [*commands().listed, *OWN, *(_WORDS if at_a_table else names("table"))]
    if words[-1] in _NAMED:
        return names(_NAMED[words[-1]])
    path = _path(words) if is_command(words[0]) else ["play"]
    if not path:
        return [each.split()[1] for each in _PATHS if each.startswith(f"{words[0].lower()} ")]
    options = [name for each in _parameters(path) for name in each.opts if name.startswith("--")]
    if last.startswith("-"):
        return [*options, "--help"]
    if path[0] in ("play", "amend"):
        return _WORDS
    return names("staff" if path[0] == "staff" else "patron" if path[0] == "patron" else "table")
