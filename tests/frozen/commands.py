"""An example of every command: real ones, from the databases that the releases stored, and those added since."""

import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

from engine.commands.adjustments import Adjust
from engine.commands.audit import RecordSealKey
from engine.commands.corrections import Flag
from engine.commands.dealers import StoreRotation
from engine.commands.pit_log import NotePit, Pay
from engine.commands.printing import PrintPaper, Subject
from engine.commands.ratings import MendVisit, Rate
from engine.commands.recounts import CancelSlip
from engine.commands.staff import BindPin
from engine.commands.tables import ReopenTable
from engine.commands.terminals import (
    AddTerminal,
    JoinTerminal,
    NoteStrays,
    RegisterServer,
    ReplaceServerKeys,
    RevokeTerminal,
)
from engine.streams.casino import ServerKeys
from ledger.log.codec import to_command

KEYS = ServerKeys("A" * 43 + "=", "0" * 64)
SINCE = (
    Flag("BJ1"), Rate("BJ1", 1), MendVisit("BJ1", "P1", "Why"), NotePit("Note"), Pay("BJ1", 500, "Why"),
    ReopenTable("BJ1", "dan", ()), StoreRotation(()), PrintPaper(Subject("slip", 1)),
    CancelSlip(1, "Why"), Adjust(date(2026, 6, 12), "Why"),
    AddTerminal("podium1", "0" * 64), RevokeTerminal("podium1"), JoinTerminal("podium1", "0" * 64, "0" * 64),
    RegisterServer(KEYS), ReplaceServerKeys(KEYS, "Why"), NoteStrays(1, 2),
    BindPin("bob", "0" * 64), RecordSealKey("0" * 32),
)  # fmt: skip


def one_of_each():
    found = {type(command): command for command in SINCE}
    for path in sorted(Path(__file__).parent.glob("*/pitbook.db")):
        with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as file:
            for (text,) in file.execute("SELECT command FROM entries WHERE part = parts"):
                command = to_command(text)
                found.setdefault(type(command), command)
    return list(found.values())
