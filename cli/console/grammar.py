"""From a typed line to a command line. All that it knows of a command, it reads from that command's verb."""

from collections.abc import Callable, Iterator, Sequence
from inspect import signature
from typing import Any, Literal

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
    return " ".join([*path, *list(_positionals(path, arguments[len(path) :]))[:1]])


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


def _positionals(path: Sequence[str], rest: Sequence[str]) -> Iterator[str]:
    flags = {"--help", *(name for each in _parameters(path) if getattr(each, "is_flag", False) for name in each.opts)}
    words = iter(rest)
    for word in words:
        if not word.startswith("--"):
            yield word
        elif word not in flags and "=" not in word:
            next(words, None)


def _lacks_its_table(path: Sequence[str], rest: Sequence[str], tables: Sequence[str]) -> bool:
    """By counting where that is possible, because a table may be called 3, as a seat is."""
    wanted = [each for each in _parameters(path) if each.param_type_name == "argument"]
    if not wanted or wanted[0].name != "table":
        return False
    given = list(_positionals(path, rest))
    if wanted[-1].nargs == -1 and len(given) >= sum(each.required for each in wanted):
        return key(given[0]) not in map(key, tables)
    return len(given) < len(wanted)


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
