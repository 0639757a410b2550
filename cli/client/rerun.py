"""A script that is run again with its --id. Lines may have moved since, so a line is known by what it does.

Where several lines do the same, the first is matched with the first that was recorded, and so on. So however the file
is edited, no command is recorded more often than it stands there.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterable
from itertools import count

from engine.commands.corrections import Undo
from engine.commands.play import Play
from ledger.api.requests import Request, gist
from ledger.reports.keys import UsedKey


class Rerun:
    """Keys are `ID:LINE`, or `ID:LINE.N` where an earlier run used that one."""

    def __init__(self, id: str, used: Iterable[UsedKey]) -> None:
        self.id = id
        self.repeated = 0
        self.refused_again = False
        """Whether the latest line gets the refusal that an earlier run got."""
        self._taken: set[str] = set()
        self._recorded = defaultdict[str, deque[tuple[int, UsedKey]]](deque)
        self._refused: dict[tuple[int, str], str] = {}
        self._last_recorded = self._moved = 0
        for each in sorted(used, key=lambda each: each.position or 0):
            if numbered := re.fullmatch(r"([0-9]+)(\.[0-9]+)?", each.key.removeprefix(f"{id}:")):
                self._note(int(numbered[1]), each)

    def _note(self, line: int, used: UsedKey) -> None:
        self._taken.add(used.key)
        if used.gist:
            self._recorded[used.gist].append((line, used))
            self._last_recorded = max(self._last_recorded, line)
        else:
            self._refused[line, used.fingerprint] = used.key

    def key_of(self, request: Request, line: int) -> tuple[str, bool]:
        """The line's key, and whether an earlier run recorded it."""
        if not self._taken:
            return f"{self.id}:{line}", False
        was = line - self._moved
        # Any other refused line is tried again, but a card or a decision would now fall on another hand.
        overtaken = isinstance(request.command, Play | Undo) and was < self._last_recorded
        if overtaken and (key := self._refused.get((was, request.fingerprint))) and not self._landed(request, was):
            self.refused_again = True
            return key, False
        if earlier := self._recorded.get(gist(request.command)):
            was, used = earlier.popleft()
            self._moved, self.repeated = line - was, self.repeated + 1
            return used.key, True
        keys = (f"{self.id}:{line}" + (f".{number}" if number else "") for number in count())
        return next(key for key in keys if key not in self._taken), False

    def _landed(self, request: Request, line: int) -> bool:
        """Whether a line that one run had refused was recorded by a later one."""
        return any(was == line for was, _ in self._recorded.get(gist(request.command), ()))

    @property
    def unmatched(self) -> list[int]:
        """The entries that an earlier run recorded, and that no line has yet been matched with."""
        return sorted(used.position or 0 for earlier in self._recorded.values() for _, used in earlier)
