"""What a device's lines mean. A format is a TOML file, and those in `built_in/` are no different."""

import os
import re
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Literal, assert_never

import msgspec
from msgspec import Meta, Struct

from cli.importers.file_text import AS_TYPED, Misread, read_text
from cli.reader.signals import Alarm, BurnRead, CardRead, Signal, Unread, phrase
from engine.cards import RANKS, SUITS, Card
from engine.refusal import Refusal, did_you_mean, listed, quoted

BUILT_IN = ("words", "barcode", "bee-tek")
MAX_FORMAT_FILE = 64 * 1024

_Meaning = Literal["card", "burn", "unread", "alarm", "ignore"]

_GROUPS = ("rank", "suit", "why")
_OWN_RANKS = {rank: rank for rank in RANKS} | {"10": "T"}
_OWN_SUITS = {
    sign: suit for (suit, glyph), outline in zip(SUITS.items(), "♤♡♢♧", strict=True) for sign in (suit, glyph, outline)
}
_WAY_ON = "docs/reader.md says how a format is written."


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    baud: Annotated[int, Meta(ge=50, le=4_000_000)] = 9600
    data_bits: Literal[7, 8] = 8
    parity: Literal["none", "even", "odd"] = "none"
    stop_bits: Literal[1, 2] = 1


class _Line(Struct, frozen=True, forbid_unknown_fields=True):
    means: _Meaning
    pattern: str


class _File(Struct, frozen=True, forbid_unknown_fields=True):
    lines: Annotated[list[_Line], Meta(min_length=1)]
    port: Settings = Settings()
    ranks: dict[str, str] = {}
    suits: dict[str, str] = {}


class _Pattern(Struct, frozen=True):
    means: _Meaning
    expression: re.Pattern[str]
    ranks: dict[str, str]
    suits: dict[str, str]

    def signal(self, found: re.Match[str]) -> Signal | None:
        rank, suit, why = (found.groupdict().get(group) or "" for group in _GROUPS)
        match self.means:
            case "card":
                card = self._card(rank, suit)
                return CardRead(card) if card else _not_understood(found.string)
            case "burn":
                card = self._card(rank, suit)
                return BurnRead(card) if card or not rank else _not_understood(found.string)
            case "unread":
                return Unread(phrase(why or "the card was not read"))
            case "alarm":
                return Alarm(phrase(why or found.string))
            case "ignore":
                return None
            case _:
                assert_never(self.means)

    def _card(self, rank: str, suit: str) -> Card | None:
        try:
            return self.ranks[rank.upper()] + (self.suits[suit.upper()] if suit else "")
        except KeyError:
            return None


class Format(Struct, frozen=True):
    settings: Settings
    patterns: tuple[_Pattern, ...]

    def read(self, line: str) -> Signal | None:
        """Nothing for a line that is blank, or that the format ignores."""
        # A bare strip() would also take some control characters, which may be all that is left of a card.
        line = line.strip(" \t\r\n")
        if not line:
            return None
        for pattern in self.patterns:
            if found := pattern.expression.fullmatch(line):
                return pattern.signal(found)
        return _not_understood(line)


def load_format(name_or_path: str | None) -> Format:
    """With no name, all the built-in formats at once."""
    if name_or_path is None:
        return Format(Settings(), tuple(pattern for name in BUILT_IN for pattern in _built_in(name).patterns))
    if name_or_path.lower() in BUILT_IN:
        return _built_in(name_or_path.lower())
    path = Path(name_or_path)
    if not (path.suffix or "/" in name_or_path or os.path.isfile(path)):  # noqa: PTH113 (never raises)
        raise Refusal(
            "bad-setting",
            f"There is no reader format {quoted(name_or_path)}.{did_you_mean(name_or_path, BUILT_IN)} "
            f"Name {listed([*BUILT_IN, 'a TOML file'], 'or')}.",
        )
    toml = read_text(path, limit=MAX_FORMAT_FILE, meaning=_settings_in).translate(AS_TYPED)
    try:
        return _parse(toml)
    except Refusal as refusal:
        raise refusal.at(f"In {quoted(path.name, 80)}") from None


def _not_understood(line: str) -> Unread:
    return Unread(phrase(f"not understood: {line}"))


def _built_in(name: str) -> Format:
    return _parse((files("cli.reader") / "built_in" / f"{name}.toml").read_text(encoding="utf-8"))


def _parse(toml: str) -> Format:
    try:
        file = msgspec.toml.decode(toml, type=_File)
    except msgspec.ValidationError as error:
        raise _bad(f"This is not a reader format: {phrase(str(error).replace('$.', ''))}.") from None
    except (RecursionError, ValueError) as error:
        raise _bad(f"The format is not TOML: {phrase(str(error))}.") from None
    # A map replaces Pitbook's spelling whole, so that a code left out of it is unread rather than misread.
    ranks = _map("ranks", file.ranks, list(RANKS)) or _OWN_RANKS
    suits = _map("suits", file.suits, list(SUITS)) or _OWN_SUITS
    return Format(file.port, tuple(_Pattern(line.means, _compile(line), ranks, suits) for line in file.lines))


def _map(name: str, written: dict[str, str], allowed: list[str]) -> dict[str, str]:
    codes: dict[str, str] = {}
    for code, meant in written.items():
        if meant.upper() not in allowed:
            raise _bad(f"[{name}] maps {quoted(code)} to {quoted(meant)}. Use {listed(allowed, 'or')}.")
        if codes.setdefault(code.upper(), meant.upper()) != meant.upper():
            raise _bad(f"[{name}] gives {quoted(code)} two meanings, because letter case is ignored. Keep one.")
    return codes


def _compile(line: _Line) -> re.Pattern[str]:
    named = f"The pattern {quoted(line.pattern)}"
    try:
        expression = re.compile(line.pattern, re.IGNORECASE | re.ASCII)
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        raise _bad(f"{named} is not a regular expression: {phrase(str(error))}.") from None
    if unknown := [group for group in expression.groupindex if group not in _GROUPS]:
        raise _bad(f"{named} has a group {quoted(unknown[0])}. Name it {listed(_GROUPS, 'or')}.")
    if line.means == "card" and "rank" not in expression.groupindex:
        raise _bad(f"{named} means a card, and has no rank. Mark it with (?P<rank>...).")
    return expression


def _settings_in(text: str) -> object:
    try:
        return msgspec.toml.decode(text.translate(AS_TYPED))
    except (ValueError, RecursionError):
        raise Misread("bad-setting", "This is not TOML.") from None


def _bad(cause: str) -> Refusal:
    return Refusal("bad-setting", f"{cause} {_WAY_ON}")
