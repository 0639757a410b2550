"""Between the engine's entries and states, and the text that is stored."""

from collections.abc import Sequence
from datetime import UTC, date, datetime
from functools import cache
from typing import Any, Union

import msgspec
from msgspec.json import Decoder, Encoder

from engine.any_event import AnyEvent
from engine.catalogue import COMMANDS
from engine.commands.command import Command
from engine.log import Entry, Stamp, Write
from engine.refusal import Facts, Refusal
from engine.revisions import CURRENT, REVISIONS
from ledger.log.chain import StoredEntry, digest

_ENCODER = Encoder()
_EVENTS = Decoder(list[AnyEvent])


def to_json(value: object) -> str:
    return _ENCODER.encode(value).decode()


def instant(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


def to_row(
    write: Write,
    stamp: Stamp,
    *,
    position: int,
    version: int,
    part: int,
    parts: int,
    terminal: str,
    command: str,
    previous: str,
) -> StoredEntry:
    columns = (
        position, write.stream, version, CURRENT.number, part, parts, write.round,
        instant(stamp.at), stamp.day.isoformat(), instant(stamp.happened) if stamp.happened else "",
        stamp.actor, ",".join(stamp.signers), terminal, command, to_json(write.events), previous,
    )  # fmt: skip
    return StoredEntry(*columns, digest(columns))


def to_entry(row: Sequence[Any]) -> Entry[AnyEvent]:
    """Reading an entry checks its hash."""
    row = row[:]  # As a plain tuple it is quicker to take apart.
    if digest(row) != row[-1]:
        raise damaged(row[0], "does not match its hash")
    return to_entry_unchecked(row)


def to_entry_unchecked(row: Sequence[Any]) -> Entry[AnyEvent]:
    position, stream, _, format, _, _, round, at, day, happened, actor, signers, _, _, events, _, _ = row
    if format not in REVISIONS:
        raise _from_a_newer_release(position, f"has format {format}")
    try:
        stamp = Stamp(
            actor,
            tuple(signers.split(",")) if signers else (),
            datetime.fromisoformat(at),
            date.fromisoformat(day),
            datetime.fromisoformat(happened) if happened else None,
        )
        return Entry(position, stream, round, stamp, _EVENTS.decode(events))
    except msgspec.ValidationError as error:
        raise _from_a_newer_release(position, f"has an event that this release does not know ({error})") from None
    except (ValueError, TypeError, RecursionError) as error:
        raise damaged(position, f"cannot be read ({error})") from None


def damaged(position: int, how: str) -> Refusal:
    return Refusal("damaged-entry", f"Entry {position} {how}.", Facts("verify"))


def _from_a_newer_release(position: int, how: str) -> Refusal:
    return Refusal("newer-database", f"Entry {position} {how}.", Facts("install-newer"))


@cache
def _command_decoder() -> "Decoder[Command]":
    return Decoder(Union[*COMMANDS.values()])


def to_command(text: str) -> Command:
    return _command_decoder().decode(text)
