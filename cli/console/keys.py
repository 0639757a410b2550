"""The one queue that every key waits in. A key is its character, or a name such as `enter`."""

import time
from collections import deque
from threading import Condition

RETURN = "⏎"
"""Stands for Enter among keys that are kept as text."""
READER = "reader"
"""Holds the place, among the keys, of something that the card reader sent."""


def keys_of(text: str) -> list[str]:
    return ["enter" if character == RETURN else character for character in text]


class Keys:
    def __init__(self) -> None:
        self._waiting: deque[str] = deque()
        self._changed = Condition()
        self._busy_since: float | None = None
        self._is_woken = False

    def __len__(self) -> int:
        return len(self._waiting)

    @property
    def busy_for(self) -> float | None:
        """Seconds since the worker last asked for a key. None while it is asking."""
        since = self._busy_since
        return None if since is None else time.monotonic() - since

    @property
    def at_rest(self) -> bool:
        with self._changed:
            return not self._waiting and not self._is_woken and self._busy_since is None

    def put(self, *keys: str) -> None:
        with self._changed:
            self._waiting.extend(keys)
            self._changed.notify()

    def wake(self) -> None:
        """For a redraw. It takes no place among the keys."""
        with self._changed:
            self._is_woken = True
            self._changed.notify()

    def put_first(self, *keys: str) -> None:
        with self._changed:
            self._waiting.extendleft(reversed(keys))
            self._changed.notify()

    def take(self, patience: float) -> str | None:
        with self._changed:
            self._busy_since = None
            self._changed.wait_for(lambda: self._waiting or self._is_woken, patience)
            self._busy_since, self._is_woken = time.monotonic(), False
            return self._waiting.popleft() if self._waiting else None

    def take_text(self) -> str:
        """What has been typed ahead, up to the first key that is not text."""
        text, read = list[str](), list[str]()
        with self._changed:
            while self._waiting and (len(self._waiting[0]) == 1 or self._waiting[0] in ("enter", READER)):
                key = self._waiting.popleft()
                (read if key == READER else text).append(RETURN if key == "enter" else key)
            self._waiting.extendleft(read)
        return "".join(text)
