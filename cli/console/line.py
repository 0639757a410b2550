"""A line of text as it is typed and edited."""

import re


class Line:
    def __init__(self) -> None:
        self.text = ""
        self.cursor = 0

    def set(self, text: str) -> None:
        self.text, self.cursor = text, len(text)

    def edit(self, key: str) -> None:
        before, after = self.text[: self.cursor], self.text[self.cursor :]
        match key:
            case "backspace":
                before = before[:-1]
            case "delete" | "ctrl+d":
                after = after[1:]
            case "left":
                before, after = before[:-1], before[-1:] + after
            case "right":
                before, after = before + after[:1], after[1:]
            case "home" | "ctrl+a":
                before, after = "", self.text
            case "end" | "ctrl+e":
                before, after = self.text, ""
            case "ctrl+w":
                before = re.sub(r"\S*\s*$", "", before, count=1)
            case "ctrl+u":
                before = ""
            case "ctrl+k":
                after = ""
            case _ if len(key) == 1:
                before += key
        self.text, self.cursor = before + after, len(before)


class History:
    """In memory only: a line may hold a patron's name, which must stay erasable."""

    MOST = 500

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._back = 0
        self._draft = ""

    def add(self, text: str) -> None:
        self._lines = [*(line for line in self._lines if line != text), text][-self.MOST :]
        self.rewind()

    def rewind(self) -> None:
        self._back = 0

    def step(self, back: int, typed: str, prefix: str) -> str:
        """The line before or after. What was being typed comes back after the newest."""
        if not self._back:
            self._draft = typed
        self._back = max(0, min(self._back + back, len(self._lines)))
        return prefix + self._lines[-self._back] if self._back else self._draft
