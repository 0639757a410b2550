"""What a boss should see to. An alert's number is the position of the entry that it began with."""

from datetime import datetime
from typing import Literal, assert_never

from msgspec import Struct

from engine.event import Quiet
from engine.log import SERVER, Entry

STREAM = "alerts"
REMEMBERED = 500
"""How many subjects and answers are kept, so that nothing is raised twice."""

Kind = Literal[
    "large-win", "large-loss", "large-cash", "left-with-marker", "excluded-patron", "turned-away", "excluded-twin",
    "low-tray", "shortage", "flag", "waiting-slip", "break-due",
]  # fmt: skip


class Alert(Struct, frozen=True, omit_defaults=True):
    """`subject` tells it from others of its kind. `who` is a player or a dealer, and `of` what it is about."""

    kind: Kind
    subject: str
    table: str | None = None
    who: str | None = None
    amount: int | None = None
    of: str | None = None
    chips: int | None = None
    """What a player left with."""

    @property
    def key(self) -> str:
        return f"{self.kind} {self.subject}"


class AlertRaised(Quiet, frozen=True, tag="AlertRaised"):
    """It takes the place of an open one about the same thing."""

    alert: Alert


class AlertAnswered(Quiet, frozen=True, tag="AlertAnswered"):
    """Someone saw an alert, and `note` is what they did. The service answers one whose cause has been put right."""

    number: int
    alert: Alert
    note: str | None = None


AlertEvent = AlertRaised | AlertAnswered


class Raised(Struct, frozen=True):
    number: int
    time: datetime
    alert: Alert


class Alerts(Struct):
    open: dict[str, Raised] = {}
    amounts: dict[str, int] = {}
    """Both by key. These are of the latest that were raised, answered or not."""
    answered: list[int] = []


def begin(entry: Entry, event: AlertEvent) -> Alerts:
    return Alerts()


def evolve(alerts: Alerts, entry: Entry[AlertEvent]) -> None:
    for event in entry.events:
        key = event.alert.key
        match event:
            case AlertRaised():
                alerts.open[key] = Raised(entry.position, entry.stamp.time, event.alert)
                earlier = [each for each in alerts.amounts.items() if each[0] != key]
                alerts.amounts = dict([*earlier, (key, event.alert.amount or 0)][-REMEMBERED:])
            case AlertAnswered():
                if key in alerts.open and alerts.open[key].number == event.number:
                    del alerts.open[key]
                # What was put right is news if it happens again. A shortage may only have been explained.
                if entry.stamp.actor == SERVER and event.alert.kind != "shortage":
                    alerts.amounts.pop(key, None)
                alerts.answered = [*alerts.answered, event.number][-REMEMBERED:]
            case _:
                assert_never(event)
