"""Dialogs. Each takes the keys until it is answered, and raises Cancelled on Esc."""

from collections.abc import Callable, Sequence

from cli.client.dialog import Cancelled
from cli.console.scene import Field, Form
from cli.console.screen import Screen
from engine.money import MAX_CHIPS, stacked
from ledger.reports.overview import Overview

_MOVES = {"up": -1, "shift+tab": -1, "down": 1, "tab": 1, "enter": 1}


def fill_in(screen: Screen, form: Form) -> list[str]:
    """Enter goes to the next field, and after the last, answers."""
    if screen.unforeseen:
        screen.unforeseen, screen.set_aside = False, screen.keys.take_text()
        screen.ring()
    screen.scene.form = form
    try:
        while (key := screen.key()) != "enter" or form.focus < len(form.fields) - 1:
            field = form.fields[form.focus]
            if key in ("escape", "ctrl+c"):
                raise Cancelled
            if key in _MOVES:
                form.focus = (form.focus + _MOVES[key]) % len(form.fields)
            elif field.digits and len(key) == 1 and not _fits(key, field):
                screen.ring()
            else:
                field.line.edit(key)
    finally:
        screen.scene.form = None
    return [field.value for field in form.fields]


def _fits(key: str, field: Field) -> bool:
    return key in "0123456789" and len(field.line.text) < len(str(MAX_CHIPS))


def secret(screen: Screen, what: str) -> str:
    return fill_in(screen, Form(what, [Field("Code" if "code" in what.split() else "PIN", masked=True)]))[0]


def name_and_pin(screen: Screen, title: str, name: str | None, error: str) -> list[str]:
    fields = [Field("Name", name or ""), Field("PIN", masked=True)]
    return fill_in(screen, Form(title, fields, error=error, focus=int(bool(name))))


def chips(screen: Screen, title: str, casino: Overview, error: str = "") -> str:
    """Blind: it adds up what is typed, and knows no other figure."""
    currency = casino.currency
    fields = {chip: Field(f"{currency.word(chip)} ×", digits=True) for chip in sorted(casino.chips)[::-1]}

    def counts() -> dict[int, int]:
        return {chip: int(field.value or 0) for chip, field in fields.items()}

    def figures() -> list[str]:
        values = [chip * count for chip, count in counts().items()]
        return [*(currency.show(value) if value else "" for value in values), currency.show(sum(values))]

    fill_in(screen, Form(title, list(fields.values()), error=error, figures=figures))
    return currency.spell_chips(stacked(counts()))


def choose(screen: Screen, form: Form) -> int:
    """By the arrows, or by its number, and then Enter."""
    screen.scene.form, typed, numbers = form, "", [str(number + 1) for number in range(len(form.options))]
    try:
        while (key := screen.key()) != "enter":
            if key in ("escape", "ctrl+c"):
                raise Cancelled
            typed = next((each for each in (typed + key, key) if each in numbers), "")
            if typed:
                form.focus = numbers.index(typed)
            elif key in _MOVES:
                form.focus = (form.focus + _MOVES[key]) % len(numbers)
            else:
                screen.ring()
    finally:
        screen.scene.form = None
    return form.focus


class Dialogs:
    """What a command may ask, as the console asks it."""

    def __init__(self, screen: Screen, casino: Callable[[], Overview]) -> None:
        self.screen, self.casino = screen, casino

    def choose(self, question: str, options: Sequence[str], about: str = "") -> int:
        return choose(self.screen, Form(question, [], about, options=list(options), wide=True))

    def answer(self, question: str, default: str, error: str) -> str:
        return fill_in(self.screen, Form("Put it right", [Field("", default)], question, error, wide=True))[0]

    def chips(self, question: str, error: str) -> str:
        return chips(self.screen, question, self.casino(), error)

    def signers(self, text: str, due: Sequence[tuple[str, str]], error: str) -> list[str]:
        fields = [Field(role.capitalize(), name) for role, name in due]
        return fill_in(self.screen, Form("Signatures", fields, text, error))
