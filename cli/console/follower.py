"""Following a server's news, so that an idle console asks it nothing until something has changed."""

import time
from contextlib import suppress
from threading import Event, Thread

from cli.client.connecting import connect, now
from cli.console.screen import POLL, Screen
from engine.refusal import Refusal
from ledger.api.queries import FollowNews

CLOCK_SECONDS = 20
"""The screen has the time on it, so it is read this often anyway."""


class Follower:
    def __init__(self, address: str, screen: Screen) -> None:
        self._address, self._screen = address, screen
        self._is_following = self._has_news = False
        self._taken, self._is_over = 0.0, Event()
        Thread(target=self._follow, name="follower", daemon=True).start()

    def take_news(self) -> bool:
        """Whether it is time to look. While the stream is down, it always is."""
        if self._is_following and not self._has_news and time.monotonic() - self._taken < CLOCK_SECONDS:
            return False
        self._has_news, self._taken = False, time.monotonic()
        return True

    def stop(self) -> None:
        self._is_over.set()

    def _follow(self) -> None:
        while not self._is_over.is_set():
            with suppress(Refusal):
                for news in connect(self._address, now, patience=0).subscribe(FollowNews(), "console"):
                    if self._is_over.is_set():
                        return
                    self._is_following, table = True, self._screen.scene.table
                    if table is None or news.elsewhere or table in news.tables:
                        self._has_news = True
                        # The whole floor changes all the time, and is drawn at the screen's own pace.
                        if table:
                            self._screen.keys.wake()
            self._is_following = False
            self._is_over.wait(2 * POLL)
