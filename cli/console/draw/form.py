"""A dialog over the scene, and any line that is being typed."""

from rich.cells import cell_len
from textual.strip import Strip

from cli.console.draw.styles import (
    BADGE,
    BLANK,
    BOLD,
    CURSOR,
    GOLD,
    MUTED,
    PANEL,
    TONES,
    left,
    paragraph,
    right,
    spread,
    styled,
)
from cli.console.scene import Field, Form
from engine.text import harmless

_WIDTH, _WIDE = 54, 96
_LABEL = 12


def typing(text: str, cursor: int, width: int) -> Strip:
    """Scrolled, so that the cursor is in sight."""
    row = styled(text[:cursor], (text[cursor : cursor + 1] or " ", CURSOR), text[cursor + 1 :])
    hidden = cell_len(text[:cursor]) + 3 - width
    return styled("…", row.crop(hidden + 1, row.cell_length)) if hidden > 0 else row


def with_form(rows: list[Strip], form: Form, width: int, *, may_cancel: bool) -> list[Strip]:
    inside = min(_WIDE if form.wide else _WIDTH, width - 4)
    title = styled((f" {form.title} ", GOLD)).crop(0, inside)
    panel = [
        styled(("╭─", GOLD), title, ("─" * (inside + 1 - title.cell_length) + "╮", GOLD)),
        *(
            styled(("│ ", GOLD), left(row, inside), (" │", GOLD))
            for row in _body(form, inside, len(rows) - 2, may_cancel)
        ),
        styled(("╰" + "─" * (inside + 2) + "╯", GOLD)),
    ]
    x, top = (width - inside - 4) // 2, max(0, (len(rows) - len(panel)) // 2)
    covered = [
        styled(row.crop(0, x), over.apply_style(PANEL), row.crop(x + inside + 4, width))
        for row, over in zip(rows[top:], panel, strict=False)
    ]
    return [*rows[:top], *covered, *rows[top + len(covered) :]]


def _body(form: Form, width: int, height: int, may_cancel: bool) -> list[Strip]:
    *figures, total = form.figures() if form.figures else [""] * (len(form.fields) + 1)
    text = [row for line in form.text.splitlines() for row in paragraph(line, width)]
    if len(text) > (most := height // 2):
        text[most - 1 :] = [styled((f"and {len(text) - most + 1} more lines", MUTED))]
    above = [BLANK, *text, *([BLANK] if text else [])]
    last = form.options or form.focus == len(form.fields) - 1
    keys = f"Enter {'confirms' if last else 'goes on'}" + (
        " · ↑ ↓ move" if len(form.fields or form.options) > 1 else ""
    )
    below = [
        *([spread(right(styled(("Total", BOLD)), _LABEL), styled((total, GOLD)), width)] if total else []),
        BLANK,
        *paragraph(form.error, width, TONES["bad"]),
        styled((keys + (" · Esc cancels" if may_cancel else " · Ctrl+Q quits"), MUTED)),
    ]
    fields = [
        spread(_field(field, width - len(figure), focused=number == form.focus), styled(figure), width)
        for number, (field, figure) in enumerate(zip(form.fields, figures, strict=True))
    ]
    fields += [_option(number, said, width, focused=number == form.focus) for number, said in enumerate(form.options)]
    room = max(1, height - len(above) - len(below))
    return [*above, *fields[max(0, form.focus + 1 - room) :][:room], *below]


def _option(number: int, said: str, width: int, *, focused: bool) -> Strip:
    row = left(styled((f" {number + 1:>2}  ", MUTED), harmless(said)), width)
    return styled((row.text, BADGE)) if focused else row


def _field(field: Field, width: int, *, focused: bool) -> Strip:
    label = _LABEL if field.label else 0
    text = "•" * len(field.line.text) if field.masked else field.line.text
    if not text and field.default:
        value = styled((field.default[0], CURSOR if focused else MUTED), (field.default[1:], MUTED))
    else:
        value = typing(text, field.line.cursor, width - label - 2) if focused else styled(text)
    return styled(right(styled((field.label, GOLD if focused else MUTED)), label), "  ", value)
