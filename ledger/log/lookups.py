"""The names of the lookups that are not a stream's own state, and the type that each lookup holds."""

from datetime import date
from typing import Any

import msgspec

from engine.accounting.summary import Summary
from engine.fold import KINDS
from engine.log import stream_kind
from engine.refusal import Refusal
from engine.streams import floor
from engine.streams.day import day_of
from engine.table.state import shift_of

SUMMARY, CHECKPOINT = "summary/", "floor/"

_TYPES: dict[str, Any] = {kind: each.state for kind, each in KINDS.items()} | {"floor": floor.Floor, "summary": Summary}


def summary(opening: str) -> str:
    return f"{summaries_of(day_of(shift_of(opening)))}{opening}"


def summaries_of(day: date) -> str:
    """By day, so that a period's are one range of names."""
    return f"{SUMMARY}{day}/"


def summarised(name: str) -> str:
    return name.split("/", 2)[2]


def checkpoint(position: int) -> str:
    """The floor as a shift opened, from which a later audit can start."""
    return f"{CHECKPOINT}{position:019}"


def to_state(name: str, text: str) -> Any:
    try:
        return msgspec.json.decode(text, type=_TYPES[stream_kind(name)])
    except (msgspec.DecodeError, KeyError, TypeError):
        raise Refusal(
            "database-damaged", f"The lookup for {name} cannot be read. `pitbook rebuild` remakes it from the log."
        ) from None
