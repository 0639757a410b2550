"""An example of every command: a real one from the databases that the releases stored, or else a blank one."""

import sqlite3
from contextlib import closing
from pathlib import Path

from msgspec.structs import fields

from engine.catalogue import COMMANDS
from ledger.log.codec import to_command


def one_of_each():
    found = {}
    for path in sorted(Path(__file__).parent.glob("*/pitbook.db")):
        with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as file:
            for (text,) in file.execute("SELECT command FROM entries WHERE part = parts"):
                command = to_command(text)
                found.setdefault(type(command), command)
    return [found.get(kind) or _blank(kind) for kind in COMMANDS.values()]


def _blank(kind):
    return kind(**{field.name: None for field in fields(kind) if field.required})
