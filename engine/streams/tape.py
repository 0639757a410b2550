"""The register of tape checks: how many have been drawn, and on which days some still wait."""

from datetime import date

from msgspec import Struct

from engine.event import Quiet
from engine.log import Entry

STREAM = "tape"


class SampleListed(Quiet, frozen=True, tag="SampleListed"):
    """A day's sample has checks that wait, or no longer has. `checks` is how many the casino has drawn in all."""

    day: date
    waits: bool
    checks: int


class Register(Struct):
    checks: int = 0
    waiting: list[date] = []


def begin(entry: Entry, event: SampleListed) -> Register:
    return Register()


def evolve(register: Register, entry: Entry[SampleListed]) -> None:
    for event in entry.events:
        others = [day for day in register.waiting if day != event.day]
        register.checks, register.waiting = event.checks, sorted([*others, event.day]) if event.waits else others
