"""Raising and answering alerts. What deserves one is the service's judgement, and no rule of the log."""

from engine import text
from engine.commands.command import Command
from engine.commands.fields import Position
from engine.log import Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal
from engine.streams import alerts
from engine.streams.alerts import Alert


class RaiseAlert(Command, frozen=True, tag="RaiseAlert"):
    roles = ()
    alert: Alert

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        return [Write(alerts.STREAM, [alerts.AlertRaised(self.alert)])]


class EndAlert(Command, frozen=True, tag="EndAlert"):
    """Its cause has been put right."""

    roles = ()
    key: str

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        raised = pit.alerts.open[self.key]
        return [Write(alerts.STREAM, [alerts.AlertAnswered(raised.number, raised.alert)])]


class AnswerAlert(Command, frozen=True, tag="AnswerAlert"):
    roles = ("boss", "auditor")
    alert: Position
    note: str | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        if self.alert in pit.alerts.answered:
            raise Refusal("no-change", f"Alert {self.alert} has already been answered.", Facts("list-alerts"))
        if pit.givens.alert is None:
            raise Refusal("unknown-alert", f"There is no open alert {self.alert}.", Facts("list-alerts"))
        note = None if self.note is None else text.prose(self.note, "The note")
        return [Write(alerts.STREAM, [alerts.AlertAnswered(self.alert, pit.givens.alert, note)])]
