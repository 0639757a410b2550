"""Where a command's reply goes on the screen: a few lines to the notice, and more to a pager."""

import time

from rich.console import Group
from rich.text import Text

from cli.app.reply import Reply
from cli.console.draw.frame import NOTICE_ROWS
from cli.console.draw.styles import paragraph
from cli.console.scene import Pager, Scene
from engine.text import harmless
from ledger.api.results.receipts import Played

WARNING_SECONDS = 20


def warn(scene: Scene, reply: Reply) -> None:
    scene.warnings |= dict.fromkeys(reply.warnings, time.monotonic() + WARNING_SECONDS)


def present(scene: Scene, reply: Reply) -> None:
    on_this_felt = isinstance(reply.data, Played) and reply.data.table == scene.table
    picture = None if on_this_felt else reply.picture
    if not picture and len(paragraph(reply.text, scene.size[0] - 2)) <= NOTICE_ROWS:
        scene.say(reply.text, "good")
        return
    # A command's help may come with colours of its own.
    text = Text.from_ansi(reply.text.strip("\n")) if reply.data is None else Text(harmless(reply.text))
    scene.pager = Pager(lambda width: Group(*([text] if text else []), *([picture(width)] if picture else [])))
