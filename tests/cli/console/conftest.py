"""A console under Textual's pilot, driven from plain test functions. Nothing waits for a time, only for a condition."""

import asyncio
import time
from contextlib import ExitStack

import pytest
from textual import events

from cli.client.session import Options
from cli.console.app import Console
from cli.console.scene import Setup

PATIENCE = 60


class Sitting:
    def __init__(self, runner, app):
        self.runner, self.app, self.scene = runner, app, app.scene
        self.pilot = None

    async def stay(self, size, left):
        async with self.app.run_test(size=size) as self.pilot:
            await left.wait()

    def until(self, condition):
        async def wait():
            deadline = time.monotonic() + PATIENCE
            while not condition():
                assert not self.app.failure
                assert time.monotonic() < deadline, self.screen
                await asyncio.sleep(0.002)

        self.runner.run(wait())

    def send(self, *keys):
        """All at once, as from a typist who is far ahead."""
        with self.app.keys._changed:
            for key in keys:
                self.runner.run(self.app.on_event(events.Key(key, key if len(key) == 1 else None)))

    def settle(self):
        self.until(lambda: self.app.drawn.rows and self.app.keys.at_rest)
        self.runner.run(self.pilot.pause(0))
        self.until(lambda: not self.app.message_queue_size)
        return self.screen

    def press(self, *keys):
        self.send(*keys)
        return self.settle()

    def type(self, text):
        return self.press(*("enter" if key == "\n" else key for key in text))

    def through_the_pilot(self, *keys):
        self.runner.run(self.pilot.press(*keys))
        return self.settle()

    def sees(self, text):
        self.until(lambda: text in self.screen)
        return self.settle()

    @property
    def screen(self):
        return "\n".join(row.text for row in self.app.drawn.rows)

    @property
    def line(self):
        return self.scene.line.text


@pytest.fixture
def sit(pit):
    """Opens a console on the `pit`, at 80 by 24."""
    with asyncio.Runner() as runner, ExitStack() as leaving:

        def leave(sitting, left, staying):
            left.set()
            runner.get_loop().run_until_complete(staying)
            sitting.app.thread.join(PATIENCE)
            assert not sitting.app.failure

        def sit(table="BJ1", actor="bob", size=(80, 24), db=pit.database, **setup):
            app = Console(Options(db=db, actor=actor), Setup(table=table, **setup), lambda: pit.now)
            sitting, left = Sitting(runner, app), asyncio.Event()
            leaving.callback(leave, sitting, left, runner.get_loop().create_task(sitting.stay(size, left)))
            sitting.until(lambda: sitting.pilot)
            sitting.settle()
            return sitting

        yield sit


@pytest.fixture
def typed_pins(pit, monkeypatch):
    """The console has to ask for every PIN. The `pit` has already proved those that it uses."""
    for name in ("bob", "dan", "mia", "cara", "rick"):
        pit.session.ticket(name)
        monkeypatch.delenv(f"PITBOOK_PIN_{name.upper()}")
