"""What a card reader tells the console. Each `why` is a short phrase that is safe to draw."""

from msgspec import Struct

from engine.cards import Card
from engine.text import harmless

MAX_WHY = 80


class CardRead(Struct, frozen=True):
    card: Card


class BurnRead(Struct, frozen=True):
    card: Card | None


class Unread(Struct, frozen=True):
    """A card left the shoe, or may have, and nobody knows which."""

    why: str


class Alarm(Struct, frozen=True):
    why: str


class Link(Struct, frozen=True):
    """The port was opened, or it was lost or cannot be opened."""

    up: bool
    why: str = ""


Signal = CardRead | BurnRead | Unread | Alarm | Link


def phrase(text: str) -> str:
    safe = harmless(text).replace("\n", " ")
    return safe if len(safe) <= MAX_WHY else safe[: MAX_WHY - 1] + "…"
