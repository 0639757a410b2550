"""An example of every command: a real one from the databases that the releases stored, or else a blank one."""

import sqlite3
from contextlib import closing
from pathlib import Path

from msgspec.structs import fields

from engine.catalogue import COMMANDS
from engine.commands.audit import RecordSealKey
from engine.commands.guests import Describe
from engine.commands.patrons import EndExclusion
from engine.commands.reassigning import Reassign
from engine.commands.seating import ColourUp
from engine.commands.staff import BindPin, ChangeStaffDetails, EraseStaffDetails
from engine.commands.tape import CheckTape, SampleTape
from ledger.log.codec import to_command

SINCE = (BindPin("bob", "0" * 64), RecordSealKey("0" * 32), SampleTape(1), CheckTape(1, 0))
OF_PEOPLE = (EndExclusion("P1"), ChangeStaffDetails("bob"), EraseStaffDetails("bob"))
SINCE += (Describe("BJ1", 1), ColourUp("BJ1", 1, ((100_000, 1),)), Reassign("The wrong card", 1, to="P1"))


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
