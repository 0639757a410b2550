"""The base of all that the log can hold."""

from msgspec import Struct


class Event(Struct, frozen=True, tag_field="type", omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """A fact. Its stored name is the `tag` that each subclass spells out."""


class Quiet(Event, frozen=True):
    """It moves no money and is no exception by itself, so neither the books nor the exception report need name it."""
