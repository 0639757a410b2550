"""Stepping through past rounds, on the felt."""

from cli.console.scene import Stepping
from cli.console.screen import Screen
from cli.console.session import ConsoleSession
from engine.refusal import Refusal
from ledger.reports.replay import ReplayRound

_ROUNDS = {"up": -1, "down": 1}


def step_through(session: ConsoleSession, screen: Screen, table: str, number: int) -> None:
    """A key that means nothing here ends the replay, and then has its usual meaning."""

    def load(number: int) -> Stepping:
        screen.paint()
        return Stepping(session.ask(ReplayRound(table, number)).figures)

    shown = screen.scene.replay = load(number)
    try:
        while (key := screen.key()) not in ("escape", "f3", "ctrl+c"):
            last = len(shown.told.steps) - 1
            steps = {"left": max(shown.step - 1, 0), "right": min(shown.step + 1, last), "home": 0, "end": last}
            if key in steps:
                shown.step = steps[key]
            elif key in _ROUNDS:
                try:
                    shown = screen.scene.replay = load(shown.told.round + _ROUNDS[key])
                except Refusal:
                    screen.ring()
            else:
                screen.keys.put_first(key)
                return
    finally:
        screen.scene.replay = None
