"""Stepping through past rounds, on the felt."""

from cli.console.scene import Replay
from cli.console.screen import Booth
from cli.console.session import ConsolePodium
from engine.refusal import Refusal
from ledger.reports.replay import replay

_ROUNDS = {"up": -1, "down": 1}


def step_through(podium: ConsolePodium, booth: Booth, table: str, number: int) -> None:
    """A key that means nothing here ends the replay, and then has its usual meaning."""

    def load(number: int) -> Replay:
        booth.paint()
        with podium.clerk() as clerk:
            return Replay(replay(clerk, table, number))

    shown = booth.scene.replay = load(number)
    try:
        while (key := booth.key()) not in ("escape", "f3", "ctrl+c"):
            last = len(shown.told["steps"]) - 1
            steps = {"left": max(shown.step - 1, 0), "right": min(shown.step + 1, last), "home": 0, "end": last}
            if key in steps:
                shown.step = steps[key]
            elif key in _ROUNDS:
                try:
                    shown = booth.scene.replay = load(shown.told["round"] + _ROUNDS[key])
                except Refusal:
                    booth.ring()
            else:
                booth.keys.put_first(key)
                return
    finally:
        booth.scene.replay = None
