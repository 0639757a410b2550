"""The natural forms of a line. A player and an amount may be given bare, and a table, a seat or a patron by option.

It goes by the names of a command's parameters, so a new command has these forms by itself.
"""

import re
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from engine.blackjack import spots
from engine.refusal import Refusal

_BY_OPTION = ("table", "seat", "patron")
_AMOUNTS = ("cash", "amount", "average")
_SEAT_LIKE = re.compile(r"[0-9]{1,2}(\..*)?")


class Doubt(Struct, frozen=True):
    """The line is refused if this word is also a patron's id."""

    word: str
    readings: str


class Line(Struct):
    """A command's words, sorted. `options` stay as they were typed, with their values."""

    bare: list[str] = []
    options: list[str] = []
    given: set[str] = set()
    """The parameters that the options are for."""
    named: dict[str, str] = {}
    """The arguments that were given as if they were options."""
    is_clear: bool = True


class Reading(Struct):
    words: list[str]
    """What is left for Typer to parse."""
    values: dict[str, Any] = {}
    doubts: list[Doubt] = []


def sorted_words(parameters: Sequence[Any], words: Sequence[str]) -> Line:
    options = {flag: each for each in parameters if not _is_an_argument(each) for flag in each.opts}
    arguments = {f"--{each.name}" for each in parameters if _is_an_argument(each) and each.name in _BY_OPTION}
    line, left, after_an_amount = Line(), list(words), False
    while left:
        word = left.pop(0)
        flag, equals, value = word.partition("=")
        if not word.startswith("-"):
            line.bare.append(word)
            # `--cash 12 50` is more likely a slip in the amount than a seat.
            line.is_clear &= not (after_an_amount and word.isdigit())
        elif flag in options:
            takes_the_next = not (equals or options[flag].is_flag) and left
            line.options += [word, left.pop(0)] if takes_the_next else [word]
            line.given.add(options[flag].name)
        elif flag in arguments and flag[2:] not in line.named and (equals or left):
            line.named[flag[2:]] = value if equals else left.pop(0)
        else:
            line.is_clear = False
        after_an_amount = flag in options and options[flag].name in _AMOUNTS
    return line


def _is_an_argument(parameter: Any) -> bool:
    return bool(parameter.param_type_name == "argument")


def places(parameters: Sequence[Any], line: Line, *, records: bool) -> list[Any]:
    """The parameters that the bare words are for, in order. One for a seat may take a patron in its place."""
    by_name, taken = {each.name: each for each in parameters}, line.given | line.named.keys()
    if "patron" in taken and "seat" in by_name and not by_name["seat"].required:
        taken |= {"seat"}
    found = [each for each in parameters if _is_an_argument(each) and each.name not in taken]
    if not records or any(each.nargs == -1 for each in found):
        return found
    player = [by_name[name] for name in ("seat", "patron") if name in by_name]
    if not any(_is_an_argument(each) or each.name in taken for each in player):
        found += player[:1]
    return found + [by_name[name] for name in _AMOUNTS if name in by_name and name not in taken][:1]


def read(parameters: Sequence[Any], words: Sequence[str], *, records: bool) -> Reading:
    """A line that fits no form is left as it is, for Typer to say what is wrong."""
    line = sorted_words(parameters, words)
    wanted, bare = places(parameters, line, records=records), list(line.bare)
    if not line.is_clear or (len(bare) > len(wanted) and all(each.nargs != -1 for each in wanted)):
        return Reading(list(words))
    reading = Reading(line.options, dict(line.named))
    if _lacks_only_its_player(wanted, bare):
        _amount_alone(reading, wanted.pop(-2), wanted[-1], bare[-1])
    takes_a_patron = any(each.name == "patron" for each in parameters) and "patron" not in line.given
    for number, (place, word) in enumerate(zip(wanted, bare, strict=False)):
        if place.nargs == -1:
            reading.values[place.name] = bare[number:]
        elif place.name == "seat" and takes_a_patron and not place.required:
            _seat_or_patron(reading, place, word)
        else:
            reading.values[place.name] = word
    return reading


def _lacks_only_its_player(wanted: Sequence[Any], bare: Sequence[str]) -> bool:
    """As in `toke BJ1 25`, where the amount is needed and the player is not."""
    if not bare or len(wanted) != len(bare) + 1 or not bare[-1][:1].isdigit():
        return False
    *_, player, amount = wanted
    return amount.name in _AMOUNTS and amount.required and not (player.required or _is_an_argument(player))


def _amount_alone(reading: Reading, player: Any, amount: Any, word: str) -> None:
    way_on = f"Type `{amount.opts[0]} {word}`, or give the amount after it."
    if player.name == "seat" and spots.read(word) in spots.SEATS:
        raise Refusal("ambiguous-line", f"{word} could be the amount or seat {word}. {way_on}")
    reading.doubts.append(Doubt(word, f"{word} could be the amount or patron {word}. {way_on}"))


def _seat_or_patron(reading: Reading, seat: Any, word: str) -> None:
    """Where the seat is the command's own argument, a number has always meant a seat."""
    if not _SEAT_LIKE.fullmatch(word):
        reading.values["patron"] = word
        return
    reading.values["seat"] = word
    if not _is_an_argument(seat):
        said = f"{word} could be seat {word} or patron {word}. Type `--seat {word}` or `--patron {word}`."
        reading.doubts.append(Doubt(word, said))
