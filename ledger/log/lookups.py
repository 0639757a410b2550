"""The names of the lookups that are not a stream's own state, and the type that each lookup holds."""

from collections.abc import Callable
from datetime import date
from typing import Any

import msgspec

from engine.accounting.summary import Summary, summary_of
from engine.fold import KINDS
from engine.log import stream_kind
from engine.refusal import Facts, Refusal
from engine.streams import floor
from engine.streams.day import day_of
from engine.table.keyed import Keyed, keyed_at_the_close
from engine.table.state import Table, shift_of

CHECKPOINT = "floor/"

DIGESTS: dict[str, Callable[[Table], object]] = {"summary": summary_of, "keyed": keyed_at_the_close}
"""What is kept of an opening beside its state, for reports over many days."""

_TYPES: dict[str, Any] = {kind: each.state for kind, each in KINDS.items()}
_TYPES |= {"floor": floor.Floor, "summary": Summary, "keyed": Keyed}


def digest(kind: str, opening: str) -> str:
    return f"{digests_of(kind, day_of(shift_of(opening)))}{opening}"


def digests_of(kind: str, day: date) -> str:
    """By day, so that a period's are one range of names."""
    return f"{kind}/{day}/"


def digested(name: str) -> str:
    return name.split("/", 2)[2]


def checkpoint(position: int) -> str:
    """The floor as a shift opened, from which a later audit can start."""
    return f"{CHECKPOINT}{position:019}"


def to_state(name: str, text: str) -> Any:
    try:
        return msgspec.json.decode(text, type=_TYPES[stream_kind(name)])
    except (msgspec.DecodeError, KeyError, TypeError):
        raise Refusal("database-damaged", f"The lookup for {name} cannot be read.", Facts("rebuild")) from None
