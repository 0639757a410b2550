"""An example of every command: real ones, from the databases that the releases stored, and those added since."""

import sqlite3
from contextlib import closing
from pathlib import Path

from engine.commands.audit import RecordSealKey
from engine.commands.patrons import EndExclusion
from engine.commands.staff import BindPin, ChangeStaffDetails, EraseStaffDetails
from engine.commands.tape import CheckTape, SampleTape
from ledger.log.codec import to_command

SINCE = (BindPin("bob", "0" * 64), RecordSealKey("0" * 32), SampleTape(1), CheckTape(1, 0))
OF_PEOPLE = (EndExclusion("P1"), ChangeStaffDetails("bob"), EraseStaffDetails("bob"))


def one_of_each():
    found = {type(command): command for command in (*SINCE, *OF_PEOPLE)}
    for path in sorted(Path(__file__).parent.glob("*/pitbook.db")):
        with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as file:
            for (text,) in file.execute("SELECT command FROM entries WHERE part = parts"):
                command = to_command(text)
                found.setdefault(type(command), command)
    return list(found.values())
